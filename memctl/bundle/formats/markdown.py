"""Markdown files of every origin: MemPalace's rooms, OKF concepts, and notes."""

from collections.abc import Generator
from pathlib import PurePosixPath
from typing import BinaryIO

from memctl.bundle.formats import mempalace, okf
from memctl.bundle.formats.fields import Record
from memctl.bundle.formats.front_matter import split_front_matter
from memctl.bundle.formats.notes import Note, read_note
from memctl.model import limits
from memctl.model.errors import BadInput
from memctl.model.json_lines import conflict_marker, text_lines


def read_markdown(
    head: str, file: BinaryIO, name: str, path: PurePosixPath, *, declared_okf: bool = False
) -> Generator[Record, None, bool]:
    """Returns whether the file belongs to a format whose index files are generated."""
    if mempalace.is_room(head):
        yield from mempalace.read_room(text_lines(file, name), name)
        return True
    note = load_note(file, name, path)
    is_concept = okf.is_concept(note, declared=declared_okf)
    yield from okf.read_concept(note) if is_concept else read_note(note)
    return is_concept


def load_note(file: BinaryIO, name: str, path: PurePosixPath, *, is_yaml: bool = True) -> Note:
    lines, size, fenced = [], 0, False
    for number, line in enumerate(text_lines(file, name), 1):
        size += len(line.encode())
        if size > limits.MEMORIES_LINE_BYTES:
            raise limits.too_long("the Markdown file", limits.MEMORIES_LINE_BYTES).at(f"{name}:{number}")
        fenced ^= line.lstrip().startswith("```")
        if line.startswith("<<<<<<< ") and not fenced:
            raise conflict_marker().at(f"{name}:{number}")
        lines.append(line.rstrip("\r\n"))
    try:
        return Note(name, path, *split_front_matter("\n".join(lines), is_yaml=is_yaml))
    except BadInput as error:
        raise error.at(f"{name}:1") from None
