"""list, show, edit, forget and pin."""

import re
import shlex

import pytest


@pytest.fixture
def notes(memctl):
    memctl.load(
        [
            {"id": "tea1", "text": "Likes Tea", "tags": ["Food"], "user": "u", "created_at": "2026-01-01"},
            {"id": "db01", "text": "Uses MySQL", "tags": ["db", "ops"], "created_at": "2026-02-01"},
            {"id": "db02", "text": "Uses Postgres", "tags": ["db"], "supersedes": ["db01"]}
            | {"created_at": "2026-03-01"},
            {
                "id": "run1",
                "text": "Run make",
                "kind": "procedural",
                "session": "s",
                "created_at": "2026-04-01",
            },
        ]
    )
    return memctl


def ids(memctl, *flags):
    return [memory["id"] for memory in memctl.json("list", *flags)["memories"]]


def tags(memctl):
    return {memory["id"]: memory["tags"] for memory in memctl.json("list", "--all")["memories"]}


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ("", "run1 db02 tea1"),
        ("--all", "run1 db02 db01 tea1"),
        ("--limit 2", "run1 db02"),
        ("--limit 0", ""),
        ("--tag food", "tea1"),
        ("--tag db --tag ops --all", "db01"),
        ("--tag ops", ""),
        ("--kind Procedural", "run1"),
        ("--user u", "tea1"),
        ("--session s", "run1"),
        ("--grep TEA --limit 1", "tea1"),
        ("--grep %", ""),
        ("--since 2026-03-01 --until 2026-03-01", "db02"),
        ("--as-of 2026-02-15", "db01 tea1"),
        ("--at v0", ""),
    ],
)
def test_list_gives_what_the_filters_pick_newest_first(notes, flags, expected):
    assert ids(notes, *flags.split()) == expected.split()


def test_filters_that_are_not_text_are_refused(notes):
    for flag in ("--tag", "--kind", "--user", "--agent", "--session"):
        notes.fails(5, "list", flag, "\udcff")
        notes.fails(5, "recall", "tea", flag, "\udcff")


@pytest.mark.sqlite_only
def test_reading_creates_no_store(memctl):
    assert ids(memctl) == ids(memctl, "--forgotten") == []
    for command in (["show"], ["forget"], ["blame"], ["pin"]):
        memctl.fails(3, *command, "abcd")
    assert not memctl.home.exists()


def test_edit_keeps_the_id_and_an_empty_value_clears_a_field(notes):
    before = notes.json("show", "tea1")
    notes.run("edit", "tea1", "Likes coffee", "--user", "", "--tag", "")
    assert notes.json("show", "tea1") == before | {"text": "Likes coffee", "user": None, "tags": []}
    assert notes.recalled("espresso", "-k", 1) == ["Likes coffee"]
    assert notes.json("edit", "tea1", "Likes coffee")["status"] == "unchanged"
    notes.run("edit", "db02", "--supersedes", "")
    assert "db01" in ids(notes)
    notes.run("edit", "run1", "--kind", "")
    assert notes.json("show", "run1")["kind"] == "fact"


def test_edit_does_not_make_two_memories_the_same(notes):
    assert "db02" in notes.fails(4, "edit", "db01", "Uses Postgres")
    notes.run("edit", "db01", "--external-id", "database")
    assert "db01" in notes.fails(4, "edit", "db02", "--external-id", "database")


def test_superseding_in_a_circle_leaves_the_last_word_current(notes):
    newest = notes.remember("Uses SQLite", "--supersedes", "db02", "--tag", "db")
    notes.run("edit", "db01", "--supersedes", newest)
    assert ids(notes, "--tag", "db") == ["db01"]


def test_retagging_by_filter_is_one_version(notes):
    before = tags(notes)
    command = ["edit", "--tag", "DB", "--remove-tag", "DB", "--add-tag", "database"]
    assert len(notes.json(*command, "--dry-run")["changed"]) == 2
    assert tags(notes) == before
    assert notes.json(*command)["version"] == "main@v2"
    assert tags(notes) == before | {"db01": ["database", "ops"], "db02": ["database"]}
    assert notes.json("edit", "--grep", "tea", "--add-tag", "food")["version"] == "main@v2"
    notes.run("edit", "tea1", "--add-tag", "drink")
    assert tags(notes)["tea1"] == ["Food", "drink"]


