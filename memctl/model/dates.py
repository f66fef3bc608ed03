"""The days that a text speaks of: "in May 2023", "last week", "5月2日"."""

import calendar
import re
from collections.abc import Callable, Iterable, Iterator
from datetime import date
from typing import NamedTuple

from memctl.model.terms import fold


class Period(NamedTuple):
    """Days as ordinals, both ends included."""

    first: int
    last: int


_YEARS_BACK = 12
_MONTH_NAMES = "january february march april may june july august september october november december"
_DAY_NAMES = "monday tuesday wednesday thursday friday saturday sunday"
_MONTHS = [name[:3] for name in _MONTH_NAMES.split()]
_WEEKDAYS = [name[:3] for name in _DAY_NAMES.split()]
_SEASONS = {"spring": 3, "summer": 6, "fall": 9, "autumn": 9, "winter": 12}
_COUNTS = {
    **dict(zip("one two three four five six seven eight nine ten".split(), range(1, 11), strict=True)),  # noqa: SIM905
    **dict(zip("一二三四五六七八九十", range(1, 11), strict=True)),
    **{"a": 1, "an": 1, "couple": 2, "couple of": 2, "两": 2, "few": 3, "several": 3, "几": 3},
}
_UNITS = {
    spelling: unit
    for unit, spellings in {
        "day": "day 天 日 일",
        "week": "week 周 週 週間 星期 礼拜 주",
        "month": "month 月 ヶ月 か月 달 개월",
        "year": "year 年 년",
    }.items()
    for spelling in spellings.split()
}
_STEPS = {
    spelling: step
    for step, spellings in {
        -1: "last past previous 上 先 지난",
        0: "this 这 本 今 이번",
        1: "next coming 下 来 다음",
    }.items()
    for spelling in spellings.split()
}
_NAMED = {
    spelling: meaning
    for meaning, spellings in {
        ("day", -2): "day before yesterday,前天,一昨日,그저께",
        ("day", -1): "yesterday,last night,昨天,昨晚,昨日,어제",
        ("day", 0): "today,tonight,this morning,this afternoon,this evening,今天,今晚,今日,오늘",
        ("day", 1): "tomorrow,明天,明日,내일",
        ("day", 2): "day after tomorrow,后天,明後日,모레",
        ("year", -1): "去年,昨年,작년",
        ("year", 0): "今年,올해",
        ("year", 1): "明年,来年,내년",
    }.items()
    for spelling in spellings.split(",")
}


def _any_of(words: Iterable[str]) -> str:
    return "|".join(sorted(words, key=len, reverse=True))


_MONTH = (
    r"(?P<month>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b\.?"
)
_DAY = r"(?P<day>[0-3]?\d)(?:st|nd|rd|th)?\b"
_YEAR = r"(?P<year>(?:19|20)\d\d)(?!\d)"
_WEEKDAY = r"(?P<weekday>mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)"
_STEP = rf"(?P<step>{_any_of(_STEPS)})"
_UNIT = rf"(?P<unit>{_any_of(_UNITS)})"
_COUNT = rf"(?P<count>\d{{1,3}}|{_any_of(_COUNTS)})"
_IN = r"\b(?:in|during|of|since|from|until|by|before|after|around|early|mid|late)[ -]"
Parts = dict[str, str]
Reader = Callable[[Parts, date, range], Iterator[Period]]


def asked_about(query: str, today: date) -> list[Period]:
    """A date with no year stands for that date in any recent year."""
    return _periods(query, today, range(today.year - _YEARS_BACK, today.year + 2))


def spoken_of(text: str, written: date) -> list[Period]:
    """Relative dates count from the day on which the memory was made."""
    return _periods(text, written, range(written.year, written.year + 1))


def _periods(text: str, today: date, years: range) -> list[Period]:
    rest = fold(text)
    # Looking for a spelling's key words first is many times quicker than trying the spelling.
    keys = set(re.findall("[a-z]+", rest))
    if re.search(r"\d{4}", rest):
        keys |= _FOUR_DIGITS
    if re.search("[\u3000-\ud7ff]", rest):
        keys |= _CJK
    found: list[Period] = []
    for key_words, pattern, read in _SPELLINGS:
        if keys.isdisjoint(key_words):
            continue
        pieces, end = [], 0
        for match in re.finditer(pattern, rest):
            parts = {name: value for name, value in match.groupdict().items() if value}
            try:
                found += read(parts, today, years)
            except ValueError, OverflowError:
                continue  # It only looked like a date.
            pieces.append(rest[end : match.start()])
            end = match.end()
        rest = "|".join((*pieces, rest[end:]))
    return list(dict.fromkeys(found))


def _months(year: int, month: int, count: int = 1) -> Period:
    first_year, first_month = divmod(year * 12 + month - 1, 12)
    next_year, next_month = divmod(year * 12 + month - 1 + count, 12)
    return Period(
        date(first_year, first_month + 1, 1).toordinal(), date(next_year, next_month + 1, 1).toordinal() - 1
    )


def _shifted(today: date, unit: str, steps: int) -> Period:
    """The calendar day, week, month or year that lies some steps from today's."""
    if unit == "day":
        return Period(today.toordinal() + steps, today.toordinal() + steps)
    if unit == "week":
        monday = today.toordinal() - today.weekday() + 7 * steps
        return Period(monday, monday + 6)
    return _months(today.year, today.month + steps) if unit == "month" else _months(today.year + steps, 1, 12)


