"""The store's own promises: durable, private, and never harmed by another release."""

import shutil
import signal
import stat
import subprocess
import sys

import pytest

from memctl.storage import migrations
from tests.upkeep.tampering import decrypted, files_under, sql, store_file

pytestmark = pytest.mark.sqlite_only

WRITER = """
import itertools, sys, memctl
store = memctl.Store.open()
for n in itertools.count():
    store.remember(f"writer {sys.argv[1]} note {n}")
    print(f"writer {sys.argv[1]} note {n}", flush=True)
"""


def test_concurrent_writers_that_are_killed_lose_no_acknowledged_write(offline):
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "text": True}
    writers = [
        subprocess.Popen([sys.executable, "-c", WRITER, str(n)], env=offline.env, **streams) for n in range(4)
    ]
    acknowledged = []
    try:
        for lines, writer in enumerate(writers, 2):
            acknowledged += [writer.stdout.readline() for _ in range(3 * lines)]
            writer.kill()
    finally:
        for writer in writers:
            writer.kill()
            acknowledged += writer.stdout.readlines()
            writer.communicate()
    assert {writer.returncode for writer in writers} == {-signal.SIGKILL}
    stored, whole = offline.texts(), {line.strip() for line in acknowledged if line.endswith("\n")}
    assert len(whole) >= 42 and whole <= set(stored) and len(stored) == len(set(stored)) <= len(whole) + 4
    assert offline.json("fsck")["ok"]


def test_no_file_holds_plaintext_and_only_the_owner_can_read_any(memctl):
    memctl.remember("First")
    with memctl.open() as held_open:
        held_open.history.log()
        memctl.load(["zebraquux imported"], "-m", "zebraquux message")
        memctl.remember("zebraquux said", "--tag", "zebraquux")
        memctl.recalled("zebraquux")
        memctl.run("snapshot", "s")
        memctl.run("restore", "s")
        assert b"zebraquux" in decrypted(memctl)
        files = [path for path in memctl.home.parent.rglob("*") if path.is_file()]
        assert store_file(memctl).with_name("store.db-wal") in files
        for path in files:
            # Reading the shared memory's file would release this process's locks on it.
            content = b"" if path.name.endswith("-shm") else path.read_bytes()
            assert b"zebraquux" not in content and b"SQLite format" not in content
            assert stat.S_IMODE(path.stat().st_mode) == 0o600


def test_a_newer_format_is_refused_and_untouched(offline):
    offline.remember("First")
    offline.run("snapshot", "s")
    sql(offline, "UPDATE meta SET value = '999' WHERE name = 'format'")
    before = files_under(offline.home)
    for command in (
        ["list"],
        ["remember", "More"],
        ["fsck", "--repair"],
        ["restore", "s"],
        ["key", "rotate"],
    ):
        assert "Upgrade memctl" in offline.fails(6, *command)
    assert files_under(offline.home) == before


@pytest.fixture
def next_release(tmp_path, monkeypatch):
    """Gives this process one more step of the schema."""

    def release(script):
        shutil.rmtree(step := tmp_path / "next-step", ignore_errors=True)
        step.mkdir()
        (step / "change.sql").write_text(script)
        monkeypatch.setattr(migrations, "steps", lambda: [*sorted(migrations.SCHEMA.iterdir()), step])

    return release


def test_an_older_format_is_migrated_wholly_or_not_at_all(offline, next_release):
    offline.remember("First")
    offline.run("snapshot", "old")
    state = "SELECT value, (SELECT count(*) FROM pragma_table_list('later')) FROM meta WHERE name = 'format'"
    [(present, _)] = sql(offline, state)
    next_release("CREATE TABLE later (n INTEGER); INSERT INTO nowhere VALUES (1);")
    assert "left as it was" in offline.fails(6, "list")
    assert sql(offline, state) == [(present, 0)]
    next_release("CREATE TABLE later (n INTEGER);")
    assert offline.texts() == ["First"] and sql(offline, state) == [(str(int(present) + 1), 1)]
    offline.run("restore", "old")
    assert sql(offline, state) == [(str(int(present) + 1), 1)]


@pytest.mark.parametrize("content", [b"", b"not a database" * 500])
def test_a_file_that_is_no_store_is_left_alone(offline, content):
    offline.remember("First")
    store_file(offline).write_bytes(content)
    offline.fails(6, "remember", "More")
    assert store_file(offline).read_bytes() == content
