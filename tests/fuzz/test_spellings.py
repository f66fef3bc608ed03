"""Parsers of short text give a value or a `MemctlError`, whatever they are given."""

import json
from contextlib import suppress
from datetime import UTC, date, datetime
from io import BytesIO

from memctl.agents import jsonc
from memctl.model import dates
from memctl.model.errors import MemctlError
from memctl.model.refs import checked_name, parse_ref
from memctl.model.tests_file import read_tests
from memctl.model.times import parse_period, parse_time, zone_named
from tests.fuzz.spoiling import answered, fuzzed, spoilt_bytes, spoilt_text, spoilt_value

REFS = ["main", "main@v1", "v1", "main~1", "HEAD~", "main@2027-01-03", "main@yesterday", "3fa9c0", "产品"]
TIMES = [
    *("2027-01-03T14:30:00.5+01:00", "3 Jan 2027 2pm GMT+2", "13/01/2027", "3.1.2027", "2027年1月3日"),
    *("2 days ago", "1700000000", "0001-01-01", "9999-12-31 23:59", "Sun, 03 Jan 2027 14:30:00 -0700"),
]
PHRASES = [
    *("on 3 March 2026", "between May 30th and June 2, 2025", "12 weeks ago", "last Friday", "in Q3 2026"),
    *("next month", "2026-02-28", "in 9999", "去年三月五日", "2026年12月", "三天前", "the summer of 2024"),
]
SETTINGS = '// mine\n{\n  "hooks": {"Stop": [{"a": "//b"}, 1, /* c */ ],},\n  "d": [true, null] // e\n}\n'


@fuzzed(100)
def test_a_name_that_is_accepted_can_be_spelled_in_a_ref(chance):
    try:
        name = checked_name(spoilt_text(chance, chance.choice(REFS)))
    except MemctlError:
        return
    assert parse_ref(f"{name}@v2").name == parse_ref(name).name == name


def test_refs(offline):
    offline.remember("Deploys freeze on Fridays")

    @fuzzed(30)
    def resolve(chance):
        ref = spoilt_text(chance, chance.choice(REFS)).replace("\0", "")
        assert answered(offline, "diff", "--", ref).code in (0, 2, 3, 5)

    resolve()


@fuzzed(150)
def test_a_time_that_is_accepted_reads_back(chance):
    now = datetime(2027, 1, 5, tzinfo=zone_named(chance.choice(["UTC", "Asia/Tokyo", "America/Phoenix"])))
    with suppress(MemctlError):
        parse_period(spoilt_text(chance, "1.5 weeks"))
    try:
        moment = parse_time(spoilt_text(chance, chance.choice(TIMES)), now, end_of_day=chance.random() < 0.5)
    except MemctlError:
        return
    assert parse_time(moment.isoformat(), now) == moment.astimezone(UTC)


@fuzzed(150)
def test_dates_in_prose(chance):
    text = spoilt_text(chance, " ".join(chance.sample(PHRASES, 2)))
    today = chance.choice([date(2027, 1, 5), date(2028, 2, 29), date.min, date.max])
    for first, last in (*dates.asked_about(text, today), *dates.spoken_of(text, today)):
        assert first <= last


@fuzzed(100)
def test_tests_files(chance):
    sound = b"- query: which database?\n  finds: [PostgreSQL, '16']\n  avoids: \"MySQL\"\n  within: 3\n"
    with suppress(MemctlError):
        assert all(each.query for each in read_tests(BytesIO(spoilt_bytes(chance, sound)), "t.yaml"))


@fuzzed(150)
def test_commented_json_that_loads_can_be_changed(chance):
    text = spoilt_bytes(chance, SETTINGS.encode()).decode(errors="replace")
    try:
        found = jsonc.loads(text)
    except ValueError, RecursionError:
        return
    wanted = json.loads(json.dumps(spoilt_value(chance, found)).replace("NaN", "0"))
    assert jsonc.loads(jsonc.changed_to(text, wanted)) == wanted
