import os
import signal
import stat
import subprocess
import sys
import time

import keyring
import pytest
from keyring.backends import fail

from memctl.storage import passphrases
from tests.resident.test_resident import started, status
from tests.upkeep.file_keyring import FileKeyring
from tests.upkeep.tampering import files_under, key_of, store_file

pytestmark = pytest.mark.sqlite_only

FACT = "Deploys freeze on Fridays"


def protect(memctl, passphrase, verb="set"):
    memctl.run("key", "passphrase", verb, "--passphrase-file", "-", stdin=f"{passphrase}\r\n")
    return memctl.using(MEMCTL_PASSPHRASE=passphrase)


@pytest.fixture
def ring(tmp_path):
    keyring.set_keyring(backend := FileKeyring(tmp_path / "ring.json"))
    yield backend
    keyring.set_keyring(fail.Keyring())


def test_a_passphrase_is_set_changed_and_removed(offline):
    offline.remember(FACT)
    key = key_of(offline)
    first = protect(offline, "caf\u00e9 one")
    assert key.hex() not in (offline.home / "key").read_text()
    assert "under a passphrase" in offline.fails(6, "list")
    assert offline.json("key", "status")["backed_up"] is None
    offline.fails(6, "key", "passphrase", "remove")
    assert offline.using(MEMCTL_PASSPHRASE="cafe\u0301 one ").texts() == [FACT]
    second = protect(first, "two", "change")
    assert "does not open" in first.fails(6, "remember", "No")
    second.run("key", "passphrase", "remove")
    assert offline.texts() == [FACT] and key_of(offline) == key


def test_a_passphrase_is_never_empty_and_needs_a_terminal_or_a_file(offline):
    offline.fails(2, "key", "passphrase", "set")
    offline.fails(5, "key", "passphrase", "set", "--passphrase-file", "-", stdin=" \n")
    offline.fails(3, "key", "rotate")
    assert not offline.home.exists()
    assert offline.using(MEMCTL_PASSPHRASE="from cron").json("key", "passphrase", "set")["passphrase"]


def test_the_keyring_unlocks_until_it_is_locked(offline, ring):
    offline.remember(FACT)
    protect(offline, "one").run("key", "unlock")
    protect(offline, "two", "change")
    offline.run("key", "rotate")
    assert offline.texts() == [FACT] and list(ring.entries().values()) == ["two"]
    offline.run("key", "lock")
    offline.fails(6, "list")
    assert ring.entries() == {}
    keyring.set_keyring(fail.Keyring())
    assert "MEMCTL_PASSPHRASE" in offline.using(MEMCTL_PASSPHRASE="two").fails(6, "key", "unlock")


def test_a_process_that_is_unlocked_refuses_others_without_deriving_a_key(offline, monkeypatch):
    offline.remember(FACT)
    owner = protect(offline, "right")
    monkeypatch.delattr(passphrases, "_wrapping_key")
    assert owner.texts() == [FACT]
    offline.fails(6, "list")
    offline.using(MEMCTL_PASSPHRASE="wrong").fails(6, "list")


def test_the_resident_process_gives_nothing_to_a_caller_without_the_passphrase(memctl):
    owner = protect(memctl, "right").using(MEMCTL_NO_DAEMON="0")
    try:
        pid = started(owner)
        assert FACT in owner.process("recall", "deploys").out
        for passphrase in ("", "wrong"):
            refused = owner.using(MEMCTL_PASSPHRASE=passphrase).process("recall", "deploys")
            assert (refused.code, refused.out) == (6, "")
        for command in (["snapshot", "s"], ["key", "rotate"], ["fsck", "--repair"], ["restore", "s"]):
            owner.run(*command)
            assert owner.process("remember", f"After {command[0]}").code == 0
        assert (status(owner)["pid"], status(owner)["requests"]) == (pid, 7)
        assert owner.texts() == ["After restore", FACT] and owner.json("fsck")["ok"]
    finally:
        owner.run("daemon", "stop")


def test_status_reminds_until_the_present_key_is_backed_up(offline):
    def reminded():
        return "key" in [note["subject"] for note in offline.json("status")["notes"]]

    assert not reminded()
    offline.remember(FACT)
    assert reminded()
    offline.run("key", "backup", "saved")
    assert not reminded() and stat.S_IMODE((offline.cwd / "saved").stat().st_mode) == 0o600
    offline.fails(4, "key", "backup", "saved")
    offline.run("key", "rotate")
    assert reminded()
    assert "before a rotation" in offline.fails(6, "key", "restore", "saved")


@pytest.mark.parametrize("lost", [None, "00" * 32, "not a key", ""])
def test_a_missing_or_wrong_key_is_refused_until_its_backup_is_put_back(offline, lost):
    offline.remember(FACT)
    offline.run("key", "backup", "saved")
    key = offline.home / "key"
    key.unlink() if lost is None else key.write_text(lost)
    before = files_under(offline.home)
    for command in (["list"], ["remember", "More"], ["fsck", "--repair"], ["key", "rotate"]):
        assert "key restore" in offline.fails(6, *command)
    assert files_under(offline.home) == before
    offline.run("key", "restore", "saved")
    assert offline.texts() == [FACT]


def test_after_rotation_the_old_key_opens_nothing_and_open_stores_go_on(offline):
    offline.remember(FACT)
    old = key_of(offline)
    with offline.open() as store:
        store.history.log()
        offline.run("key", "rotate")
        store.remember("After")
    assert offline.texts() == ["After", FACT] and offline.json("fsck")["ok"]
    (offline.home / "key").write_text(old.hex())
    offline.fails(6, "list")


def test_a_connection_with_the_old_key_that_closes_last_harms_nothing(offline):
    offline.remember(FACT)
    with offline.open() as stale:
        stale.history.log()
        offline.run("key", "rotate")
        script = "import memctl, os; memctl.Store.open().remember('Left in the journal'); os._exit(0)"
        subprocess.run([sys.executable, "-c", script], env=offline.env, check=True, capture_output=True)
    assert offline.texts() == [FACT, "Left in the journal"] and offline.json("fsck")["ok"]


@pytest.mark.parametrize("journal_bytes", [0, 500_000])
def test_a_rotation_that_is_killed_loses_nothing(offline, journal_bytes):
    offline.load(f"note {n} {'padding ' * 500}" for n in range(500))
    old, journal = key_of(offline), f"{store_file(offline)}-wal"
    rotation = offline.start("key", "rotate")
    while rotation.poll() is None:
        if key_of(offline) != old and (os.path.exists(journal) and os.stat(journal).st_size) >= journal_bytes:
            rotation.kill()
        time.sleep(0.0005)
    rotation.communicate()
    assert rotation.returncode in (0, -signal.SIGKILL) and len(offline.texts()) == 500
    offline.run("key", "rotate")
    assert offline.json("fsck")["ok"]
