import json

import pytest

from memctl.history.write import change_head
from memctl.model.items import Page
from memctl.model.versions import PLAIN_WRITE
from tests.upkeep.tampering import decrypted, store_file

SECRET = "The vault code is zebraquux-4417"


def holds_marker(memctl):
    """On PostgreSQL, tests/postgres looks into the server's files."""
    return store_file(memctl).exists() and b"zebraquux" in decrypted(memctl).lower()


@pytest.fixture
def secret(memctl):
    memctl.load(f"Ordinary note {n}" for n in range(40))
    return memctl.remember(SECRET, "--tag", "zebraquux-tag", "-m", "note the zebraquux code")


@pytest.mark.sqlite_only
@pytest.mark.parametrize("largest_in_memory", [0, 2**30])
def test_the_marker_is_gone_from_every_page_and_the_journal(memctl, secret, largest_in_memory, monkeypatch):
    monkeypatch.setattr("memctl.upkeep.erasing.LARGEST_IN_MEMORY", largest_in_memory)
    with memctl.open() as held_open:
        assert held_open.recall("vault code")[0].id == secret
        memctl.run("edit", secret, f"{SECRET} {'and more words ' * 900} Zebraquux Corp")
        memctl.run("fork", "work")
        memctl.run("tag", "before")
        memctl.run("feedback", secret, "down", "--reason", "zebraquux is wrong")
        memctl.run("graph", "edge", "Zebraquux", "Vault", "--evidence", secret)
        memctl.run("forget", secret, "--head", "main")
        assert holds_marker(memctl)
        result = memctl.json("purge", secret, "--yes")
        assert not holds_marker(memctl) and "zebraquux" not in json.dumps(result)
        assert secret not in [hit.id for hit in held_open.recall("vault code")]
    assert (result["purged"], result["revisions"], result["edges"]) == ([secret], 3, 1)
    assert memctl.json("fsck")["ok"]


def test_history_keeps_its_hashes_and_no_version_shows_the_memory(memctl, secret):
    hashes = [each["id"] for each in memctl.json("log")["versions"]]
    assert "Earlier exports" in memctl.run("purge", secret, "--yes").out
    assert [each["id"] for each in memctl.json("log")["versions"]] == hashes
    memctl.remember("Later")
    memctl.run("rollback", "v2")
    assert SECRET not in memctl.texts() + memctl.texts("--at", "v2") + memctl.recalled(SECRET, "--at", "v2")
    assert memctl.json("diff", "v1", "v2")["added"] == []
    memctl.fails(3, "show", secret, "--at", "v2")
    memctl.fails(3, "purge", secret, "--yes")
    assert memctl.json("fsck", "--repair")["repaired"] == [] and not holds_marker(memctl)


def test_an_old_file_does_not_bring_it_back_but_its_owner_can(memctl, secret):
    old = memctl.json("show", secret)
    memctl.run("purge", secret, "--yes")
    assert memctl.load([{name: old[name] for name in ("id", "text", "created_at")}, SECRET])["created"] == 0
    assert not holds_marker(memctl)
    memctl.remember(SECRET)
    assert SECRET in memctl.texts()


def test_the_same_text_under_another_id_goes_too_but_not_another_users(memctl):
    memctl.run("forget", first := memctl.remember(SECRET))
    second, theirs = memctl.remember(SECRET), memctl.remember(SECRET, "--user", "kim")
    derived = memctl.remember("The vault has a code", "--derived-from", second)
    result = memctl.json("purge", second, "--yes")
    assert (result["duplicates"], result["related"]) == ([first], sorted([theirs, derived]))
    assert memctl.texts() == [SECRET, "The vault has a code"]


@pytest.mark.parametrize("named", [0, 1])
def test_the_repeats_that_sleep_merged_with_it_go_too(memctl, named):
    ids = [memctl.remember(text) for text in (SECRET, f"{SECRET}.", f"{SECRET}!")]
    memctl.run("cognitive-sleep", "--apply")
    assert len(memctl.texts()) == 1
    assert memctl.json("purge", ids.pop(named), "--yes")["duplicates"] == sorted(ids)
    assert memctl.texts("--all") == [] and not holds_marker(memctl)


def test_a_repeat_whose_merge_was_reverted_is_named_and_kept(memctl):
    first, second = memctl.remember(SECRET), memctl.remember(f"{SECRET.lower()}.")
    memctl.run("cognitive-sleep", "--apply")
    memctl.run("audit", "revert", 1)
    result = memctl.json("purge", first, "--yes")
    assert (result["duplicates"], result["related"]) == ([], [second])


def test_a_memory_that_once_had_the_text_keeps_its_later_revision(memctl):
    memctl.run("edit", edited := memctl.remember(SECRET), "The vault is open")
    memctl.run("purge", memctl.remember(SECRET), "--yes")
    assert memctl.texts() == ["The vault is open"] and not holds_marker(memctl)
    assert "purged" in memctl.fails(5, "edit", edited, SECRET)
    assert memctl.json("fsck")["ok"]


def test_a_page_that_quotes_it_lives_on_without_the_text(memctl, secret):
    page = Page(slug="vault", title="Vault", text=f"Second floor.\n- {SECRET}\n")
    with memctl.open() as store:
        change_head(store._access, "page", PLAIN_WRITE, lambda draft: draft.put(page))
    assert memctl.json("purge", secret, "--yes")["pages"] == ["vault"]
    [kept] = memctl.json("diff", "v1")["pages"]["added"]
    assert kept["text"] == "Second floor.\n- [purged]\n"
    assert not holds_marker(memctl) and memctl.json("fsck")["ok"]


def test_it_asks_first_and_a_dry_run_changes_nothing(memctl, secret):
    assert SECRET in memctl.fails(2, "purge", secret)
    assert memctl.attempt("purge", secret, stdin="n\n", interactive=True).code == 2
    memctl.fails(3, "purge", secret, "nothing-like-it", "--yes")
    memctl.using(MEMCTL_READ_ONLY="1").fails(6, "purge", secret, "--yes")
    assert memctl.json("purge", secret, "--dry-run")["heads"] == ["main"]
    assert SECRET in memctl.texts()
    memctl.run("purge", secret[:6], stdin="y\n", interactive=True)
    assert SECRET not in memctl.texts()


def test_a_purge_that_dies_before_rewriting_the_file_is_finished_by_repair(memctl, secret, monkeypatch):
    with monkeypatch.context() as patched:
        patched.setattr("memctl.upkeep.purge.scrub", lambda access: None)
        memctl.run("purge", secret, "--yes")
    assert "cut short" in memctl.attempt("fsck").out
    memctl.run("fsck", "--repair")
    assert not holds_marker(memctl) and memctl.json("fsck")["ok"]
