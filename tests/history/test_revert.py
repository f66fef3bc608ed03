import json

import pytest

STANDUP = "Standup is at 09:00"


def cascade(memctl, ref, *flags):
    return memctl.json("revert", ref, "--cascade", "--yes", *flags)


def test_revert_takes_one_version_out_and_keeps_later_ones(repo):
    repo.run("edit", "db", "Production runs Oracle")
    repo.run("edit", "db", "--tag", "ops")
    repo.remember("Later")
    assert repo.json("revert", "v3")["version"] == "main@v6"
    assert repo.texts() == ["Later", "Production runs MySQL", STANDUP]
    assert repo.json("show", "db")["tags"] == ["ops"]
    assert repo.json("revert", "v3")["version"] == "main@v6"


def test_reverting_what_was_changed_again_is_a_conflict(repo):
    repo.run("edit", "db", "Production runs Oracle")
    repo.run("edit", "db", "Production runs Oracle 23")
    repo.fails(4, "revert", "v3")
    repo.run("revert", "v3", "--theirs")
    assert repo.json("show", "db")["text"] == "Production runs MySQL"


def test_reverting_a_forget_does_not_double_what_was_said_again(repo):
    repo.run("forget", "db")
    repo.remember("Production runs MySQL", "--external-id", "db")
    repo.run("revert", "v3")
    assert repo.texts() == ["Production runs MySQL", STANDUP]


def test_a_version_of_another_head_or_the_empty_start_is_refused(repo, work):
    work.remember("Only there")
    assert "--head work" in repo.fails(3, "revert", "work@v3")
    repo.fails(3, "revert", "work@v3", "--cascade", "--yes")
    repo.fails(3, "revert", "v0")


def test_cascade_follows_every_kind_of_link_across_heads(repo, write_page):
    backups = repo.remember("Back up with mysqldump", "--derived-from", "db")
    repo.remember("The dump runs at night", "--derived-from", backups)
    repo.remember("Production runs MySQL 9", "--supersedes", "db")
    repo.run("graph", "edge", "Billing", "MySQL", "--evidence", "db")
    repo.run("graph", "edge", "Billing", "Finance")
    write_page("Use mysqldump", sources=[backups])
    repo.run("fork", "work")
    repo.run("head", "new", "notes")
    repo.remember("Hire a MySQL admin", "--derived-from", backups, "--head", "notes")
    repo.remember("Lunch is at noon", "--head", "notes")

    result = cascade(repo, "v1")
    assert repo.texts("--all") == repo.texts("--all", "--head", "work") == [STANDUP]
    assert repo.texts("--head", "notes") == ["Lunch is at noon"]
    assert [edge["dst"] for edge in result["edges"]["removed"]] == ["MySQL"]
    assert len(result["pages"]["removed"]) == 1
    assert repo.json("fsck")["ok"]

    repo.run("undo")
    assert repo.run("diff", "work@v8", "work").out == repo.run("diff", "v8").out == ""
    assert len(repo.texts("--head", "notes")) == 2


def test_what_a_false_memory_superseded_is_current_again(repo):
    repo.remember("Production runs Oracle", "--supersedes", "db")
    cascade(repo, "v3")
    assert repo.texts() == ["Production runs MySQL", STANDUP]


def test_what_was_built_before_a_false_edit_stays(repo):
    repo.remember("Built on the truth", "--derived-from", "db")
    repo.run("edit", "db", "Production runs Oracle")
    repo.remember("Built on the error", "--derived-from", "db")
    cascade(repo, "v4")
    assert repo.texts() == ["Built on the truth", "Production runs MySQL", STANDUP]


def test_a_page_goes_back_to_its_last_sound_revision(repo, write_page):
    standup = repo.json("show", "standup")["id"]
    write_page("Sound", sources=[standup])
    false = repo.remember("False")
    write_page("Sound and false", sources=[standup, false])
    assert cascade(repo, "v4")["pages"]["changed"][0]["after"]["text"] == "Sound"


def test_a_forgotten_link_does_not_break_the_chain(repo):
    middle = repo.remember("Middle", "--derived-from", "db")
    repo.remember("End", "--derived-from", middle)
    repo.run("forget", middle)
    cascade(repo, "v1")
    assert repo.texts() == [STANDUP]


