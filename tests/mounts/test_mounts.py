import shutil
import time

import pytest

from memctl.storage.transaction import Lane


def seen(memctl, *flags):
    return sorted(hit["head"] for hit in memctl.json("recall", "fruit", "-k", 20, *flags)["hits"])


def states(memctl, *flags):
    return {each["version"]: each["state"] for each in memctl.json("mount", *flags)["mounts"]}


def test_with_no_list_the_current_head_is_read(abc):
    assert seen(abc) == ["main"]
    abc.run("switch", "a")
    assert seen(abc) == ["a"]
    assert abc.json("remember", "Another")["version"] == "a@v2"


def test_one_session_gets_exactly_what_it_mounted_each_time(abc):
    steps = [
        (["unmount", "--all"], []),
        (["mount", "a"], ["a"]),
        (["mount", "b", "c"], ["a", "b", "c"]),
        (["unmount", "a"], ["b", "c"]),
        (["unmount", "b", "c"], []),
        (["unmount", "--reset"], ["main"]),
    ]
    for command, expected in steps:
        abc.run(*command, "--session", "s")
        assert seen(abc, "--session", "s") == expected
        assert seen(abc) == ["main"]


def test_two_sessions_recalling_in_turn_never_see_each_others_heads(abc):
    from memctl import Filter

    abc.run("mount", "a", "c", "--session", "one")
    abc.run("mount", "b", "c", "--scope", "session", "--session", "two")
    with abc.open() as store:
        for session, expected in [("one", {"a", "c"}), ("two", {"b", "c"})] * 3:
            assert {hit.head for hit in store.recall("fruit", where=Filter(session=session))} == expected
    assert seen(abc.using(MEMCTL_SESSION="two")) == ["b", "c"]


def test_session_comes_before_project_and_project_before_user(abc, tmp_path):
    elsewhere = abc.using(cwd=tmp_path / "elsewhere")
    abc.run("mount", "a", "--scope", "user")
    abc.run("mount", "b", "--scope", "project")
    abc.run("mount", "c", "--session", "s")
    assert (seen(elsewhere), seen(abc), seen(abc, "--session", "s")) == (["a"], ["b"], ["c"])
    assert seen(abc, "--session", "another") == ["b"]
    assert seen(abc, "--session", "s", "--head", "main") == ["main"]
    assert "take precedence" in abc.run("mount", "c", "--scope", "user").err


def test_unmounting_for_a_session_starts_from_what_it_reads(abc):
    abc.run("mount", "a", "b")
    abc.run("unmount", "A", "--session", "s")
    assert (seen(abc, "--session", "s"), seen(abc)) == (["b"], ["a", "b"])


def test_an_empty_list_says_why_nothing_is_found(abc):
    abc.run("unmount", "--all")
    assert "No head is mounted" in abc.run("recall", "fruit").err
    assert abc.texts() == []


@pytest.mark.parametrize("ref", ["a@v1", "a~0", "first"])
def test_a_pinned_mount_stays_through_writes_and_rollbacks(abc, ref):
    abc.run("tag", "first", "a")
    abc.run("mount", ref)
    assert "pinned to a@v1" in abc.run("remember", "The fruit is apricot", "--head", "a").err
    abc.run("rollback", "a@v0", "--head", "a")
    assert abc.recalled("fruit") == ["The fruit is apple"]
    abc.run("mount", "a")
    assert abc.recalled("fruit") == []


def test_a_mount_is_verified_by_a_recall_and_by_nothing_else(abc):
    abc.run("mount", "a", "b@v1")
    abc.run("list")
    abc.run("recall", "fruit", "--head", "a")
    abc.run("recall", "fruit", "--at", "a")
    abc.using(MEMCTL_READ_ONLY="1").run("recall", "fruit")
    assert states(abc) == {"a@v1": "pending", "b@v1": "pending"}
    abc.run("recall", "fruit")
    abc.run("mount", "c")
    assert states(abc) == {"a@v1": "verified", "b@v1": "verified", "c@v1": "pending"}
    for head in "ab":
        abc.remember("More", "--head", head)
    assert states(abc) == {"a@v2": "stale", "b@v1": "verified", "c@v1": "pending"}
    abc.run("recall", "fruit")
    assert {each["state"] for each in abc.json("status")["mounts"]} == {"verified"}
    abc.run("mount", "b")
    assert states(abc)["b@v2"] == "pending"


def test_verifying_does_not_wait_for_a_writer(abc):
    abc.run("mount", "a")
    with abc.open() as store, store._access.writing(lane=Lane.ALONE):
        started = time.monotonic()
        assert seen(abc) == ["a"]
        assert time.monotonic() - started < 20
    assert states(abc) == {"a@v1": "pending"}


def test_a_write_to_a_head_that_is_not_mounted_says_what_to_type(abc):
    assert "memctl mount main a" in abc.run("remember", "One", "--head", "a").err
    assert abc.run("remember", "Two").err == ""
    abc.run("mount", "a")
    assert "memctl mount main --scope user" in abc.run("remember", "Three").err
    assert abc.run("remember", "Four", "--head", "a").err == ""
    abc.run("mount", "b", "--session", "s")
    assert "mount a --session s" in abc.run("remember", "Five", "--head", "a", "--session", "s").err
    assert "not mounted" in abc.run("switch", "c").err


