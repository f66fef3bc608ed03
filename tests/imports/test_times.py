from datetime import datetime, timedelta

import pytest

from memctl.model.errors import BadInput
from memctl.model.times import parse_period, parse_time, zone_named

NOW = datetime(2027, 1, 5, 23, 30, tzinfo=zone_named("America/Denver"))
SPELLINGS = {
    "2024-03-15T10:00:00Z": "2024-03-15T10:00:00+00:00",
    "2024-03-15 10:00+0530": "2024-03-15T10:00:00+05:30",
    "2024-01-15": "2024-01-15T00:00:00-07:00",
    "2024/7/1": "2024-07-01T00:00:00-06:00",
    "15/01/2024": "2024-01-15T00:00:00-07:00",
    "1/15/2024 2:30 PM": "2024-01-15T14:30:00-07:00",
    "01.02.2024": "2024-02-01T00:00:00-07:00",
    "2 Feb 2024": "2024-02-02T00:00:00-07:00",
    "Feb 2, 2024 10:00 GMT+2": "2024-02-02T10:00:00+02:00",
    "2024年2月3日": "2024-02-03T00:00:00-07:00",
    "1700000000": "2023-11-14T22:13:20+00:00",
    "1700000000000": "2023-11-14T22:13:20+00:00",
    "today": "2027-01-05T00:00:00-07:00",
    "2 days ago": "2027-01-03T23:30:00-07:00",
}


@pytest.mark.parametrize("written", SPELLINGS)
def test_a_time_is_read_in_the_callers_zone_unless_it_names_one(written):
    assert parse_time(written, NOW).isoformat() == SPELLINGS[written]


@pytest.mark.parametrize(
    "written", ["01/02/2024", "March 5", "2024-13-01", "soon", "", "1 May 2024 9:00 IST"]
)
def test_a_time_that_would_need_a_guess_is_refused(written):
    with pytest.raises(BadInput):
        parse_time(written, NOW)


def test_periods():
    assert [parse_period(each) for each in ("90", "2 weeks")] == [timedelta(seconds=90), timedelta(14)]
    for written in ("-1d", "3 fortnights", "9999y"):
        with pytest.raises(BadInput):
            parse_period(written)


def test_an_imported_time_carries_the_users_offset(memctl):
    memctl.using(TZ="America/Phoenix").load([{"text": "Late", "created_at": "2027-01-05 23:30"}])
    assert memctl.json("list")["memories"][0]["created_at"] == "2027-01-05T23:30:00-07:00"