def test_memories_that_rest_on_each_other_end_the_cascade(repo):
    one = repo.remember("One", "--derived-from", "db")
    other = repo.remember("Other", "--derived-from", one)
    repo.run("edit", one, "--derived-from", "db", "--derived-from", other)
    cascade(repo, "v1")
    assert repo.texts() == [STANDUP]


def test_cascade_reaches_a_copy(repo):
    repo.run("head", "new", "notes")
    repo.run("copy", "db", "--to", "notes")
    cascade(repo, "v1")
    assert repo.texts("--head", "notes") == []


def test_cascading_a_merge_leaves_the_head_it_came_from(repo, work):
    merged = work.remember("From the fork")
    repo.run("merge", "work")
    repo.remember("Built on it", "--derived-from", merged)
    cascade(repo, "v3")
    assert repo.texts() == ["Production runs MySQL", STANDUP]
    assert "From the fork" in work.texts()


def test_with_no_terminal_the_plan_is_shown_and_its_hash_approves_it(repo):
    repo.remember("Back up with mysqldump", "--derived-from", "db")
    asked = repo.attempt("revert", "v1", "--cascade", "--json")
    plan = json.loads(asked.out)
    assert asked.code == 2 and plan["plan"] in asked.err and len(plan["removed"]) == 2
    assert len(repo.texts()) == 3
    repo.fails(4, "revert", "v2", "--cascade", "--approve", plan["plan"])
    repo.run("revert", "v1", "--cascade", "--approve", plan["plan"])
    assert repo.texts() == [STANDUP]


@pytest.mark.parametrize("head", ["main", "work"])
def test_an_approval_fails_once_the_store_has_moved(repo, work, head):
    plan = repo.json("revert", "v1", "--cascade", "--dry-run")["plan"]
    repo.remember("Unrelated", "--head", head)
    assert "moved" in repo.fails(4, "revert", "v1", "--cascade", "--approve", plan, "--yes")
    assert "Production runs MySQL" in repo.texts()


@pytest.mark.parametrize(("answer", "left"), [("y\n", 1), ("\n", 2)])
def test_on_a_terminal_it_shows_the_plan_and_asks(repo, answer, left):
    asked = repo.attempt("revert", "v1", "--cascade", stdin=answer, interactive=True)
    assert "Production runs MySQL" in asked.err
    assert len(repo.texts()) == left


def test_rollback_steps_back_further_each_time(repo):
    assert "- " in repo.run("rollback").out
    repo.run("rollback")
    assert repo.texts() == []
    repo.fails(3, "rollback")
    assert repo.json("rollback", "v2")["version"] == "main@v5"


def test_rollback_only_brings_one_memory_back(repo):
    repo.run("edit", "db", "Production runs Oracle")
    repo.run("forget", "db", "standup")
    repo.remember("Later")
    repo.run("rollback", "v1", "--only", "db")
    assert repo.texts() == ["Later", "Production runs MySQL"]
    repo.run("rollback", "--only", "standup")
    assert repo.texts() == ["Later", "Production runs MySQL", STANDUP]
    repo.fails(3, "rollback", "v1", "--only", "nope")


def test_rollback_only_does_not_double_a_memory_that_was_written_again(repo):
    repo.run("forget", "db")
    repo.remember("Production runs Oracle", "--external-id", "db")
    assert "written again" in repo.fails(4, "rollback", "v1", "--only", "db")


def test_a_conflict_in_one_head_of_a_cascade_is_settled_by_name(repo):
    repo.run("edit", "db", "Production runs Oracle")
    repo.run("fork", "work")
    repo.run("edit", "db", "Production runs Oracle 23", "--head", "work")
    assert "work@v4" in repo.fails(4, "revert", "v3", "--cascade", "--yes")
    repo.fails(3, "revert", "v3", "--cascade", "--yes", "--ours", "--resolve", "typo=theirs")
    cascade(repo, "v3", "--resolve", "db=theirs")
    assert repo.texts() == repo.texts("--head", "work") == ["Production runs MySQL", STANDUP]
