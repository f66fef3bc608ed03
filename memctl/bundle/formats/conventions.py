"""What only the whole file can tell: its scale of importance, and whether 01/02/2024 is in January."""

import re
from datetime import datetime
from functools import lru_cache, partial

from memctl.bundle.formats.fields import memory_fields, number
from memctl.model.errors import BadInput
from memctl.model.fields import Given
from memctl.model.times import day_and_month, parse_time

_TIMES = ("created_at", "expires_at")


class Conventions:
    """`observe` every memory, `settle`, and then `apply` to each."""

    def __init__(self, now: datetime, day_first: bool | None) -> None:
        self._time = lru_cache(maxsize=256)(partial(parse_time, now=now))
        self._day_first = day_first
        self._first: dict[str, tuple[str, object]] = {}
        """For each sort of value that says something or is in doubt, the first place and value."""

    def observe(self, place: str, given: Given) -> Given:
        """Converts in `given` what is certain. Returns the fields as they can be checked so far."""
        for_now: Given = {}
        if "importance" in given:
            written = given["importance"]
            importance = number(written, "importance")
            if not 0 <= importance <= 10:
                raise _off_the_scale(written)
            if isinstance(written, str) and ("%" in written or "/" in written):
                if importance > 1:
                    raise _off_the_scale(written)
                given["importance"] = _Share(importance)
            else:
                self._first.setdefault(_sort_of(importance), (place, written))
                given["importance"] = importance
            for_now["importance"] = min(importance, 1)
        for name in _TIMES:
            if name in given:
                written = str(given[name])
                if re.fullmatch(r"\d{5}(?:[.,]\d+)?", written):
                    raise BadInput(
                        f"{written!r} looks like a spreadsheet's count of days, not a date",
                        hint="Format the column as dates, and save the file again.",
                    )
                first, second = day_and_month(written) or (0, 0)
                if first != second:
                    sort = "day first" if first > 12 else "month first" if second > 12 else "either first"
                    self._first.setdefault(sort, (place, written))
                    if sort == "either first":
                        for_now[name] = self._time(written, day_first=True)
                        continue
                given[name] = self._time(written)
        return given | for_now

    def settle(self) -> None:
        first = self._first
        if "either first" in first and self._day_first is None:
            if ("day first" in first) == ("month first" in first):
                place, written = first["either first"]
                raise BadInput(
                    f"{written!r} could have the day or the month first",
                    hint="Write it as 2027-01-03, or pass --dates day-first or --dates month-first.",
                ).at(place)
            self._day_first = "day first" in first
        if "just over one" in first and "tens" not in first:
            place, written = first["just over one"]
            raise _off_the_scale(written).at(place)
        if first.keys() >= {"fraction", "one", "tens"}:
            raise BadInput(
                f"{first['one'][0]}: the importance 1 could be the lowest or the highest, "
                f"since there are both {first['fraction'][1]} and {first['tens'][1]}",
                hint="Use one scale throughout: 0 to 1, or 1 to 10.",
            )

    def apply(self, given: Given) -> Given:
        if importance := given.get("importance"):
            scaled = "tens" in self._first and importance >= 1 and not isinstance(importance, _Share)
            given["importance"] = _from_tens(importance) if scaled else float(importance)
        for name in _TIMES:
            if isinstance(given.get(name), str):
                given[name] = self._time(given[name], day_first=self._day_first)
        return given


def line_fields(record: Given, now: datetime) -> Given:
    """The fields of a record that is read by itself, with no other lines to go by."""
    given = {name: value for name, value in memory_fields(record).items() if value is not None}
    if "importance" in given:
        importance = number(given["importance"], "importance")
        given["importance"] = _from_tens(importance) if 2 <= importance <= 10 else importance
    return given | {name: parse_time(given[name], now) for name in _TIMES if name in given}


def _from_tens(importance: float) -> float:
    return round(importance / 10, 12)


class _Share(float):
    """An importance that names its own scale, such as 100% or 10/10."""


def _sort_of(importance: float) -> str:
    if importance <= 1:
        return "one" if importance == 1 else "fraction" if importance else "zero"
    return "tens" if importance >= 2 else "just over one"


def _off_the_scale(written: object) -> BadInput:
    return BadInput(
        f"the importance {str(written)[:60]} is off the scale", hint="Give it from 0 to 1, or from 1 to 10."
    )