def test_renaming_keeps_mounts_and_the_current_head(abc):
    abc.run("head", "rename", "main", "trunk")
    assert seen(abc) == ["trunk"]
    abc.run("mount", "a")
    abc.run("switch", "a")
    abc.run("head", "rename", "a", "产品")
    assert seen(abc) == ["产品"]
    assert abc.json("remember", "More")["version"] == "产品@v2"


def test_a_deleted_head_is_stale_and_a_new_one_of_its_name_is_not_mounted(abc):
    abc.run("mount", "a", "b")
    abc.run("head", "delete", "a")
    abc.run("head", "new", "a")
    abc.remember("The fruit is avocado", "--head", "a")
    assert seen(abc) == ["b"]
    assert states(abc) == {"a@v1": "stale", "b@v1": "verified"}
    assert [each["head"] for each in abc.json("unmount", "a")["mounts"]] == ["b"]


def test_writes_do_not_go_elsewhere_once_the_current_head_is_deleted(abc, tmp_path):
    abc.run("init", "secret")
    abc.using(cwd=tmp_path / "elsewhere").run("head", "delete", "secret")
    assert "memctl switch" in abc.fails(3, "remember", "Private")
    assert seen(abc) == ["main"]
    abc.run("switch", "a")
    assert abc.json("remember", "Private")["version"] == "a@v2"


def test_undo_takes_back_mounts_switches_and_init(abc):
    abc.run("mount", "a", "b@v1")
    abc.run("unmount", "--all")
    abc.run("switch", "c")
    abc.run("init")
    assert "mounts of user: a, b@v1" in abc.run("op", "log").out
    for head, heads in [("c", []), ("main", []), ("main", ["a", "b"]), ("main", ["main"])]:
        abc.run("undo")
        assert (abc.json("mount")["head"], seen(abc)) == (head, heads)
    abc.run("fsck")


def test_of_two_revisions_the_current_heads_is_shown_and_else_the_first_mounted(memctl):
    memctl.remember("Standup is at 09:00", "--external-id", "standup")
    for name, time_of_day in (("x", "10:00"), ("y", "11:00")):
        memctl.run("fork", name)
        memctl.run("edit", "standup", f"Standup is at {time_of_day}", "--head", name)
    memctl.run("mount", "y", "x")
    assert memctl.recalled("standup") == memctl.texts() == ["Standup is at 11:00"]
    assert memctl.recalled("10:00", "--mode", "keyword") in ([], ["Standup is at 11:00"])
    memctl.run("switch", "x")
    [hit] = memctl.json("recall", "standup")["hits"]
    assert (hit["head"], memctl.json("show", "standup")["text"]) == ("x", "Standup is at 10:00")


def test_large_heads_that_differ_show_each_memory_once(offline):
    offline.load({"text": f"Note {n}", "external_id": str(n)} for n in range(600))
    offline.run("fork", "x")
    offline.run("mount", "x", "main")
    with offline.open() as store:
        for first in (0, 250):
            edits = ({"text": f"Edit {n}", "external_id": str(n)} for n in range(first, first + 250))
            offline.load(edits, "--head", "x")
            assert sorted(each.text for each in store.memories.list()) == offline.texts("--head", "main")


@pytest.mark.sqlite_only
def test_choices_belong_to_the_person_and_not_to_the_store(abc, other):
    abc.run("switch", "a")
    abc.run("mount", "b")
    shutil.copytree(abc.home, other.home, ignore=shutil.ignore_patterns("owner"))
    same_path = other.using(cwd=abc.cwd)
    assert (same_path.json("mount")["head"], seen(same_path)) == ("main", ["main"])


@pytest.mark.parametrize(
    ("code", "command"),
    [
        (3, ["mount", "main", "nowhere"]),
        (3, ["mount", "main@v9"]),
        (3, ["switch", "nowhere"]),
        (3, ["unmount", "nowhere"]),
        (3, ["init", "nowhere", "--existing"]),
        (2, ["mount", "main", "--scope", "session"]),
        (2, ["mount", "main", "--session", ""]),
        (2, ["mount", "main", "--scope", "user", "--session", "s"]),
        (2, ["unmount"]),
        (2, ["unmount", "main", "--all"]),
        (5, ["init", "a@b"]),
        (5, ["switch", "\udcff"]),
        (5, ["mount", "main", "--session", "\udcff"]),
    ],
)
def test_bad_input_changes_nothing(memctl, code, command):
    memctl.fails(code, *command)
    assert not memctl.home.exists()
    memctl.run("mount", "main")
    before = memctl.json("mount")
    memctl.fails(code, *command)
    assert memctl.json("mount") == before


def test_read_only_mode_refuses_every_choice(abc):
    for command in (["mount", "a"], ["unmount", "--all"], ["switch", "a"], ["init"]):
        abc.using(MEMCTL_READ_ONLY="1").fails(6, *command)


def test_a_head_is_mounted_at_one_version(abc):
    abc.fails(2, "mount", "a", "a@v0")
