"""Telling from a file's first bytes what it is, and handing it to its reader."""

import re
from collections.abc import Callable, Iterator
from io import BufferedReader, RawIOBase
from pathlib import PurePosixPath
from typing import Any, BinaryIO

from memctl.bundle.formats.fields import Record
from memctl.bundle.formats.json_records import COLLECTIONS, read_json_lines, records_of
from memctl.model import limits
from memctl.model.errors import BadInput

MARKDOWN_SUFFIXES = (".md", ".markdown", ".mdc")
_TABLE_SUFFIXES = (".csv", ".tsv")
_JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
_HEAD_BYTES = 64 * limits.KIB
_JSON = re.compile(r'\s*(?:\{\s*["}]|\[\s*(?:[{"]|\]\s*\Z))')
# An array, an object over several lines, or one that holds a list of records before any text.
_JSON_DOCUMENT = re.compile(
    r'\s*(?:\[|\{[ \t]*\n|\{(?:\s*"(?!text")\w+"\s*:\s*(?:"[^"]*"|[\w.-]+)\s*,)*+'
    rf'\s*"(?:{"|".join(COLLECTIONS)})"\s*:\s*\[)',
    re.IGNORECASE,
)
_MARKDOWN = re.compile(r"^(?:#{1,6} |[-*+] |\d+\. |---$)", re.MULTILINE)

Advance = Callable[[int], None]


class _Replayed(RawIOBase):
    """A stream whose first bytes were looked at, whole again. It reports how much is read."""

    def __init__(self, head: bytes, rest: BinaryIO, advance: Advance) -> None:
        self._head, self._rest, self._advance = head, rest, advance

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data, self._head = self._head[: len(buffer)], self._head[len(buffer) :]
        data = data or self._rest.read(len(buffer))
        buffer[: len(data)] = data
        self._advance(len(data))
        return len(data)


def peek(file: BinaryIO, advance: Advance) -> tuple[str, BinaryIO]:
    """The file's beginning, to recognise it by, and the whole file."""
    head = file.read(_HEAD_BYTES)
    text = re.sub(r"\r\n?", "\n", head.decode("utf-8-sig", "surrogateescape"))
    return text, BufferedReader(_Replayed(head, file, advance), _HEAD_BYTES)


def read_file(stream: BinaryIO, name: str, advance: Advance) -> Iterator[Record]:
    head, file = peek(stream, advance)
    path = PurePosixPath(re.split(r"[/\\]", name)[-1])
    suffix = path.suffix.lower()
    if _JSON.match(head):
        return _read_json(head, file, name)
    if suffix not in MARKDOWN_SUFFIXES:
        from memctl.bundle.formats.table import find_header, read_table

        marked = _MARKDOWN.search(head)
        header = find_header(head.split("\n"), alone=suffix in _TABLE_SUFFIXES or not marked)
        if header and not (marked and header[1] == "|"):
            return read_table(file, name, *header)
        if suffix in _JSON_SUFFIXES or "\n{" in head or not head.strip():
            return _read_json(head, file, name)
        if suffix in _TABLE_SUFFIXES or not marked:
            raise _unrecognised(head, name, suffix)
    from memctl.bundle.formats.markdown import read_markdown

    return read_markdown(head, file, name, path)


def _read_json(head: str, file: BinaryIO, name: str) -> Iterator[Record]:
    if not _JSON_DOCUMENT.match(head):
        return read_json_lines(file, name)
    from memctl.bundle.formats.json_document import json_document

    return records_of(json_document(file, name))


def _unrecognised(head: str, name: str, suffix: str) -> BadInput:
    if "\0" in head or re.match("[\udc80-\udcff]", head):
        return BadInput(
            f"{name}:1: not UTF-8 text", hint="Save it as UTF-8; from a spreadsheet, as CSV UTF-8."
        )
    if suffix in _TABLE_SUFFIXES:
        return BadInput(f"{name}:1: no column is named `text`", hint="Put a header row above the memories.")
    return BadInput(
        f"{name}:1: not JSON, Markdown, or CSV with a column named `text`",
        hint='Write each memory as a line {"text": "..."} or as a bullet.',
    )
