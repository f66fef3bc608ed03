"""Times and periods as people write them."""

import re
import unicodedata
import warnings
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from functools import cache

from memctl.model.errors import BadInput

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_PERIOD = re.compile(r"([0-9]+(?:\.[0-9]+)?) ?([a-z]*)")
_UNIT_SECONDS = {
    name + plural: seconds
    for names, seconds in {
        "s sec second": 1,
        "m min minute": 60,
        "h hr hour": 3600,
        "d day": 86400,
        "w week": 7 * 86400,
        "mo month": 30 * 86400,
        "y yr year": 365 * 86400,
    }.items()
    for name in names.split()
    for plural in ("", "s" * (len(name) > 1))
} | {"": 1}
_DAYS_BACK = {"today": 0, "yesterday": 1, "tomorrow": -1}
_ISO_DAY = re.compile(r"\d{4}-?\d\d-?\d\d")
_YEAR_FIRST = re.compile(r"\d{4}\D")
_CJK_DATE = re.compile(r"(\d{4})\s*[年년]\s*(\d\d?)\s*[月월]\s*(\d\d?)\s*[日号일]?")
_EITHER_ORDER = re.compile(r"(?<![\d/:.-])(\d\d?)[/-](\d\d?)[/-]\d\d")
_LONGEST = 100
_TIME_HINT = "Write it as 2027-01-03, 2027-01-03T14:30+01:00, yesterday or '2 days ago'."


@cache
def zone_named(name: str | None) -> tzinfo:
    """The zone that the variable TZ stands for."""
    from dateutil import tz

    if not name:
        return tz.tzlocal()
    zone = tz.gettz(name)
    # dateutil reads "UTC+7" as east of Greenwich unless told to follow POSIX, as TZ does.
    return tz.tzstr(name, posix_offset=True) if isinstance(zone, tz.tzstr) else zone or UTC


def microseconds(moment: datetime) -> int:
    return (moment - _EPOCH) // timedelta(microseconds=1)


def with_offset(moment: datetime, zone: tzinfo | None) -> datetime:
    """The moment with a fixed offset in whole minutes, taken from `zone` if it has none."""
    aware = moment if moment.tzinfo else moment.replace(tzinfo=zone)
    offset = aware.utcoffset() or timedelta(0)
    return aware.astimezone(timezone(timedelta(minutes=offset // timedelta(minutes=1))))


def parse_period(text: str) -> timedelta:
    """`90s`, `12h`, `30d`, `2 weeks`; a bare number counts seconds."""
    parts = _PERIOD.fullmatch(text.strip().lower())
    if not parts or parts[2] not in _UNIT_SECONDS:
        raise BadInput(f"{text!r} is not a period", hint="Write it as 90s, 15m, 12h, 30d, 2w or 1y.")
    seconds = float(parts[1]) * _UNIT_SECONDS[parts[2]]
    if seconds > 1000 * _UNIT_SECONDS["y"]:
        raise BadInput(f"the period {text!r} is over 1,000 years", hint="Give a shorter one.")
    return timedelta(seconds=seconds)


def day_and_month(text: str) -> tuple[int, int] | None:
    """The first two numbers of a date such as 01/02/2024, whose order the spelling does not tell."""
    found = _EITHER_ORDER.search(text[:_LONGEST])
    return (int(found[1]), int(found[2])) if found else None


def parse_time(
    value: str | float, now: datetime, *, end_of_day: bool = False, day_first: bool | None = None
) -> datetime:
    """A time in any common spelling, in the zone of `now` unless it names one.

    A day alone is its first moment, or its last with `end_of_day`. A spelling that can be read in
    two ways, such as 01/02/2024, is refused unless `day_first` is given.
    """
    try:
        moment, whole_day = _read(unicodedata.normalize("NFKC", str(value)).strip(), now, day_first)
        if whole_day and end_of_day:
            moment = moment.replace(hour=23, minute=59, second=59, microsecond=999999)
        return with_offset(moment, now.tzinfo)
    except ValueError, OverflowError, OSError:
        raise BadInput(f"{str(value)[:60]!r} is not a date or time", hint=_TIME_HINT) from None


def _read(text: str, now: datetime, day_first: bool | None) -> tuple[datetime, bool]:
    """The moment, and whether the text named only a day."""
    word = text.lower()
    if len(text) > _LONGEST:
        raise ValueError(text)
    if word == "now":
        return now, False
    if word in _DAYS_BACK:
        return now.replace(hour=0, minute=0, second=0, microsecond=0) - timedelta(days=_DAYS_BACK[word]), True
    if re.fullmatch(r"\d{9,13}(\.\d+)?", text):
        epoch = float(text)
        return datetime.fromtimestamp(epoch / 1000 if epoch > 1e11 else epoch, UTC), False
    ago = _PERIOD.fullmatch(word.replace(".ago", "").removesuffix(" ago"))
    if ago and ago[2] and ago[2] in _UNIT_SECONDS:
        return now - parse_period(ago[0]), False
    try:
        return datetime.fromisoformat(text), bool(_ISO_DAY.fullmatch(text))
    except ValueError:
        return _read_spelled(_CJK_DATE.sub(r"\1-\2-\3 ", text), day_first)


def _read_spelled(text: str, day_first: bool | None) -> tuple[datetime, bool]:
    from dateutil import parser

    # To people "GMT+2" is east of Greenwich; dateutil would read it as west.
    plain = re.sub(r"(?:GMT|UTC)(?=[+-]\d)", "", text)

    def reading(default: datetime, dayfirst: bool) -> datetime:
        with warnings.catch_warnings(action="error", category=parser.UnknownTimezoneWarning):
            try:
                return parser.parse(
                    plain, default=default, dayfirst=dayfirst and not _YEAR_FIRST.match(plain)
                )
            except parser.UnknownTimezoneWarning:
                raise BadInput(f"{text!r} names its zone by an abbreviation", hint=_TIME_HINT) from None

    # Whatever the text leaves out differs between these two defaults.
    early, late = datetime(2000, 1, 1), datetime(2004, 3, 3, 1)  # noqa: DTZ001
    # Wherever dates are written with dots, the day comes first.
    order = bool(day_first or re.match(r"\d\d?\. ?\d\d?\. ?\d\d", text))
    moment, other = reading(early, order), reading(late, order)
    if moment.date() != other.date():
        raise BadInput(f"{text!r} does not give a year, a month and a day", hint=_TIME_HINT)
    if day_first is None and moment != reading(early, True):
        raise BadInput(f"{text!r} could have the day or the month first", hint=_TIME_HINT)
    return moment, moment.hour != other.hour
