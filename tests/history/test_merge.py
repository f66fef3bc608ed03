import json

import pytest

BOTH = ["Production runs MySQL", "Standup is at 09:00"]


def conflicts(memctl, *arguments):
    result = memctl.attempt(*arguments, "--json")
    assert result.code == 4, result
    return json.loads(result.out)["conflicts"]


@pytest.fixture
def clashing(repo, work):
    repo.run("edit", "db", "Production runs MariaDB")
    repo.run("edit", "standup", "Standup is at 09:30")
    work.run("edit", "db", "Production runs PostgreSQL", "--importance", 0.9)
    work.run("forget", "standup")
    work.remember("No conflict here")


def test_changes_to_different_fields_of_a_memory_both_stay(repo, work):
    repo.run("edit", "db", "Production runs MariaDB", "--tag", "ops")
    work.run("edit", "db", "--importance", 0.9, "--tag", "data")
    work.run("forget", "standup")
    assert repo.json("merge", "work")["conflicts"] == []
    [db] = repo.json("list")["memories"]
    assert (db["text"], db["importance"], db["tags"]) == ("Production runs MariaDB", 0.9, ["data", "ops"])


def test_a_conflict_changes_nothing_and_lists_both_sides(repo, clashing):
    found = {each["ours"]["text"]: each for each in conflicts(repo, "merge", "work")}
    assert found["Production runs MariaDB"]["theirs"]["text"] == "Production runs PostgreSQL"
    assert found["Standup is at 09:30"]["theirs"] is None
    shown = repo.attempt("merge", "work").out
    assert "MariaDB" in shown and "PostgreSQL" in shown and "(removed)" in shown
    assert repo.texts() == ["Production runs MariaDB", "Standup is at 09:30"]


@pytest.mark.parametrize(
    ("flags", "texts"),
    [
        ("--ours", ["Production runs MariaDB", "Standup is at 09:30"]),
        ("--theirs", ["Production runs PostgreSQL"]),
        ("--resolve db=theirs --resolve standup=ours", ["Production runs PostgreSQL", "Standup is at 09:30"]),
        ("--theirs --resolve db=ours", ["Production runs MariaDB"]),
    ],
)
def test_conflicts_are_settled_wholesale_or_one_by_one(repo, clashing, flags, texts):
    repo.run("merge", "work", *flags.split())
    assert repo.texts() == ["No conflict here", *texts]
    assert repo.json("show", "db")["importance"] == 0.9
    assert "Nothing changed" in repo.run("merge", "work").out


def test_settling_some_lists_the_rest_and_a_slip_is_refused(repo, clashing):
    assert len(conflicts(repo, "merge", "work", "--resolve", "db=ours")) == 1
    repo.fails(3, "merge", "work", "--ours", "--resolve", "typo=theirs")
    repo.fails(2, "merge", "work", "--resolve", "db=mine")
    repo.fails(2, "merge", "work", "--ours", "--theirs")


def test_the_same_text_added_on_both_sides_becomes_one_memory(repo, work):
    ours = repo.remember("Deploys freeze on Fridays")
    theirs = work.remember("Deploys freeze on Fridays", "--tag", "ops")
    derived = work.remember("Ship by Thursday", "--derived-from", theirs)
    repo.run("merge", "work")
    assert repo.texts() == ["Deploys freeze on Fridays", *BOTH[:1], "Ship by Thursday", *BOTH[1:]]
    assert repo.json("show", derived)["derived_from"] == [ours]

    work.run("edit", theirs, "Deploys freeze on Thursdays")
    repo.run("merge", "work")
    assert repo.json("show", ours)["text"] == "Deploys freeze on Thursdays"
    work.run("merge", "main")
    assert work.texts() == repo.texts() and len(repo.texts()) == 4


def test_edges_and_pages_merge_field_by_field(repo, write_page):
    repo.run("graph", "edge", "Billing", "MySQL")
    write_page("Step one")
    repo.run("fork", "work")
    repo.run("graph", "edge", "Billing", "MySQL", "--weight", 0.9)
    repo.run("graph", "edge", "Billing", "MySQL", "--evidence", "db", "--head", "work")
    write_page("Step one", title="Playbook")
    write_page("Step two", head="work")
    merged = repo.json("merge", "work")
    edge, page = (merged[part]["changed"][0]["after"] for part in ("edges", "pages"))
    assert (edge["weight"], edge["evidence"]) == (0.9, repo.json("show", "db")["id"])
    assert (page["title"], page["text"]) == ("Playbook", "Step two")

    write_page("Ours")
    write_page("Theirs", head="work")
    assert conflicts(repo, "merge", "work")[0]["fields"] == ["text"]
    settled = repo.json("merge", "work", "--resolve", "runbook=theirs")
    assert settled["pages"]["changed"][0]["after"]["text"] == "Theirs"


def test_a_repeated_merge_does_not_bring_back_what_was_forgotten_since(repo, work):
    first = work.remember("First")
    repo.run("merge", "work")
    repo.run("forget", first)
    work.remember("Second")
    repo.run("merge", "work")
    assert repo.texts() == sorted([*BOTH, "Second"])


