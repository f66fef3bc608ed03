"""Dates in queries and memories, what was true when, and restatements."""

from datetime import UTC, date, datetime, timedelta

import pytest

from memctl.model.dates import Period, asked_about, spoken_of

WEDNESDAY = date(2024, 5, 15)


def period(first, last=None):
    return Period(*(date.fromisoformat(each).toordinal() for each in (first, last or first)))


@pytest.mark.parametrize(
    ("text", "days"),
    [
        ("in May 2023", ("2023-05-01", "2023-05-31")),
        ("on 2023-05-02", ("2023-05-02",)),
        ("2nd of May, 2023", ("2023-05-02",)),
        ("5月2日", ("2024-05-02",)),
        ("last week", ("2024-05-06", "2024-05-12")),
        ("上周", ("2024-05-06", "2024-05-12")),
        ("last Friday", ("2024-05-10",)),
        ("yesterday", ("2024-05-14",)),
        ("two months ago", ("2024-03-01", "2024-03-31")),
        ("next year", ("2025-01-01", "2025-12-31")),
    ],
)
def test_dates_are_read(text, days):
    assert spoken_of(text, WEDNESDAY) == [period(*days)]


@pytest.mark.parametrize("text", ["may I ask", "port 2023", "PAY-2023-11", "2023-13-45", "30 February 2023"])
def test_lookalikes_are_no_dates(text):
    assert asked_about(text, WEDNESDAY) == []


def dated(text, when):
    return {"text": text, "created_at": f"{when}T12:00:00Z"}


def test_a_date_in_the_query_picks_among_equals(memctl):
    week_ago = (datetime.now(UTC) - timedelta(days=7)).date()
    days = {"Bergen": "2023-05-02", "Porto": "2023-09-20", "Ghent": "2024-02-11", "Graz": week_ago}
    memctl.load(dated(f"I had a work trip to {city}", day) for city, day in days.items())
    asked = {"in May 2023": "Bergen", "on 9月20日": "Porto", "in February": "Ghent", "last week": "Graz"}
    for when, city in asked.items():
        best = memctl.json("recall", f"where was my work trip {when}?")["hits"][0]
        assert city in best["text"] and "date" in best["why"]
    assert memctl.recalled("work trip", "--since", "2023-06-01", "--until", "2023-12-31") == [
        "I had a work trip to Porto"
    ]


def test_a_relative_date_counts_from_the_memorys_own_time(memctl):
    wanted = "I went to a concert last month"
    memctl.load([dated(wanted, "2023-06-20"), dated("I went to a concert last year", "2023-06-20")])
    assert memctl.recalled("which concert did I go to in May 2023?")[0] == wanted


def test_as_of_goes_by_what_was_true_and_at_by_what_was_stored(memctl):
    old = memctl.remember("The database is MySQL", "--created-at", "2024-01-01")
    memctl.remember("The database is PostgreSQL", "--created-at", "2025-01-01", "--supersedes", old)
    memctl.load([{**dated("The database is frozen", "2024-05-01"), "expires_at": "2024-07-01T00:00:00Z"}])
    assert memctl.recalled("database") == ["The database is PostgreSQL"]
    assert sorted(memctl.recalled("database", "--as-of", "2024-06-01")) == [
        "The database is MySQL",
        "The database is frozen",
    ]
    assert memctl.recalled("database", "--as-of", "2023-01-01") == []
    assert memctl.recalled("database", "--at", "v1") == ["The database is MySQL"]


@pytest.mark.parametrize(
    ("older", "newer", "query"),
    [
        ("Standup is at 09:00", "Standup moved to 10:30", "when is standup"),
        ("The API rate limit is 100 a minute", "The API rate limit is 250 a minute", "API rate limit"),
        ("I live in Berlin", "I moved to Lisbon", "where do I live?"),
        ("My favourite editor is Vim", "My favourite editor is Zed", "what is my favourite editor"),
        ("We use Jenkins for CI", "We switched CI to GitHub Actions", "what do we use for CI?"),
        ("The team lead is Anna", "Boris is now the team lead", "who leads the team?"),
        ("周会在周一上午", "周会改到周四下午了", "周会是什么时候"),
    ],
)
def test_a_restatement_comes_before_what_it_corrects(memctl, older, newer, query):
    memctl.remember(older)
    memctl.remember(newer)
    first, second = memctl.json("recall", query)["hits"]
    assert (first["text"], second["text"]) == (newer, older)
    assert "restated" in second["why"]


@pytest.mark.parametrize(
    ("older", "newer", "query"),
    [
        ("Billing uses Postgres", "Billing uses Redis for caching", "does billing use Postgres?"),
        ("Staging listens on port 8080", "Production listens on port 443", "which port is staging on?"),
        ("Anna's birthday is on 3 May", "Boris's birthday is on 9 June", "when is Anna's birthday"),
    ],
)
def test_another_fact_of_the_same_shape_is_no_restatement(memctl, older, newer, query):
    memctl.remember(older)
    memctl.remember(newer)
    best = memctl.json("recall", query)["hits"][0]
    assert best["text"] == older and "restated" not in best["why"]


@pytest.mark.parametrize(
    ("facts", "query"),
    [
        (["Billing uses Postgres", "Billing uses Redis for caching"], "what does billing use?"),
        (["I like coffee", "I like tea"], "what do I like to drink?"),
        (["Ann visited Oslo", "Ann visited Rome"], "which cities did Ann visit?"),
    ],
)
def test_a_new_fact_retires_no_true_one(memctl, facts, query):
    for fact in facts:
        memctl.remember(fact)
    hits = memctl.json("recall", query)["hits"]
    assert sorted(hit["text"] for hit in hits if "restated" not in hit["why"]) == facts