def _calendar(parts: Parts, today: date, years: range) -> Iterator[Period]:
    if "named" in parts:
        parts["year"] = str(today.year + _NAMED[parts["named"]][1])
    for year in [int(parts["year"])] if "year" in parts else years:
        if "season" in parts:
            yield _months(year, _SEASONS[parts["season"]], 3)
        elif "month" not in parts:
            yield _months(year, 1, 12)
        else:
            name = parts["month"]
            month = int(name) if name.isdigit() else _MONTHS.index(name[:3]) + 1
            length = calendar.monthrange(year, month)[1]
            if "day" not in parts:
                yield _months(year, month)
            elif 1 <= int(parts["day"]) <= length:
                yield _shifted(date(year, month, int(parts["day"])), "day", 0)


def _named(parts: Parts, today: date, years: range) -> Iterator[Period]:
    yield _shifted(today, *_NAMED[parts["named"]])


def _counted(parts: Parts, today: date, years: range) -> Iterator[Period]:
    count = _COUNTS.get(parts["count"]) or int(parts["count"])
    period = _shifted(today, _UNITS[parts["unit"]], -count)
    yield Period(period.first, today.toordinal()) if "span" in parts else period


def _stepped(parts: Parts, today: date, years: range) -> Iterator[Period]:
    step = _STEPS[parts.get("step", "last")]
    if "unit" in parts:
        yield _shifted(today, _UNITS[parts["unit"]], step)
    elif "weekend" in parts:
        sunday = _shifted(today, "week", step).last
        yield Period(sunday - 1, sunday)
    elif "weekday" in parts:
        ahead = _WEEKDAYS.index(parts["weekday"][:3]) - today.weekday()
        yield _shifted(today, "day", {-1: -(-ahead % 7 or 7), 0: ahead, 1: ahead % 7 or 7}[step])
    else:
        month = _SEASONS.get(parts.get("season", "")) or _MONTHS.index(parts["month"][:3]) + 1
        length = 3 if "season" in parts else 1
        choices = [_months(today.year + years_on, month, length) for years_on in range(-2, 2)]
        past = [period for period in choices if period.last < today.toordinal()]
        yield {-1: past[-1], 0: choices[2], 1: next(p for p in choices if p.first > today.toordinal())}[step]


_SEASON = rf"(?P<season>{_any_of(_SEASONS)})\b"
_FOUR_DIGITS, _CJK = {"four digits"}, {"CJK"}
_MONTH_WORDS = {*_MONTHS, *_MONTH_NAMES.split(), "sept"}
_STEP_WORDS = set(_STEPS) | _CJK
# In order: what one spelling has read is not read again by a later, looser one.
_SPELLINGS: list[tuple[set[str], str, Reader]] = [
    (_FOUR_DIGITS, rf"(?<![\w.-]){_YEAR}[-/](?P<month>[01]?\d)(?:[-/](?P<day>[0-3]?\d))?(?!\d)", _calendar),
    (
        _CJK,
        rf"(?:{_YEAR} ?[年년] ?|(?P<named>[去今明昨来]年))?(?<!\d)(?P<month>[01]?\d) ?[月월]"
        r"(?: ?(?P<day>[0-3]?\d) ?[日号일])?",
        _calendar,
    ),
    (_MONTH_WORDS, rf"\b{_DAY} (?:of )?{_MONTH}(?:,? ?{_YEAR})?", _calendar),
    (_MONTH_WORDS, rf"\b{_MONTH} {_DAY}(?:,? ?{_YEAR})?", _calendar),
    (_MONTH_WORDS, rf"\b{_MONTH},? (?:of )?{_YEAR}", _calendar),
    (set(_SEASONS), rf"\b{_SEASON},? (?:of )?{_YEAR}", _calendar),
    (_MONTH_WORDS, rf"{_IN}{_MONTH}", _calendar),
    (_FOUR_DIGITS, rf"{_IN}{_YEAR}", _calendar),
    (_CJK, rf"{_YEAR} ?[年년]", _calendar),
    (
        {"yesterday", "today", "tonight", "tomorrow", "night", "morning", "afternoon", "evening"} | _CJK,
        rf"(?<![a-z])(?P<named>{_any_of(_NAMED)})(?![a-z])",
        _named,
    ),
    ({"last", "past"} | _CJK, rf"(?P<span>\blast |\bpast |最近|过去){_COUNT} ?个?{_UNIT}", _counted),
    ({"ago", "back"} | _CJK, rf"(?<![a-z\d]){_COUNT} ?个?{_UNIT}s? ?(?:ago|back|以?前|전)", _counted),
    (set(_STEPS), rf"\b{_STEP} (?:(?P<weekend>weekend)|{_WEEKDAY}(?:day)?\b|{_SEASON}|{_MONTH})", _stepped),
    (_STEP_WORDS, rf"(?<![a-z]){_STEP} ?个?(?![天日일]|day){_UNIT}(?![a-z])", _stepped),
    (set(_DAY_NAMES.split()), rf"\bon {_WEEKDAY}day\b", _stepped),
]