def test_criss_cross_merges_use_both_bases(repo, work):
    repo.run("edit", "db", "db 1")
    work.run("edit", "standup", "standup 1")
    repo.run("merge", "work")
    work.run("merge", "main@v3")
    # With either base alone, one of these two would look like a conflict.
    work.run("edit", "db", "db 2")
    repo.run("edit", "standup", "standup 2")
    repo.run("merge", "work")
    assert repo.texts() == ["db 2", "standup 2"]


def test_a_conflict_settled_both_ways_is_still_a_conflict(repo, work):
    repo.run("edit", "db", "ours")
    work.run("edit", "db", "theirs")
    repo.run("merge", "work", "--ours")
    work.run("merge", "main@v3", "--ours")
    assert len(conflicts(repo, "merge", "work")) == 1


@pytest.mark.parametrize("take_back", ["undo 5", "rollback", "rollback v2", "revert v3"])
def test_a_merge_that_was_taken_back_can_be_made_again(repo, work, take_back):
    work.remember("From the fork")
    repo.run("merge", "work")
    repo.run(*take_back.split())
    assert repo.texts() == BOTH
    work.remember("And more")
    repo.run("merge", "work")
    assert repo.texts() == ["And more", "From the fork", *BOTH]


def test_an_undone_merge_does_not_delete_the_forks_work_when_merged_back(repo, work):
    work.remember("From the fork")
    repo.run("merge", "work")
    repo.run("undo")
    repo.remember("From main")
    work.run("merge", "main")
    assert work.texts() == ["From main", "From the fork", *BOTH]


def test_a_merge_that_was_undone_and_redone_counts_again(repo, work):
    added = work.remember("From the fork")
    repo.run("merge", "work")
    repo.run("undo")
    repo.run("undo", 6)
    repo.run("forget", added)
    repo.run("merge", "work")
    assert repo.texts() == BOTH


def test_heads_with_no_common_past_merge(repo):
    repo.run("head", "new", "other")
    repo.remember("Something else", "--head", "other")
    repo.remember("Production runs MySQL", "--external-id", "db", "--head", "other")
    repo.run("merge", "other")
    assert repo.texts() == sorted([*BOTH, "Something else"])


def test_dry_run_and_expect(repo, work):
    work.remember("From the fork")
    assert len(repo.json("merge", "work", "--dry-run")["added"]) == 1
    repo.fails(4, "merge", "work", "--expect", "v1")
    assert repo.texts() == BOTH


def test_cherry_pick_takes_one_version_and_a_later_merge_the_rest(repo, work):
    work.remember("First")
    work.remember("Second")
    repo.run("cherry-pick", "work@v4")
    assert repo.texts() == sorted([*BOTH, "Second"])
    assert repo.json("cherry-pick", "work@v4")["version"] == "main@v3"
    repo.run("merge", "work")
    assert repo.texts() == sorted([*BOTH, "First", "Second"])


def test_require_tests_the_merged_result(memctl, repo, work):
    tests = "- query: which database do we use in production?\n  finds: PostgreSQL\n  avoids: Oracle\n"
    (memctl.cwd / "tests.yaml").write_text(tests, encoding="utf-8")
    work.run("edit", "db", "Production runs PostgreSQL")
    stale = repo.remember("The production database is Oracle")
    memctl.run("test", "tests.yaml", "--at", "work")

    assert "required tests" in memctl.fails(1, "merge", "work", "--require", "tests.yaml")
    assert repo.json("show", "db")["text"] == "Production runs MySQL"
    repo.run("forget", stale)
    repo.fails(6, "merge", "work", "--require", "tests.yaml")
    assert memctl.json("merge", "work", "--require", "tests.yaml")["tests"]["passed"] == 1
    assert repo.json("show", "db")["text"] == "Production runs PostgreSQL"


def test_a_conflict_at_the_end_of_a_long_text_is_shown(repo, work):
    repo.run("edit", "db", "Some context. " * 50 + "Use MariaDB")
    work.run("edit", "db", "Some context. " * 50 + "Use SQLite")
    assert "Use [-MariaDB-]{+SQLite+}" in repo.attempt("merge", "work").out


@pytest.mark.parametrize(("flag", "current"), [("--ours", BOTH[:1]), ("--theirs", BOTH[1:])])
def test_memories_that_would_supersede_each_other_are_a_conflict(repo, work, flag, current):
    repo.run("edit", "db", "--supersedes", "standup")
    work.run("edit", "standup", "--supersedes", "db")
    assert [each["fields"] for each in conflicts(repo, "merge", "work")] == [["supersedes"]]
    repo.run("merge", "work", flag)
    assert repo.texts() == current


@pytest.mark.parametrize(("flag", "holder"), [("--ours", BOTH[0]), ("--theirs", BOTH[1])])
def test_two_memories_that_would_share_an_external_id_are_a_conflict(repo, work, flag, holder):
    repo.run("edit", "db", "--external-id", "key")
    work.run("edit", "standup", "--external-id", "key")
    assert [each["fields"] for each in conflicts(repo, "merge", "work")] == [["external_id"]]
    repo.run("merge", "work", flag)
    assert repo.json("show", "key")["text"] == holder and repo.texts() == BOTH
