"""CSV, as memctl writes it and as spreadsheets save it."""

import csv
import re
from collections.abc import Iterable, Iterator
from io import StringIO
from itertools import chain
from typing import Any, BinaryIO

import msgspec

from memctl.bundle.formats.fields import Record, field_named, listed, memory_fields
from memctl.model import limits
from memctl.model.encoding import json_line
from memctl.model.errors import BadInput
from memctl.model.fields import Given
from memctl.model.items import Memory
from memctl.model.json_lines import conflict_marker, text_lines

_DELIMITERS = ",;\t|"
_ROWS_ABOVE_HEADER = 30
_NUMBER_OR_DATE = re.compile(r"\d+[.,/-][\d.,:/ T-]+")
# What a spreadsheet would run or turn into a number, date or truth value, and what reading would trim.
_NEEDS_APOSTROPHE = re.compile(
    r"'*+(?:[\s=+@＝＋－＠-]|[\d.($][\d.,:/%eE()+ -]*+\Z|(?i:true|false)\Z)|.*(?:\r|\s\Z)", re.DOTALL
)


def find_header(head: list[str], *, alone: bool) -> tuple[int, str] | None:
    """The index of the header among the first lines, and the delimiter. With `alone`, one column will do."""
    best, found = (0, False), None
    for index, line in enumerate(head[:_ROWS_ABOVE_HEADER]):
        for delimiter in _DELIMITERS:
            cells = [cell.strip().strip("\"'") for cell in line.split(delimiter)]
            fields = set(map(field_named, cells)) - {None}
            several = len(cells) > 1
            # "fact" and "note" are names for the text column, and also values in the rows of other tables.
            if "text" not in fields and len(fields) > 1 and not found:
                return None
            if "text" not in fields or any(map(_NUMBER_OR_DATE.fullmatch, cells)):
                continue
            if (several or alone) and (len(fields), several) > best:
                best, found = (len(fields), several), (index, delimiter)
        # A title such as "Memory" looks like a header of one column, so a better one may yet follow.
        if best[0] > 1 or (best[1] and line.strip()[-1] not in _DELIMITERS):
            break
    return found


def read_table(file: BinaryIO, name: str, header_index: int, delimiter: str) -> Iterator[Record]:
    rows = _rows(file, name, header_index, delimiter)
    place, header = next(rows)
    names = [cell or f"column {number}" for number, cell in enumerate(header, 1)]
    if twice := next((each for each in names if names.count(each) > 1), None):
        raise BadInput(f"{place}: two columns are named {twice!r}", hint="Rename one of them.")
    not_a_turn = {each: None for each in names if field_named(each) == "turn"}
    for place, cells in rows:
        if any(cells) and cells not in (header, ["```"]):
            try:
                if any(cells[len(names) :]):
                    raise BadInput(
                        f"the row has {len(cells)} cells, and the header {len(names)}",
                        hint=f"Put double quotes around a cell that holds {delimiter!r}.",
                    )
                filled = {each: cell for each, cell in zip(names, cells, strict=False) if cell}
                yield place, memory_fields(not_a_turn | filled)
            except BadInput as error:
                raise error.at(place) from None


def _rows(file: BinaryIO, name: str, skipped: int, delimiter: str) -> Iterator[tuple[str, list[str]]]:
    csv.field_size_limit(limits.MEMORIES_LINE_BYTES)
    lines = text_lines(file, name)
    for _ in range(skipped):
        next(lines)
    header = next(lines)
    # With one column, a spreadsheet in a locale of semicolons leaves commas unquoted.
    reader = csv.reader(
        chain([header], lines),
        delimiter=delimiter if delimiter in header else "\0",
        skipinitialspace=True,
        strict=True,
    )
    while True:
        place = f"{name}:{skipped + reader.line_num + 1}"
        try:
            row = next(reader, None)
        except csv.Error as error:
            raise BadInput(
                f"{place}: not valid CSV: {error}", hint='Close every quote, and write one in a cell as "".'
            ) from None
        if row is None:
            return
        if row and row[0].startswith("<<<<<<< "):
            raise conflict_marker().at(place)
        yield place, [_unguarded(cell) for cell in row]


def _unguarded(cell: str) -> str:
    if cell.startswith("'") and _NEEDS_APOSTROPHE.match(cell, 1):
        return cell[1:]
    return cell.strip().replace("\r\n", "\n")


def write_table(memories: Iterable[Memory]) -> Iterator[bytes]:
    # Without the mark, Excel reads the file in the local code page.
    yield "\ufeff".encode() + _line(Memory.__struct_fields__)
    for memory in memories:
        fields: Given = msgspec.to_builtins(memory, order="deterministic")
        yield _line([_cell(fields[name]) for name in Memory.__struct_fields__])


def _line(cells: Iterable[str]) -> bytes:
    line = StringIO()
    # Quoted throughout, so that a spreadsheet which splits at semicolons finds no formula inside a cell.
    csv.writer(line, quoting=csv.QUOTE_ALL).writerow(cells)
    return line.getvalue().encode()


def _cell(value: Any) -> str:
    if value is None or value in ((), [], {}):
        return ""
    if isinstance(value, list | tuple) and _joins_plainly(value):
        value = ", ".join(value)
    if not isinstance(value, str):
        return json_line(value).decode()
    return f"'{value}" if _NEEDS_APOSTROPHE.match(value) else value


def _joins_plainly(labels: list[str] | tuple[str, ...]) -> bool:
    joined = ", ".join(labels)
    return not joined.startswith("[") and listed(joined, "") == list(labels)
