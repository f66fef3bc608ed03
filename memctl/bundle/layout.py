"""The files of a bundle, and `meta.json`, which marks a folder as one."""

from collections.abc import Iterable
from typing import Protocol

import msgspec
from msgspec import Struct

from memctl.model.bundles import WHOLE, Selection
from memctl.model.errors import BadInput
from memctl.model.items import Importance
from memctl.model.json_lines import conflict_marker

FORMAT = "memctl-bundle"
FORMAT_VERSION = 1

META = "meta.json"
MEMORIES = "memories.jsonl"
GRAPH = "graph.json"
SESSIONS = "sessions.json"
SUMMARY = "MEMORY.md"
INDEX = "INDEX.md"
TOP_FILES = (MEMORIES, GRAPH, SESSIONS, INDEX, SUMMARY, META)
PAGES = "pages"
BY_TAG = "by-tag"
SUBFOLDERS = (PAGES, BY_TAG)

CONFLICT_MARKERS = ("<<<<<<< ", "||||||| ", ">>>>>>> ")


class Files(Protocol):
    """A bundle's files, in a folder or in a git commit. Names are relative and use `/`."""

    def read(self, name: str) -> bytes | None: ...

    def markdown_in(self, subfolder: str) -> list[str]: ...

    def subfolders(self) -> list[str]: ...

    def within(self, subfolder: str) -> Files: ...

    def shown(self, name: str = "") -> str:
        """How a message names the file."""
        ...


class Leaver(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """The conditions of the selection that a memory no longer meets."""

    lost_tags: tuple[str, ...] = ()
    importance: Importance | None = None
    lost_user: bool = False
    lost_agent: bool = False


class Meta(Struct, frozen=True, kw_only=True):
    format: str = FORMAT
    format_version: int = FORMAT_VERSION
    selection: Selection = WHOLE
    bullets: dict[str, str] = {}
    """The id and heading of each bullet written to MEMORY.md, by which a deleted or moved one is noticed."""
    by_tag: dict[str, str] = {}
    """The same for the files by tag."""
    elsewhere: tuple[str, ...] = ()
    """Ids that are referred to, but were left out or forgotten."""
    left_filter: dict[str, Leaver] = {}
    """Memories that have gone from the bundle without being forgotten."""


def in_layout(name: str) -> bool:
    subfolder, _, rest = name.partition("/")
    return name in TOP_FILES or (subfolder in SUBFOLDERS and is_markdown(rest) and "/" not in rest)


def is_markdown(file_name: str) -> bool:
    return file_name.lower().endswith(".md") and not file_name.startswith(".")


def is_bundle(files: Files) -> bool:
    # Not parsed, so that a damaged meta.json gets an error that says so.
    if f'"{FORMAT}"'.encode() in (files.read(META) or b""):
        return True
    return is_generated(files.read(SUMMARY) or b"") and files.read(MEMORIES) is not None


def is_generated(markdown: bytes) -> bool:
    return f"format: {FORMAT}".encode() in markdown[:200]


def bundles_within(files: Files) -> list[str]:
    return [name for name in files.subfolders() if is_bundle(files.within(name))]


def read_meta(files: Files) -> Meta:
    text = read_text(files, META)
    if text is None:
        raise BadInput(f"{files.shown(META)}:1: the file is missing", hint="Restore the file from git.")
    try:
        meta = msgspec.json.decode(text, type=Meta)
    except (msgspec.DecodeError, RecursionError) as error:
        raise BadInput(f"{files.shown(META)}:1: {error}", hint="Restore the file from git.") from None
    if meta.format_version > FORMAT_VERSION:
        raise BadInput(
            f"{files.shown(META)}:1: the bundle has format {meta.format_version}, newer than this memctl",
            hint="Upgrade memctl.",
        )
    return meta


def meta_file(meta: Meta) -> bytes:
    return msgspec.json.format(msgspec.json.encode(meta)) + b"\n"


def listing(key: bytes, records: Iterable[bytes]) -> bytes:
    """A JSON array under its key, with a line for each record, which git can merge."""
    joined = b",\n  ".join(records)
    return b'"%s": [%s\n]' % (key, joined and b"\n  " + joined)


def read_text(files: Files, name: str) -> str | None:
    """A file that memctl generated, which therefore never rightly holds a conflict marker."""
    data = files.read(name)
    if data is None:
        return None
    text = with_newlines(decoded(data, files.shown(name)))
    refuse_conflict_markers(text, files.shown(name))
    return text


def with_newlines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def decoded(data: bytes, shown: str) -> str:
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise BadInput(f"{shown}:{line}: not UTF-8 text", hint="Save the file as UTF-8.") from None


def refuse_conflict_markers(text: str, shown: str) -> None:
    lines = f"\n{text}"
    if starts := [start for marker in CONFLICT_MARKERS if (start := lines.find(f"\n{marker}")) >= 0]:
        number = lines.count("\n", 0, min(starts) + 1)
        raise conflict_marker().at(f"{shown}:{number}")
