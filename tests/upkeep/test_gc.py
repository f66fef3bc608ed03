import pytest

from tests.upkeep.tampering import decrypted

NOW = ("gc", "--older-than", "0s", "--grace", "0s", "--yes")


@pytest.fixture
def days_ago(move_clock):
    return lambda days: move_clock(days=-days)


@pytest.fixture
def standup(memctl):
    """v1 to v4 say 1 to 4."""
    memory_id = memctl.remember("Standup 1 quokka")
    for n in (2, 3, 4):
        memctl.run("edit", memory_id, f"Standup {n}")
    return memory_id


def test_old_versions_go_and_numbers_and_the_present_stay(memctl, standup):
    newest = memctl.json("log")["versions"][0]
    result = memctl.json(*NOW)
    assert (result["versions"], result["revisions"]) == (3, 3)
    assert memctl.texts() == ["Standup 4"] and memctl.json("log")["versions"][0] == newest
    assert "dropped by gc" in memctl.fails(3, "list", "--at", "v2")
    assert memctl.json("remember", "Next")["version"] == "main@v5"
    assert "MEMCTL_STORE" in memctl.env or b"quokka" not in decrypted(memctl)
    assert memctl.json("fsck")["ok"] and memctl.json("fsck", "--repair")["ok"]
    assert memctl.json(*NOW)["versions"] == 1 and memctl.json("fsck")["ok"]


def test_tags_mounts_and_forks_keep_their_versions(memctl, standup):
    memctl.run("tag", "first", "v1")
    memctl.run("mount", "main@v3")
    assert memctl.json(*NOW)["held"] == 2
    assert (memctl.texts("--at", "first"), memctl.texts()) == (["Standup 1 quokka"], ["Standup 3"])
    memctl.run("fork", "old", "v3")
    memctl.run("unmount", "--all")
    memctl.run(*NOW)
    assert memctl.texts("--head", "old") == ["Standup 3"] and memctl.json("fsck")["ok"]


def test_the_state_at_the_start_of_the_period_stays(memctl, days_ago):
    for days in (100, 80, 60, 10):
        days_ago(days)
        memctl.remember(f"Written {days} days ago")
    days_ago(0)
    assert memctl.json("gc", "--older-than", "30d", "--yes")["versions"] == 2
    memctl.run("rollback")
    assert len(memctl.texts()) == 3
    memctl.fails(3, "rollback")


def test_a_head_deleted_within_the_grace_period_keeps_what_it_held(memctl, days_ago):
    days_ago(100)
    memctl.run("head", "new", "old")
    memctl.remember("Only here", "--head", "old")
    days_ago(3)
    memctl.run("head", "delete", "old")
    days_ago(0)
    result = memctl.json("gc", "--older-than", "1d", "--yes")
    assert (result["revisions"], result["in_grace"]) == (0, 1)
    assert memctl.json("gc", "--older-than", "1d", "--grace", "2d", "--yes")["revisions"] == 1


def test_what_was_forgotten_or_edited_stays_so_when_an_old_file_is_imported(memctl):
    old = [{"id": "aaaa", "text": "Forgotten"}, {"id": "bbbb", "text": "Before"}]
    old = [{**each, "created_at": "2026-01-01T00:00:00Z"} for each in old]
    memctl.load(old)
    memctl.run("forget", "aaaa")
    memctl.run("edit", "bbbb", "After")
    memctl.run(*NOW)
    memctl.load(old)
    assert memctl.texts() == ["After"]


def test_a_dropped_revision_can_be_written_again(memctl, standup):
    memctl.run(*NOW)
    memctl.run("edit", standup, "Standup 3")
    assert memctl.recalled("standup") == ["Standup 3"] and memctl.json("fsck")["ok"]


def test_nothing_goes_without_a_period_and_a_yes(memctl, standup):
    memctl.fails(2, "gc", "--yes")
    memctl.fails(5, "gc", "--older-than", "soon")
    memctl.fails(2, *NOW[:-1])
    assert memctl.json(*NOW[:-1], "--dry-run")["versions"] == 3
    assert memctl.json("gc", "--older-than", "0s", "--yes")["in_grace"] == 3
    assert memctl.texts("--at", "v1") == ["Standup 1 quokka"]
