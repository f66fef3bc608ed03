"""What every engine must do alike."""

import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

import pytest
from pyroaring import BitMap

from memctl.model.errors import Conflict, StoreBusy
from memctl.model.items import Memory
from memctl.model.versions import Write
from memctl.sleep.run import Run
from memctl.storage import copying, facets, keywords, revisions
from memctl.storage.transaction import Lane
from tests.serving import store_of


@pytest.fixture
def store(on_each_engine, tmp_path):
    with store_of(on_each_engine.using(HF_HUB_CACHE=str(tmp_path), HF_HUB_OFFLINE="1")) as opened:
        opened._access.create()
        yield opened


@pytest.fixture
def access(store):
    return store._access


def memory(text, memory_id="m1", **fields):
    return Memory(id=memory_id, text=text, created_at=datetime(2026, 1, 1, tzinfo=UTC), **fields)


def test_it_has_every_table(access):
    with access.reading() as tx:
        tables = set(copying.every_table()) - {copying.KEYWORDS}
        filled = {table for table in tables if tx.row(f"SELECT * FROM {table}")}
    assert filled == {"meta", "heads", "versions", "version_bodies", "listings"}


def test_equal_content_is_stored_once(access):
    with access.writing() as tx:
        first = revisions.put(tx, memory("prefers metric units"))
        assert revisions.put(tx, memory("prefers metric units")) == first
        assert revisions.put(tx, memory("prefers miles")) > first
    with access.reading() as tx:
        assert revisions.item(tx, first) == memory("prefers metric units")


@pytest.mark.parametrize(
    "text", ["", "it's 100% $1 ?", "a\0b\ufdd00\ufdd0", '{"a",b}\\N\t\n', "NULL", "周五😀"]
)
def test_text_comes_back_as_it_was_however_it_is_sent(access, text):
    with access.writing() as tx:
        tx.run("INSERT INTO facets VALUES ('one', ?, 1)", text)
        for name, count in (("few", 2), ("many", 100)):
            tx.run_many("INSERT INTO facets VALUES (?, ?, ?)", [(name, text, n) for n in range(count)])
    with access.reading() as tx:
        assert tx.rows("SELECT value, count(*) FROM facets WHERE value IN (?*) GROUP BY value", [text]) == [
            (text, 103)
        ]


def test_lists_order_and_sums(access):
    with access.writing() as tx:
        rows = [("x", value, n) for n, value in enumerate(["b", "Z", "é", "a-", "a"], 2**31 - 9)]
        tx.run_many("INSERT INTO facets VALUES (?, ?, ?)", rows)
        assert [v for (v,) in tx.stream("SELECT value FROM facets ORDER BY value")] == [
            "Z",
            "a",
            "a-",
            "b",
            "é",
        ]
        some = BitMap([2**31 - 9, 7])
        assert tx.numbers("SELECT revision FROM facets WHERE revision IN (?*)", some) == BitMap([2**31 - 9])
        assert tx.numbers("SELECT revision FROM facets WHERE revision IN (?*)", []) == BitMap()
        assert tx.value("SELECT count(*) FROM facets WHERE value NOT IN (?*)", {"a", "b"}) == 3
        assert repr(tx.value("SELECT sum(revision - revision + 1) FROM facets")) == "5"


def test_a_failed_or_discarded_write_leaves_nothing(access):
    with pytest.raises(ZeroDivisionError), access.writing() as tx:
        revisions.put(tx, memory("failed"))
        raise ZeroDivisionError
    with access.writing(dry_run=True) as tx:
        revisions.put(tx, memory("discarded"))
    with access.reading() as tx:
        assert not revisions.of_item(tx, "m1") and not keywords.postings(tx, "discard")


def test_a_reader_sees_one_state_and_the_next_sees_the_write(store, access):
    store.remember("first", tags=["ops"])
    with access.reading() as tx:
        assert len(facets.having(tx, "tag", "ops")) == 1
        store.remember("second", tags=["ops"])
        assert tx.value("SELECT count(*) FROM revisions") == 1
    with access.reading() as tx:
        assert len(facets.having(tx, "tag", "ops")) == 2


def test_keywords_are_the_same_terms_in_every_script(store):
    texts = ["周五不要部署api服务", "金曜日はデプロイしない", "금요일 배포 금지", "c++ blue-green OPS-77"]
    for text in texts:
        store.remember(text)
    for query, text in zip(["部署", "デプロイ", "배포", "ops-77"], texts, strict=True):
        assert [hit.text for hit in store.search.recall(query, mode="keyword")] == [text]


def test_writers_of_one_head_take_turns_and_only_one_meets_an_expectation(store):
    def write(n, expect=None):
        try:
            return store.remember(f"note {n}", write=Write(expect=expect)).version
        except Conflict:
            return None

    with ThreadPoolExecutor(6) as pool:
        assert set(pool.map(write, range(12))) == {f"main@v{n}" for n in range(1, 13)}
        assert [*filter(None, pool.map(write, range(12, 18), ["v12"] * 6))] == ["main@v13"]
    assert store.upkeep.fsck().ok


def test_a_writer_that_will_not_wait_is_told_that_the_store_is_busy(access):
    with access.writing(lane=Lane.ALONE), pytest.raises(StoreBusy), access.writing(wait=0, lane=Lane.FREE):
        pass


def test_a_job_runs_in_one_place_at_a_time(on_each_engine, access):
    def attempt(job):
        with store_of(on_each_engine) as other, other._access.only_one(job) as mine:
            got.append(mine)

    got = []
    with access.only_one("sleep") as first:
        for job in ("sleep", "other"):
            (thread := threading.Thread(target=attempt, args=[job])).start()
            thread.join()
    attempt("sleep")
    assert first and got == [False, True, True]


def test_a_sleep_stands_back_while_another_is_under_way(store, on_each_engine, monkeypatch):
    store.remember(
        "Expired", expires_at=datetime(2026, 2, 1, tzinfo=UTC), created_at=datetime(2026, 1, 1, tzinfo=UTC)
    )
    look, others = Run._look, []

    def look_while_another_starts(run):
        others.append(on_each_engine.json("cognitive-sleep", "--apply"))
        look(run)

    monkeypatch.setattr(Run, "_look", look_while_another_starts)
    assert store.sleep.run(apply=True).applied
    assert [(each["applied"], each["abort_reason"]) for each in others] == [
        (False, "another run is under way")
    ]
