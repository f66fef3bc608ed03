import threading

import pytest

from tests.upkeep.tampering import files_under, garble_page_of, sql

pytestmark = pytest.mark.sqlite_only

FACT = "Deploys freeze on Fridays"


@pytest.fixture
def saved(memctl):
    memctl.remember(FACT)
    memctl.run("snapshot", "first")
    return memctl.cwd / "first"


def test_restore_goes_back_under_an_open_store_and_keeps_what_it_replaces(memctl, saved):
    log = memctl.json("log")
    with memctl.open() as store:
        store.remember("Standup is at nine")
        assert store.recall("standup")[0].text == "Standup is at nine"
        replaced = memctl.json("restore", saved)["replaced"]
        assert memctl.json("log") == log
        store.remember("Lunch is at noon")
        assert {hit.text for hit in store.recall("standup lunch deploys")} == {FACT, "Lunch is at noon"}
    memctl.run("restore", replaced)
    assert memctl.texts() == [FACT, "Standup is at nine"] and memctl.json("fsck")["ok"]


def test_a_dry_run_verifies_the_snapshot_and_changes_nothing(memctl, other):
    memctl.remember(FACT)
    memctl.run("snapshot", "s", "--passphrase-file", "-", stdin="correct horse\n")
    memctl.remember("Standup is at nine")
    file, log = memctl.cwd / "s", memctl.json("log")
    rehearsed = memctl.using(MEMCTL_READ_ONLY="1").run("restore", file, "--dry-run", interactive=True)
    assert rehearsed.out.startswith("Would restore 1 revision and 2 versions")
    assert memctl.json("log") == log and not list(memctl.home.rglob("replaced-*"))
    assert other.using(MEMCTL_PASSPHRASE="correct horse").json("restore", file, "--dry-run")["dry_run"]
    assert not other.home.exists()
    data = bytearray(file.read_bytes())
    data[5000] ^= 1
    file.write_bytes(data)
    assert "damaged" in memctl.fails(5, "restore", file, "--dry-run")


def test_a_passphrase_restores_it_on_another_machine(memctl, other):
    memctl.remember(FACT)
    memctl.run("snapshot", "s", "--passphrase-file", "-", stdin="correct horse\n")
    file = memctl.cwd / "s"
    assert b"Fridays" not in file.read_bytes() and list(memctl.cwd.iterdir()) == [file]
    assert "under a passphrase" in other.fails(6, "restore", file)
    other.using(MEMCTL_PASSPHRASE="wrong").fails(6, "restore", file)
    assert not other.home.exists()
    other.using(MEMCTL_PASSPHRASE="correct horse").run("restore", file)
    assert other.recalled("deploy freeze") == [FACT] and other.json("log") == memctl.json("log")


def test_without_a_passphrase_the_key_opens_it_even_after_a_rotation(memctl, other, saved):
    memctl.run("key", "rotate")
    memctl.run("key", "backup", "k")
    assert "key restore" in other.fails(6, "restore", saved)
    other.run("key", "restore", memctl.cwd / "k")
    other.run("restore", saved)
    assert other.texts() == [FACT]


def test_each_snapshot_taken_while_others_write_is_one_consistent_state(memctl, saved):
    done = threading.Event()

    def write():
        with memctl.open() as store:
            for n in range(10**6):
                store.remember(f"note {n}")
                if done.is_set():
                    return

    writer = threading.Thread(target=write)
    writer.start()
    try:
        for _ in range(4):
            memctl.run("snapshot", "busy", "--keep", "3")
    finally:
        done.set()
        writer.join()
    assert sorted(each.name for each in memctl.cwd.iterdir()) == ["busy", "busy.1", "busy.2", "first"]
    sizes = []
    for name in ("busy.2", "busy.1", "busy"):
        memctl.run("restore", name)
        sizes.append(len(memctl.texts()))
        assert memctl.json("fsck")["ok"] and sizes[-1] == len(memctl.json("log", "-n", "9999")["versions"])
    assert sizes == sorted(sizes)


def test_it_overwrites_nothing_unasked(memctl, saved):
    (memctl.cwd / "notes").write_text("mine")
    (memctl.cwd / "first.1").write_text("mine too")
    before = files_under(memctl.cwd)
    memctl.fails(4, "snapshot", saved)
    memctl.fails(4, "snapshot", saved, "--keep", "2")
    memctl.fails(4, "snapshot", "notes", "--keep", "1")
    memctl.fails(4, "snapshot", ".")
    memctl.fails(5, "snapshot", "no/such/folder")
    sql(memctl, "UPDATE revisions SET body = NULL")
    memctl.fails(6, "snapshot", saved, "--keep", "1")
    assert files_under(memctl.cwd) == before


@pytest.mark.parametrize(
    "spoil",
    [
        lambda b: b[:-900],
        lambda b: b[:9000] + b"\xff\x00" + b[9002:],
        lambda b: b[:8192] + b[-300:],
        lambda b: b"",
    ],
)
def test_a_spoilt_snapshot_is_refused_and_changes_nothing(memctl, saved, spoil):
    saved.write_bytes(spoil(saved.read_bytes()))
    before = files_under(memctl.home)
    memctl.fails(5, "restore", saved)
    assert files_under(memctl.home) == before


@pytest.mark.parametrize("harm", ["page", "key"])
def test_a_store_that_cannot_be_read_is_set_aside(memctl, harm):
    memctl.remember(FACT)
    memctl.using(MEMCTL_PASSPHRASE="phrase").run("snapshot", "s")
    garble_page_of(memctl, "revisions") if harm == "page" else (memctl.home / "key").unlink()
    assert memctl.using(MEMCTL_PASSPHRASE="phrase").json("restore", "s")["replaced"].endswith(".db")
    assert memctl.texts() == [FACT] and memctl.json("fsck")["ok"]


def test_purge_names_the_snapshots_that_hold_the_memory_and_restore_warns(memctl, saved):
    secret = memctl.remember("The vault code is 4417")
    memctl.run("snapshot", saved, "--keep", "2")
    assert memctl.json("purge", secret, "--yes")["copies"] == [f"snapshot {saved}"]
    assert secret in memctl.run("restore", saved).err
