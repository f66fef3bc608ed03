"""Reading a JSON document of any size one record at a time, knowing each record's line."""

import codecs
import re
from collections.abc import Collection, Iterator
from typing import Any, BinaryIO

import ijson

from memctl.bundle.formats.fields import field_named
from memctl.bundle.formats.json_records import COLLECTIONS
from memctl.model import limits
from memctl.model.errors import BadInput
from memctl.model.json_lines import conflict_marker

_CHUNK = 256 * limits.KIB
_DEPTH_CHANGES = {"start_map": 1, "start_array": 1, "end_map": -1, "end_array": -1}


def json_document(
    file: BinaryIO,
    name: str,
    *,
    collections: Collection[str] = COLLECTIONS,
    limit: int = limits.MEMORIES_LINE_BYTES,
) -> Iterator[tuple[str, Any]]:
    """The elements of an array, or of an object's arrays named in `collections`, or the object itself.

    `limit` is the most bytes that one of them may take.
    """
    events = _Events(file, name, limit)
    for event, value in events:
        if event == "start_array":
            yield from events.elements()
        elif event == "start_map":
            yield from _members(events, collections)
        else:
            yield events.place, value


def _members(events: _Events, collections: Collection[str]) -> Iterator[tuple[str, Any]]:
    place, record, is_collection = events.place, dict[str, Any](), False
    for event, key in events:
        if event == "end_map":
            break
        event, value = next(iter(events))
        named = event == "start_array" and key.lower() in collections
        if named and not any(field_named(each) == "text" for each in record):
            is_collection = True
            yield from events.elements()
        else:
            record[key] = events.whole(event, value)
    if not is_collection:
        yield place, record


class _Events:
    """The parser's events. It is fed a line at a time, so that `place` is where the last one ended."""

    def __init__(self, file: BinaryIO, name: str, limit: int) -> None:
        self._name, self._limit = name, limit
        self._line = 1
        self._unclaimed = 0
        """Bytes read since the last record ended."""
        self._events = self._parse(file)

    def __iter__(self) -> Iterator[tuple[str, Any]]:
        return self._events

    @property
    def place(self) -> str:
        return f"{self._name}:{self._line}"

    def elements(self) -> Iterator[tuple[str, Any]]:
        for event, value in self:
            if event == "end_array":
                return
            yield self.place, self.whole(event, value)
            self._unclaimed = 0

    def whole(self, event: str, value: Any) -> Any:
        """The value that starts with this event."""
        builder, depth = ijson.ObjectBuilder(), 0
        while True:
            builder.event(event, value)
            depth += _DEPTH_CHANGES.get(event, 0)
            if depth == 0:
                return builder.value
            if depth > limits.JSON_DEPTH:
                raise limits.too_deep().at(self.place)
            event, value = next(self._events)

    def _parse(self, file: BinaryIO) -> Iterator[tuple[str, Any]]:
        parsed = ijson.sendable_list()
        parser = ijson.basic_parse_coro(parsed, use_float=True, multiple_values=True, allow_comments=True)
        chunk = file.readline(_CHUNK).removeprefix(codecs.BOM_UTF8)
        try:
            while chunk:
                parser.send(chunk)
                yield from parsed
                parsed.clear()
                self._unclaimed += len(chunk)
                if self._unclaimed > self._limit + _CHUNK:
                    raise limits.too_long("one record", self._limit).at(self.place)
                ended, chunk = chunk.endswith(b"\n"), file.readline(_CHUNK)
                self._line += ended and bool(chunk)
            parser.close()
            yield from parsed
        except (ijson.JSONError, UnicodeDecodeError) as error:
            if chunk.startswith(b"<<<<<<<"):
                raise conflict_marker().at(self.place) from None
            # The parser's message goes on to quote the text, which may hold a credential.
            cause = re.search(r"error: (.*?)(?:\.?(?:\n|\\n)|$)", str(error))
            raise BadInput(
                f"{self.place}: not valid JSON: {cause[1] if cause else 'it is cut short or is not UTF-8'}",
                hint="Correct that line, and save the file as UTF-8.",
            ) from None
