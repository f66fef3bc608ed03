import json

import pytest

QUERY = "which database do we use in production?"
TESTS = f"- query: {QUERY}\n  finds: PostgreSQL 16\n  avoids: MySQL\n  within: 3\n"
FINDS = ["--query", QUERY, "--finds", "db"]


@pytest.fixture
def team(memctl):
    memctl.remember("Production runs on PostgreSQL 16", "--external-id", "db")
    (memctl.cwd / "tests.yaml").write_text(TESTS, encoding="utf-8")
    return memctl


def verdicts(memctl, text, *flags):
    result = memctl.attempt("test", "-", "--json", *flags, stdin=text)
    passed = [each["passed"] for each in json.loads(result.out)["tests"]]
    assert result.code == (0 if all(passed) else 1)
    return passed


def test_a_failure_exits_with_1_and_shows_what_was_found(team):
    team.run("test", "tests.yaml")
    team.remember("The production database is MySQL")
    result = team.attempt("test", "tests.yaml")
    assert result.code == 1
    assert "must avoid" in result.out and "The production database is MySQL" in result.out
    team.run("test", "tests.yaml", "--at", "v1")


def test_finds_takes_ids_and_text_as_typed(team):
    standup = team.remember("Standup is at 10:30 on port 8080, with no  laptops")
    wanted = ["10:30", "no", "NO LAPTOPS", "8080", standup, standup[:6], f"[port, '{standup}']", "80", "db"]
    text = "".join(f"- query: standup\n  within: 1\n  finds: {each}\n" for each in wanted)
    assert verdicts(team, text) == [True] * 7 + [False] * 2


def test_tests_can_take_a_users_or_a_sessions_point_of_view(team):
    team.remember("The codename is Heron", "--session", "s", "--scope", "session", "--user", "u")
    test = "- query: codename\n  finds: Heron\n"
    text = f"{test}{test}  session: s\n{test}  session: s\n  user: another\n"
    assert verdicts(team, text) == [False, True, False]


def test_without_the_model_tests_fail_instead_of_using_keywords(team, offline):
    team.remember("More")
    offline.fails(6, "test", "tests.yaml")
    offline.fails(6, "bisect", "v0", "main", *FINDS)


def test_missing_vectors_are_made_even_in_read_only_mode(memctl, offline):
    offline.remember("Our pet is a golden retriever")
    text = "- query: what kind of dog?\n  finds: retriever\n"
    assert verdicts(memctl.using(MEMCTL_READ_ONLY="1"), text) == [True]
    assert memctl.json("status")["awaiting_vectors"] == 1


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_reads_the_same(team, encoding):
    assert verdicts(team, TESTS.replace("\n", "\r\n").encode(encoding)) == [True]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "-:1: there is no test"),
        ("[]", "there is no test"),
        ("query: a\nfinds: b", "not a list"),
        ("- query: a\n  find: b", "-:2: a test has no key 'find'"),
        ("- query: a", "needs a query, and finds or avoids"),
        ("- query: a\n  finds:", "-:2: a value is empty"),
        ("- query: a\n  finds: b\n  query: c", "-:3: query is given twice"),
        ("- query: a\n  finds: b\n  within: 0", "within is '0'"),
        ("- query: a: b\n  finds: b", "not valid YAML"),
        ("- query: a\n  finds: {a: b}", "text was expected"),
        ('- query: "\\udcff"\n  finds: b', "not valid UTF-8"),
        (b"- query: caf\xe9\n  finds: b", "unreadable"),
        pytest.param("- " * 5000, "nested too deeply", id="deep"),
        pytest.param("#" * 2**21, "longer than the limit", id="long"),
    ],
)
def test_a_bad_file_is_refused_by_line(memctl, text, cause):
    assert cause in memctl.fails(5, "test", "-", stdin=text)


def test_bisect_names_the_version_that_changed_the_answer(team):
    for n in range(9):
        team.remember("The production database is MySQL" if n == 5 else f"Lunch order {n}")
    before = team.json("log")
    assert team.json("bisect", "v1", "main", "--test", "tests.yaml")["version"] == "main@v7"
    assert team.json("bisect", "v0", "main", *FINDS)["version"] == "main@v1"
    assert team.json("bisect", "v1", "main", "--query", "MySQL database")["version"] == "main@v7"
    assert "memctl diff main@v6 main@v7" in team.run("bisect", "v1", "main", "--test", "tests.yaml").out
    assert team.json("log") == before


@pytest.mark.parametrize("quiet_versions", [6, 150])
def test_bisect_finds_the_first_change_though_it_was_taken_back(team, quiet_versions):
    team.run("forget", "db")
    team.run("rollback")
    with team.open() as store:
        for n in range(quiet_versions):
            store.remember(f"Lunch order {n}")
    team.run("forget", "db")
    found = team.json("bisect", "v1", "main", *FINDS)
    assert found["version"] == "main@v2"
    assert found["tested"] < 15


def test_bisect_runs_across_a_fork_and_refuses_what_is_not_a_range(team):
    team.run("fork", "trial")
    team.run("forget", "db", "--head", "trial")
    team.remember("More")
    assert team.json("bisect", "main@v1", "trial", *FINDS)["version"] == "trial@v2"
    assert "not an earlier version" in team.fails(2, "bisect", "main", "trial", *FINDS)
    assert "not an earlier version" in team.fails(2, "bisect", "main", "v1", *FINDS)
    assert "same answer" in team.fails(2, "bisect", "v1", "main", *FINDS)
    team.fails(2, "bisect", "v1", "main")
    team.fails(3, "bisect", "v1", "main", "--test", "absent.yaml")
