import time

from memctl.recall.counting import count_recall
from memctl.storage.transaction import Lane


def test_feedback_is_kept_beside_the_history_and_outlives_an_edit(offline):
    memory_id = offline.remember("Standup is at 09:00")
    assert offline.json("feedback", memory_id[:6], "up")["version"] == "main@v1"
    offline.run("edit", memory_id, "Standup is at 10:30")
    offline.run("feedback", memory_id, "DOWN", "--reason", "moved again")
    use = offline.json("stats", memory_id)
    assert (use["up"], use["down"], use["version"]) == (1, 1, "main@v2")
    assert [(each["verdict"], each["reason"]) for each in use["feedback"]] == [
        ("down", "moved again"),
        ("up", None),
    ]
    assert "moved again" in offline.run("stats", memory_id).out


def test_bad_feedback_is_refused_and_changes_nothing(offline):
    memory_id = offline.remember("Standup is at 09:00")
    offline.fails(3, "feedback", "missing", "up")
    offline.fails(2, "feedback", memory_id, "sideways")
    offline.fails(5, "feedback", memory_id, "up", "--reason", "DB_PASSWORD=plum-otter-91")
    offline.fails(5, "feedback", memory_id, "up", "--reason", "x" * 5000)
    offline.using(MEMCTL_READ_ONLY="1").fails(6, "feedback", memory_id, "up")
    assert offline.json("stats", memory_id)["feedback"] == []


def test_counting_does_not_wait_for_a_writer_and_catches_up(offline):
    memory_id = offline.remember("Standup is at 09:00")
    with offline.open() as reader, offline.open() as writer:
        with writer._access.writing(lane=Lane.ALONE):
            started = time.monotonic()
            count_recall(reader._access, [memory_id])
            assert time.monotonic() - started < 5
        count_recall(reader._access, [memory_id])
    assert offline.json("stats", memory_id)["recalls"] == 2


def test_stats_of_the_store(offline):
    assert offline.json("stats")["store"]["bytes"] == 0
    old = offline.remember("Billing uses MySQL")
    new = offline.remember("Billing uses Postgres", "--supersedes", old)
    offline.remember("Prefers tabs", "--kind", "profile")
    offline.run("graph", "edge", "Billing", "Postgres")
    offline.run("feedback", new, "up")
    stats = offline.json("stats")
    assert stats["kinds"] == {"fact": 1, "profile": 1}
    assert [stats[key] for key in ("memories", "outdated", "entities", "edges", "up")] == [2, 1, 2, 1, 1]
    assert stats["store"]["versions"] == 4 and stats["store"]["bytes"] > 0
    assert "2 current, 1 superseded or expired" in offline.run("stats").out


def test_stats_counts_the_tokens_of_the_last_session_s_window(offline):
    assert offline.json("stats")["window_tokens"] == 0
    with offline.open() as store:
        store.sessions.append("chat", "user", "We deploy on Tuesdays")
    assert offline.json("stats")["window_tokens"] == offline.json("session", "window", "chat")["tokens"] > 0
