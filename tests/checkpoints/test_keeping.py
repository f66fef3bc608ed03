import random
from datetime import timedelta

import pytest

from memctl.model.caller import Caller
from memctl.model.encoding import digest
from memctl.storage import chunks
from tests.checkpoints.workspaces import listed, said, state, write

SECRET = "The launch word is “zebra-4417”"


@pytest.fixture
def wait(monkeypatch):
    now, passed = Caller.now, []
    monkeypatch.setattr(Caller, "now", lambda self: now(self) + timedelta(days=sum(passed)))
    return passed.append


def take(memctl, seed, *name, size=200_000):
    write(memctl.cwd, {"data.bin": random.Random(seed).randbytes(size)})
    return memctl.json("checkpoint", *name)["id"]


def ids(memctl, *flags):
    return {each["id"] for each in listed(memctl, *flags)}


def sizes(memctl):
    return memctl.json("stats")["store"]["checkpoints"]


def all_chunks(memctl):
    with memctl.open() as store, store._access.reading() as tx:
        return b"".join(chunks.read(tx, each) for (each,) in tx.rows("SELECT hash FROM chunks"))


def test_unnamed_ones_expire_through_the_trash_and_the_rest_stay(plain, wait):
    unnamed, named, pinned = take(plain, 1), take(plain, 2, "keep"), take(plain, 3)
    plain.run("checkpoint", "pin", pinned)
    wait(29)
    assert plain.json("checkpoint", "prune")["trashed"] == []
    wait(2)
    assert plain.json("checkpoint", "prune", "--dry-run")["trashed"] == [unnamed]
    assert unnamed in ids(plain)
    fresh = take(plain, 3)
    assert (ids(plain), ids(plain, "--trash")) == ({named, pinned, fresh}, {unnamed})
    wait(1.1)
    stored, planned = sizes(plain)["stored"], plain.json("checkpoint", "prune", "--dry-run")
    assert plain.json("checkpoint", "prune") == planned | {"dry_run": False}
    assert planned["deleted"] == [unnamed] and 200_000 < planned["freed"] == stored - sizes(plain)["stored"]
    assert [each["restorable"] for each in plain.json("fsck")["checkpoints"]] == [True] * 3


def test_a_dropped_one_can_be_had_back_for_a_day(plain, wait):
    taken = take(plain, 1, "start")
    for way_back in (["undo"], ["checkpoint", "pin", "start"]):
        plain.run("checkpoint", "drop", "start")
        assert plain.json("checkpoint", "prune")["deleted"] == [] and ids(plain) == set()
        plain.run(*way_back)
        assert ids(plain) == {taken}
    plain.run("checkpoint", "drop", "start")
    wait(1.1)
    plain.run("checkpoint", "prune")
    assert sizes(plain) == {"count": 0, "logical": 0, "stored": 0}


def test_the_budget_refuses_a_new_one_and_gives_up_only_what_has_expired(plain, wait):
    plain.run("config", "set", "checkpoints.budget_mib", "1")
    first, stored = take(plain, 1, size=700_000), sizes(plain)["stored"]
    write(plain.cwd, {"data.bin": random.Random(2).randbytes(700_000)})
    assert "does not fit in the 1 MiB" in plain.fails(6, "checkpoint")
    assert (ids(plain), sizes(plain)["stored"]) == ({first}, stored)
    plain.run("rewind", first, "--yes")
    wait(31)
    assert {take(plain, 3, size=700_000)} == ids(plain)


def test_a_sweep_during_a_checkpoint_does_not_leave_it_with_holes(plain, monkeypatch):
    from memctl.checkpoints.chunking import Storer

    flush, sweeps = Storer.flush, [lambda: plain.run("checkpoint", "prune")]
    monkeypatch.setattr(Storer, "flush", lambda self: flush(self) or (sweeps and sweeps.pop()()))
    take(plain, 1)
    assert not sweeps and plain.json("fsck")["ok"]


def test_stats_shows_logical_and_stored_size(plain):
    take(plain, 1), take(plain, 1)
    assert "400.1 kB in 2 checkpoints, 20" in plain.run("stats").out


@pytest.mark.parametrize("damage", ["DELETE FROM chunk_bodies", "UPDATE chunk_bodies SET body = ?"])
def test_a_damaged_chunk_is_found_by_fsck_and_never_written(plain, damage):
    sound = plain.json("checkpoint")["id"]
    write(plain.cwd, {"app.py": "print(2)"})
    damaged = plain.json("checkpoint")["id"]
    write(plain.cwd, {"app.py": "print(3)"})
    with plain.open() as store, store._access.writing() as tx:
        other = [chunks.compressed({b"": b"print(9)"})[b""]] * damage.count("?")
        tx.run(f"{damage} WHERE chunk = (SELECT n FROM chunks WHERE hash = ?)", *other, digest(b"print(2)"))
    for flags in ([], ["--repair"]):
        found = plain.attempt("fsck", *flags)
        assert found.code == 1 and f"{damaged} cannot be restored: app.py" in found.out
        assert "1 of 2 checkpoints can be restored" in found.out
    before = state(plain.cwd)
    plain.fails(6, "rewind", damaged, "--yes")
    assert state(plain.cwd) == before
    plain.run("checkpoint", "drop", damaged, "--now", "--yes")
    plain.run("rewind", sound, "--yes")
    assert plain.json("fsck")["ok"]


def test_gc_keeps_the_versions_that_a_checkpoint_holds(plain, wait):
    plain.remember("First", "--external-id", "fact")
    plain.run("checkpoint", "start")
    for text in ("Second", "Third"):
        plain.remember(text, "--external-id", "fact")
    wait(100)
    assert plain.json("gc", "--older-than", "30d", "--yes")["versions"] == 1
    plain.run("rewind", "start", "--yes")
    assert plain.texts() == ["First"]


def test_purge_names_the_checkpoints_that_hold_the_text_and_they_can_be_erased(plain):
    memory = plain.remember(SECRET)
    plain.run("checkpoint", "clean")
    holding = set()
    for content in (SECRET, SECRET.encode("unicode_escape").decode(), "x" * (2**18 - 9) + SECRET + "x" * 99):
        write(plain.cwd, {"notes.md": content})
        holding.add(plain.json("checkpoint")["id"])
    (plain.cwd / "notes.md").unlink()
    plain.run("checkpoint", SECRET)
    copies = plain.json("purge", memory, "--yes")["copies"]
    assert {each.split()[1].rstrip(",") for each in copies} == holding and "notes.md" in copies[0]
    assert "zebra" not in plain.run("checkpoint", "list").out
    plain.run("checkpoint", "drop", *holding, "--now", "--yes")
    assert b"zebra" not in all_chunks(plain)
    plain.run("rewind", "clean", "--yes")
    assert plain.texts() == [] and plain.json("fsck")["ok"]


def test_purge_erases_a_rewinds_summary_of_the_turn_that_a_memory_came_from(plain):
    plain.run("session", "add", "s1", "Hello there.")
    plain.run("checkpoint")
    plain.run("session", "add", "s1", "We agreed that zebra-4417 is the word for the launch.")
    plain.load([{"text": SECRET, "id": "secret", "cites": ["s1#2"]}])
    plain.run("rewind", "latest", "--conversation", "--summary", "--yes")
    assert "zebra" in said(plain)[-1]
    plain.run("purge", "secret", "--yes")
    assert said(plain) == ["Hello there."]
