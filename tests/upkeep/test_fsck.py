import json
import time

import pytest

from memctl.storage.care import cares
from memctl.storage.sqlite_database import empty_store
from tests.upkeep.tampering import files_under, garble_page_of, sql, store_file

pytestmark = pytest.mark.sqlite_only


@pytest.fixture
def filled(memctl):
    memctl.load(["Deploys freeze on Fridays", {"text": "周五不要部署", "tags": ["ops"]}])
    memctl.run("edit", memctl.remember("Standup is at 09:00"), "Standup is at 10:30", "-m", "moved")
    memctl.run("forget", memctl.remember("Lunch is at noon"))
    return memctl


def findings(memctl, *flags):
    result = memctl.attempt("fsck", "--json", *flags)
    assert result.code == 1, result
    return json.loads(result.out)["findings"]


def test_every_table_is_accounted_for_once():
    with empty_store(lambda _: None) as tx:
        assert sorted(table for care in cares() for table in (*care.kept, *care.derived)) == sorted(
            tx.tables()
        )


def test_a_sound_store_passes_and_is_not_written_to(filled):
    before = files_under(filled.home)
    assert filled.run("fsck").out == "The store is sound: 5 revisions, 6 versions.\n"
    assert files_under(filled.home) == before


def test_checking_creates_no_store(memctl):
    assert memctl.json("fsck")["ok"] and memctl.json("fsck", "--repair")["ok"]
    assert not memctl.home.exists()


@pytest.mark.parametrize(
    "damage",
    [
        "DELETE FROM facets WHERE name = 'tag'",
        "DROP TABLE facets",
        "UPDATE changes SET version = 1 WHERE version = 4",
        "UPDATE listings SET live = (SELECT toggled FROM versions WHERE number = 1)",
        "UPDATE versions SET toggled = x'00' WHERE number = 2",
        "UPDATE versions SET parent = 1, author = 'nobody' WHERE number = 3",
        "UPDATE revisions SET expires_at = 1",
        "INSERT INTO keywords (keywords) VALUES ('delete-all')",
        "INSERT INTO keywords (rowid, terms) VALUES (1, 'stray')",
        "DELETE FROM vectors WHERE revision = 1",
        "UPDATE vector_signs SET signs = zeroblob(length(signs))",
    ],
)
def test_a_wrong_index_is_found_and_rebuilt(filled, damage):
    def answers():
        return filled.texts("--tag", "ops"), filled.json("log"), filled.recalled("when is standup")

    before = answers()
    sql(filled, damage)
    assert "index" in {each["kind"] for each in findings(filled)}
    assert filled.json("fsck", "--repair")["repaired"]
    assert filled.json("fsck")["ok"] and answers() == before


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE revisions SET body = CAST(replace(body, 'Fridays', 'Mondays') AS BLOB)",
        "UPDATE revisions SET body = NULL WHERE n = 1",
        "UPDATE revisions SET item = 'other' WHERE n = 1",
        "DELETE FROM revisions WHERE n = 3",
        "UPDATE version_bodies SET body = CAST(replace(body, 'edit', 'undo') AS BLOB)",
        "DELETE FROM version_bodies WHERE version = 3",
        "DELETE FROM versions WHERE number = 2",
        "UPDATE versions SET message = 'forged' WHERE number = 3",
        "UPDATE heads SET version = 2",
    ],
)
def test_a_damaged_object_is_found_and_repair_leaves_the_store_alone(filled, damage):
    sql(filled, damage)
    before = files_under(filled.home)
    assert {each["kind"] for each in findings(filled, "--repair")} == {"object"}
    assert files_under(filled.home) == before


@pytest.mark.parametrize("table", ["facets", "keywords_data", "vectors", "revisions_by_item"])
def test_an_unreadable_page_of_an_index_is_mended_under_an_open_store(filled, table):
    texts = filled.texts()
    garble_page_of(filled, table)
    with filled.open() as store:
        store.history.log()
        assert "file" in {each["kind"] for each in findings(filled)}
        filled.run("fsck", "--repair")
        store.remember("Written after the repair")
    assert filled.json("fsck")["ok"] and filled.texts() == sorted([*texts, "Written after the repair"])


def test_an_unreadable_page_of_objects_is_reported(filled):
    garble_page_of(filled, "revisions")
    assert "object" in {each["kind"] for each in findings(filled)}


def test_repair_keeps_sound_vectors_with_no_model_at_hand(filled, offline):
    sql(filled, "DELETE FROM facets")
    offline.run("fsck", "--repair")
    assert offline.json("status")["awaiting_vectors"] == 0


def test_a_repair_that_is_killed_loses_none_of_12000_memories(offline):
    offline.load(f"note {n}" for n in range(12_000))
    sql(offline, "DELETE FROM facets WHERE revision % 2")
    staged = store_file(offline).with_name("store.db.staged")
    repair = offline.start("fsck", "--repair")
    while repair.poll() is None and not staged.exists():
        time.sleep(0.01)
    time.sleep(0.1)
    repair.kill()
    repair.communicate()
    assert staged.exists() and len(offline.texts()) == 12_000
    assert offline.json("fsck", "--repair")["revisions"] == 12_000
    assert not staged.exists() and len(offline.texts()) == 12_000
