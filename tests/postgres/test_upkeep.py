"""Copying, snapshots, repair and purge on PostgreSQL."""

import pytest

from tests.driver import Memctl
from tests.upkeep.tampering import sql


def fill(memctl):
    memctl.load(["Deploys freeze on Fridays", {"text": "周五不要部署", "tags": ["ops"]}])
    memctl.run("edit", memctl.remember("Standup is at 09:00"), "Standup is at 10:30")
    memctl.run("fork", "work", "v2")
    memctl.run("tag", "start", "v1")
    memctl.run("purge", memctl.remember("The vault code is 4417"), "--yes")


def answers(memctl):
    memctl = memctl.using(MEMCTL_READ_ONLY="1")
    asked = (["log", "main"], ["op", "log"], ["list", "--at", "start"], ["recall", "when is standup? 部署"])
    return [memctl.json(*command) for command in asked]


@pytest.fixture
def local(tmp_path):
    return Memctl(tmp_path / "local", tmp_path / "work", MEMCTL_STORE="local")


def test_a_store_is_copied_there_and_back_with_its_history(local, on_postgres, tmp_path):
    fill(local)
    url, back = on_postgres.env["MEMCTL_STORE"], Memctl(tmp_path / "back", local.cwd, MEMCTL_STORE="local")
    assert local.json("store", "copy", "local", url)["revisions"] == 4
    assert "already" in local.fails(4, "store", "copy", "local", url)
    back.run("store", "copy", url, "local")
    assert answers(local) == answers(on_postgres) == answers(back)
    for copy in (on_postgres, back):
        assert copy.load(["The vault code is 4417", "New"])["created"] == 1 and copy.json("fsck")["ok"]


def test_a_copy_that_does_not_verify_leaves_no_store(local, on_postgres):
    local.remember("Deploys freeze on Fridays")
    sql(local, "UPDATE revisions SET body = CAST(replace(body, 'Fri', 'Mon') AS BLOB)")
    assert "hash" in local.fails(6, "store", "copy", "local", on_postgres.env["MEMCTL_STORE"])
    assert not on_postgres.json("status")["exists"]


def test_the_config_chooses_the_store_and_the_variable_overrides_it(local, on_postgres):
    on_postgres.remember("On the server")
    local.run("config", "set", "store.url", on_postgres.env["MEMCTL_STORE"])
    assert (local.using(MEMCTL_STORE="").texts(), local.texts()) == (["On the server"], [])


def test_a_snapshot_restores_on_either_engine(local, on_postgres):
    fill(on_postgres)
    before = answers(on_postgres)
    on_postgres.fails(2, "snapshot", "s")
    on_postgres.fails(2, "key", "rotate")
    unlocked = on_postgres.using(MEMCTL_PASSPHRASE="phrase")
    unlocked.run("snapshot", "s")
    on_postgres.remember("Later")
    replaced = unlocked.json("restore", "s")["replaced"]
    assert answers(on_postgres) == before and on_postgres.json("fsck")["ok"]
    local.using(MEMCTL_PASSPHRASE="phrase").run("restore", replaced)
    assert "Later" in local.texts() and local.json("fsck")["ok"]


def test_wrong_indexes_are_found_and_rebuilt(postgres, on_postgres):
    fill(on_postgres)
    before, url = answers(on_postgres), on_postgres.env["MEMCTL_STORE"]
    postgres.sql(
        url, "DELETE FROM keywords WHERE revision = 1; DELETE FROM facets; UPDATE versions SET added = 9"
    )
    postgres.sql(url, "DELETE FROM vector_signs WHERE revision = 2")
    assert on_postgres.attempt("fsck").code == 1
    assert len(on_postgres.json("fsck", "--repair")["repaired"]) == 4
    assert on_postgres.json("fsck")["ok"] and answers(on_postgres) == before


def test_purge_leaves_the_marker_in_no_file_of_the_database(postgres, on_postgres):
    url = on_postgres.env["MEMCTL_STORE"]

    def on_disk():
        postgres.sql(url, "CHECKPOINT")
        [(oid,)] = postgres.sql(url, "SELECT oid FROM pg_database WHERE datname = current_database()")
        return any(
            b"zebraquux" in file.read_bytes() for file in (postgres.data / "base" / str(oid)).iterdir()
        )

    on_postgres.load(f"Ordinary note {n}" for n in range(30))
    secret = on_postgres.remember("The vault code is zebraquux", "--tag", "zebraquux", "-m", "zebraquux")
    on_postgres.run("edit", secret, f"zebraquux {' '.join(map(str, range(3000)))}")
    postgres.sql(url, "ANALYZE")
    assert on_disk()
    on_postgres.run("purge", secret, "--yes")
    assert not on_disk() and on_postgres.json("fsck")["ok"]