@pytest.mark.parametrize(
    "flags",
    [
        [],
        ["tea1"],
        ["--add-tag", "x"],
        ["--tag", "db"],
        ["--tag", "db", "--add-tag", "x", "--importance", 1],
        ["--user", "", "--tag", "db", "--add-tag", "x"],
        ["tea1", "--grep", "tea", "--add-tag", "x"],
    ],
)
def test_an_unclear_edit_is_refused(notes, flags):
    notes.fails(2, "edit", *flags)


def test_forget_takes_all_the_ids_or_none(notes):
    notes.fails(3, "forget", "tea1", "absent")
    assert notes.json("forget", "tea1", "run1", "tea1")["version"] == "main@v2"
    assert ids(notes) == ["db02"]
    assert "Likes Tea" not in notes.recalled("tea")


def test_forget_by_filter_shows_a_preview_and_asks(notes):
    assert "Uses MySQL" in notes.fails(2, "forget", "--tag", "db")
    assert notes.attempt("forget", "--tag", "db", stdin="n\n", interactive=True).code == 2
    assert len(notes.json("forget", "--all", "--dry-run")["removed"]) == 4
    assert len(ids(notes, "--all")) == 4
    notes.run("forget", "--tag", "db", stdin="y\n", interactive=True)
    assert ids(notes, "--all") == ["run1", "tea1"]
    notes.run("forget", "--all", "--yes")
    assert ids(notes, "--all") == []


def test_an_empty_filter_never_widens_a_forget(notes):
    for flag in ("--user", "--session", "--kind", "--tag", "--query"):
        notes.attempt("forget", "--all", flag, "", "--yes")
        assert len(ids(notes, "--all")) == 4, flag
    notes.fails(2, "forget")
    notes.fails(2, "forget", "tea1", "--all")


def test_forget_by_query_takes_only_clear_answers(memctl):
    memctl.load(["My home address is 12 Elm Street", "Deploys freeze on Fridays", "My cat is called Miso"])
    assert memctl.json("forget", "--query", "volcanoes of Iceland", "--yes")["removed"] == []
    memctl.run("forget", "--query", "home address", "--yes")
    assert memctl.texts() == ["Deploys freeze on Fridays", "My cat is called Miso"]


def test_forgetting_a_correction_says_that_the_old_memory_is_back(notes):
    assert "current again: db01" in notes.run("forget", "db02").err


def test_forgotten_memories_are_listed_as_they_last_were(notes):
    notes.run("edit", "tea1", "Likes coffee")
    notes.run("rollback")
    notes.run("edit", "db02", "Uses Postgres 16")
    notes.run("forget", "tea1", "run1")
    assert notes.texts("--forgotten") == ["Likes Tea", "Run make"]
    assert ids(notes, "--forgotten", "--tag", "food") == ["tea1"]
    assert ids(notes, "--forgotten", "--at", "v4") == []
    [advice] = re.findall("`memctl (.*)`", notes.fails(3, "show", "tea1"))
    notes.run(*shlex.split(advice))
    assert ids(notes, "--forgotten") == ["run1"]


def test_pin_and_unpin(notes):
    assert notes.json("pin", "tea1", "run1")["version"] == notes.json("pin", "tea1")["version"] == "main@v2"
    notes.run("unpin", "run1")
    assert [notes.json("show", each)["pinned"] for each in ("tea1", "run1")] == [True, False]


@pytest.mark.parametrize("command", [["edit", "tea1", "Likes coffee"], ["pin", "tea1"], ["forget", "tea1"]])
def test_a_change_to_another_mounted_heads_memory_says_what_to_type(notes, command):
    notes.run("init")
    assert notes.json("show", "tea1")["text"] == "Likes Tea"
    assert "`--head main`" in notes.fails(3, *command)
    assert notes.json(*command, "--head", "main")["version"] == "main@v2"


def test_forgetting_what_another_mounted_head_holds_too_says_so(notes):
    notes.run("fork", "trial")
    notes.run("mount", "main", "trial")
    assert "`--head trial`" in notes.run("forget", "tea1").err


def test_what_was_just_written_can_be_shown_though_its_head_is_not_mounted(notes):
    notes.run("unmount", "--all")
    assert notes.json("show", notes.remember("Fresh"))["text"] == "Fresh"
