"""Many writers and readers on one database."""

import numpy as np
import pytest

from memctl.history import memories
from memctl.history.write import operation
from memctl.model.errors import StoreBusy
from memctl.model.filters import Filter
from memctl.recall import nearby
from memctl.storage import vector_index
from memctl.storage.transaction import Lane
from tests.driver import eventually
from tests.serving import store_of


def test_a_writer_waits_only_for_its_own_head_and_a_late_commit_is_found(on_postgres):
    on_postgres.run("head", "new", "slow")
    on_postgres.remember("Lunch is at noon", "--tag", "ops")
    where = Filter(tags=("ops",))
    with store_of(on_postgres) as store:
        slow = store.on_head("slow")
        with operation(slow._access, "remember", lane=Lane.FREE) as opened:
            memories.remember(draft := opened.draft(), {"text": "Deploys freeze on Fridays", "tags": ["ops"]})
            impatient = type(store)(store._access.changed(patience=0.3))
            impatient.remember("Deploys need two approvals", tags=["ops"])
            impatient.heads.tag("meanwhile")
            with pytest.raises(StoreBusy):
                impatient.on_head("slow").remember("Not yet")
            # This fills the caches past the number that the slow writer holds.
            assert store.recall("deploys", where=where)[0].text == "Deploys need two approvals"
            draft.commit()
        for mode in ("keyword", "vector"):
            [hit] = slow.search.recall("deploys freeze", where=where, mode=mode)
            assert hit.text == "Deploys freeze on Fridays"
        assert store.upkeep.fsck().ok


@pytest.fixture
def through_the_index(monkeypatch):
    """Lets a small store take the path of a big one, and counts what the index returned."""
    monkeypatch.setattr(nearby, "SCANNED", 0)
    monkeypatch.setattr(nearby, "_SMALLEST_SHARE", 0)
    found, nearest = [], vector_index.nearest
    monkeypatch.setattr(vector_index, "nearest", lambda *given: found.append(nearest(*given)) or found[-1])
    return found


def test_better_matches_that_are_not_visible_do_not_crowd_out_one_that_is(
    postgres, on_postgres, through_the_index
):
    from tests.bench.notes import other_notes

    visible = [*other_notes(420, seed=2), "The felines are fed at dawn"]
    on_postgres.load([{"text": text, "user": "kim"} for text in visible] + ["When do the cats eat?"])
    url = on_postgres.env["MEMCTL_STORE"]
    [(revision, signs)] = postgres.sql(
        url, "SELECT revision, signs FROM vector_signs ORDER BY revision DESC LIMIT 1"
    )
    bits, chance = np.frombuffer(signs, np.uint8), np.random.default_rng(1)
    rivals = (bits ^ np.packbits(chance.random(8 * len(bits)) < 0.1) for _ in range(2000))
    values = ", ".join(f"({revision}, '\\x{each.tobytes().hex()}')" for each in rivals)
    postgres.sql(url, f"INSERT INTO vector_signs (revision, signs) VALUES {values}")
    assert (
        on_postgres.recalled("When do the cats eat?", "--user", "kim", "--mode", "vector")[0] == visible[-1]
    )
    assert through_the_index[0] and revision not in dict(through_the_index[0])
    scans = "SELECT idx_scan FROM pg_stat_user_indexes WHERE indexrelname = 'vector_signs_by_nearness'"
    eventually(lambda: postgres.sql(url, scans)[0][0])


def test_the_resident_process_serves_each_caller_its_own_store(postgres, on_postgres):
    warm = on_postgres.using(MEMCTL_NO_DAEMON="0")
    try:
        assert warm.process("remember", "Kept on the server").code == 0
        eventually(lambda: warm.json("daemon", "status")["running"])
        assert "Kept on the server" in warm.process("recall", "server").out
        assert "Kept" not in warm.using(MEMCTL_STORE="local").process("recall", "server").out
        assert warm.json("daemon", "status")["requests"] == 2
    finally:
        warm.run("daemon", "stop")
