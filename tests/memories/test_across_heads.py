"""copy, move and blame."""

import pytest


@pytest.fixture
def two(memctl):
    memctl.remember("Standup is at 09:00", "--external-id", "standup", "--source", "wiki")
    memctl.run("head", "new", "work")
    return memctl


def test_a_copy_keeps_its_id_and_is_recalled_once(two):
    assert two.json("copy", "standup", "work")["version"] == "work@v1"
    assert two.json("copy", "standup", "--to", "work")["version"] == "work@v1"
    assert two.json("show", "standup", "--head", "work") == two.json("show", "standup")
    two.run("mount", "main", "work")
    assert two.recalled("standup") == ["Standup is at 09:00"]


def test_copy_takes_from_a_mounted_head(two):
    two.run("init", "shop")
    assert two.json("copy", "standup", "shop")["version"] == "shop@v1"


def test_a_move_is_one_operation(two):
    two.run("move", "standup", "work", "--dry-run")
    moved = two.json("move", "standup", "work")
    assert (moved["version"], moved["source"]) == ("work@v1", "main@v2")
    assert (two.texts(), two.texts("--head", "work")) == ([], ["Standup is at 09:00"])
    two.run("undo")
    assert (two.texts(), two.texts("--head", "work")) == (["Standup is at 09:00"], [])
    two.run("fsck")


def test_a_copy_updates_an_older_one_but_never_overwrites_an_edit(two):
    two.run("copy", "standup", "work")
    two.run("edit", "standup", "Standup is at 10:00")
    two.run("copy", "standup", "work")
    two.run("edit", "standup", "Standup is at 11:00", "--head", "work")
    two.fails(4, "move", "standup", "work")
    assert two.texts() == ["Standup is at 10:00"]
    two.run("copy", "standup", "work", "--force")
    assert two.texts("--head", "work") == ["Standup is at 10:00"]


def test_a_copy_does_not_double_a_memory_that_was_written_in_both(two):
    two.remember("Likes tea", "--head", "work", "--tag", "a")
    two.run("move", two.remember("Likes tea", "--tag", "b"), "work")
    assert [each["tags"] for each in two.json("list", "--head", "work")["memories"]] == [["a", "b"]]
    two.remember("Standup is at noon", "--external-id", "standup", "--head", "work")
    two.fails(4, "copy", "standup", "work")
    two.run("copy", "standup", "work", "--force")
    assert two.texts("--head", "work") == ["Likes tea", "Standup is at 09:00"]


@pytest.mark.parametrize("verb", ["copy", "move"])
def test_a_bad_transfer_changes_nothing(two, verb):
    before = two.json("head", "list")
    two.fails(2, verb, "standup")
    two.fails(2, verb, "standup", "main")
    two.fails(3, verb, "standup", "nowhere")
    two.fails(3, verb, "standup", "absent", "work")
    two.fails(4, verb, "standup", "work", "--expect", "v9")
    assert two.json("head", "list") == before


def test_blame_gives_each_revisions_author_and_source(two):
    two.remember("Unrelated")
    two.using(MEMCTL_AUTHOR="bot").run("edit", "standup", "Standup is at 10:30", "--source", "chat")
    two.run("forget", "standup")
    versions = two.json("blame", "standup")["versions"]
    assert [(each["version"], each["change"], each["source"]) for each in versions] == [
        ("main@v4", "removed", None),
        ("main@v3", "changed", "chat"),
        ("main@v1", "added", "wiki"),
    ]
    assert (versions[1]["author"], versions[1]["memory"]["text"]) == ("bot", "Standup is at 10:30")
    assert len(two.json("blame", "standup", "--at", "v2")["versions"]) == 1


def test_blame_follows_a_merge_to_whoever_wrote_the_revision(two):
    two.run("fork", "trial")
    two.using(MEMCTL_AUTHOR="bot").run("edit", "standup", "Standup is at 10:30", "--head", "trial")
    two.remember("Unrelated")
    two.run("merge", "trial")
    merged, added = two.json("blame", "standup")["versions"]
    assert (merged["origin"]["version"], merged["origin"]["author"]) == ("trial@v2", "bot")
    assert added["origin"] is None
    assert "first written in trial@v2 by bot" in two.run("blame", "standup").out
