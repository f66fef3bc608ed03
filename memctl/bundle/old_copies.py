"""Telling an older export that was copied over a bundle from a change that somebody meant."""

from collections.abc import Callable, Iterable
from urllib.parse import quote
from zlib import crc32

from memctl.bundle import layout
from memctl.bundle.contents import Contents
from memctl.bundle.site import Site

_MARKS_KEPT = 5_000
_HALF = 8
_SOURCES = (layout.MEMORIES, layout.GRAPH)


def mark_of(read: Callable[[str], bytes | None], by_tag: list[str]) -> str:
    """Stands for the files of one export: first for those that are derived, then for the others."""
    # Copying leaves the files by tag of a later export where they are.
    index = read(layout.INDEX) or b""
    listed = sorted(name for name in by_tag if f"({quote(name)})".encode() in index)
    derived = [*(name for name in layout.TOP_FILES if name not in _SOURCES), *listed]
    return _checksum(map(read, derived)) + _checksum(map(read, _SOURCES))


def _checksum(files: Iterable[bytes | None]) -> str:
    """Whatever line ends git checked them out with."""
    total = 0
    for data in filter(None, files):
        total = crc32(data.replace(b"\r\n", b"\n") if b"\r" in data else data, total)
    return f"{total:0{_HALF}x}"


def after_export(marks: tuple[str, ...], files: dict[str, bytes]) -> tuple[str, ...]:
    by_tag = [name for name in files if name.startswith(f"{layout.BY_TAG}/")]
    return _with(marks, mark_of(files.get, by_tag)) if files else marks


def after_import(marks: tuple[str, ...], contents: Contents) -> tuple[str, ...]:
    """What was edited by hand is no export, and can be taken back by hand."""
    mark = _mark_in(contents.files)
    by_hand = contents.edits or (marks and marks[-1][:_HALF] == mark[:_HALF])
    return marks if by_hand else _with(marks, mark)


def is_old_copy(site: Site, marks: tuple[str, ...]) -> bool:
    """Whether the folder holds an earlier export again, and git did not put it there."""
    if len(marks) < 2 or (mark := _mark_in(site.folder)) not in marks[:-1]:
        return False
    if not (site.repository and site.commit):
        return True
    return site.repository.under_way() is None and _mark_in(site.as_of(site.commit)) != mark


def _mark_in(files: layout.Files) -> str:
    return mark_of(files.read, files.markdown_in(layout.BY_TAG))


def _with(marks: tuple[str, ...], mark: str) -> tuple[str, ...]:
    return (*(each for each in marks[-_MARKS_KEPT:] if each != mark), mark)
