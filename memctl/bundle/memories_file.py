"""Reading a memories file: one memory a line, as JSON."""

from collections.abc import Iterator
from datetime import datetime
from typing import BinaryIO

from memctl.model.errors import BadInput
from memctl.model.fields import FIELD_NAMES, Given
from memctl.model.json_lines import json_lines
from memctl.model.times import parse_time


def read_memories(file: BinaryIO, name: str, now: datetime) -> Iterator[tuple[str, Given]]:
    for place, record in json_lines(file, name):
        try:
            yield place, _fields(record, now)
        except BadInput as error:
            raise error.at(place) from None


def _fields(record: Given, now: datetime) -> Given:
    given = {name: value for name, value in record.items() if name in FIELD_NAMES and value is not None}
    if others := {name: value for name, value in record.items() if name not in FIELD_NAMES}:
        given["meta"] = {**others, **given.get("meta", {})}
    for name in ("created_at", "expires_at"):
        if name in given:
            given[name] = parse_time(given[name], now)
    for name in ("external_id", "session", "user", "agent"):
        if type(given.get(name)) is int:
            given[name] = str(given[name])
    return given
