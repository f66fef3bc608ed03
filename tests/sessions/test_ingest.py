import shutil
from datetime import UTC, datetime

from tests.sessions.transcripts import claude, everything_stored, jsonl, spoken, write

TUESDAYS, FRANKFURT = "We deploy on Tuesdays", "Staging lives in Frankfurt"


def grow(memctl, *records):
    return write(memctl, "t.jsonl", jsonl(*records), "ab")


def counts(memctl, *arguments):
    result = memctl.json("ingest", *arguments)
    return result["turns"], result["created"]


def test_turns_that_say_something_become_captured_memories(memctl):
    long = " ".join(f"Step {n} is fine." for n in range(300))
    path = grow(memctl, claude("user", TUESDAYS), claude("assistant", "ok"), claude("assistant", long))
    assert counts(memctl, path) == (3, 4)
    first, *segments = sorted(memctl.json("list")["memories"], key=lambda memory: memory["turn"])
    assert (first["kind"], first["captured"], first["cites"]) == ("episodic", True, ["s1#1"])
    assert first["created_at"].startswith("2026-02-01T10:00")
    assert sorted(" ".join(each["text"] for each in segments).split()) == sorted(long.split())
    memctl.run("fsck")


def test_a_grown_transcript_adds_only_its_new_turns(memctl):
    path = grow(memctl, claude("user", TUESDAYS))
    counts(memctl, path)
    line = jsonl(claude("user", FRANKFURT))
    write(memctl, "t.jsonl", line[:40], "ab")
    assert counts(memctl, path) == (0, 0)
    write(memctl, "t.jsonl", line[40:], "ab")
    assert [counts(memctl, path), counts(memctl, path)] == [(1, 1), (0, 0)]
    assert counts(memctl, shutil.copy(path, memctl.cwd / "copy.jsonl")) == (0, 0)
    assert memctl.texts() == [FRANKFURT, TUESDAYS]


def test_a_rewritten_transcript_is_read_from_its_start(memctl):
    kept = claude("user", TUESDAYS)
    counts(memctl, grow(memctl, {"type": "summary", "summary": "x" * 500}, kept))
    assert counts(memctl, write(memctl, "t.jsonl", jsonl(kept, claude("user", FRANKFURT)))) == (1, 1)


def test_a_reply_that_goes_on_after_a_run_loses_and_doubles_nothing(memctl):
    counts(memctl, grow(memctl, claude("assistant", TUESDAYS, reply="m")))
    path = grow(memctl, claude("assistant", FRANKFURT, reply="m"))
    assert counts(memctl, path) == (1, 1)
    assert counts(memctl, shutil.copy(path, memctl.cwd / "copy.jsonl")) == (0, 0)


def test_words_said_twice_in_a_plain_file_are_two_turns(memctl):
    again = {"role": "user", "content": "ok"}
    counts(memctl, grow(memctl, again))
    assert counts(memctl, grow(memctl, again, again)) == (2, 0)
    assert counts(memctl, write(memctl, "elsewhere/t.json", [again] * 4)) == (1, 0)


def test_a_forgotten_turn_stays_forgotten_but_an_undone_ingest_can_be_repeated(memctl):
    path = grow(memctl, claude("user", TUESDAYS), claude("user", FRANKFURT))
    counts(memctl, path)
    memctl.run("undo")
    assert counts(memctl, path) == (0, 2)
    memctl.run("forget", memctl.json("list", "--grep", "Tuesdays")["memories"][0]["id"])
    memctl.remember("Something to roll back")
    memctl.run("rollback")
    assert counts(memctl, shutil.copy(path, memctl.cwd / "copy.jsonl")) == (0, 0)
    assert memctl.texts() == [FRANKFURT]
    assert "Tuesdays" not in memctl.json("summarize")["text"]
    assert memctl.json("intake")["targets"][0]["skipped"] == 1


def test_another_head_gets_the_turns_too_and_a_dry_run_leaves_no_trace(memctl):
    path = grow(memctl, claude("user", TUESDAYS))
    memctl.run("head", "new", "chats")
    assert [counts(memctl, path, "--dry-run"), counts(memctl, path)] == [(1, 1), (1, 1)]
    assert counts(memctl, path, "--head", "chats") == (0, 1)
    assert "Tuesdays" in memctl.json("summarize", "--dry-run")["text"]


def test_injected_context_is_not_captured_again(memctl):
    memctl.remember(TUESDAYS)
    for _ in range(5):
        block = memctl.json("context", "which day do we deploy?")["text"]
        assert TUESDAYS in block
        assert counts(memctl, grow(memctl, claude("user", block), claude("user", f"{block}\nok")))[1] == 0
    assert memctl.texts() == [TUESDAYS]


def test_credentials_are_redacted_and_reported(memctl):
    result = memctl.run("ingest", grow(memctl, claude("user", "Set DB_PASSWORD=plum-otter-91 on staging")))
    assert "redacted: 1" in result.err
    assert memctl.texts() == ["Set DB_PASSWORD=[redacted] on staging"]
    assert "otter" not in everything_stored(memctl)


def test_purged_and_deleted_turns_do_not_come_back(memctl):
    path = grow(memctl, claude("user", "The code is zebra-4417"), claude("user", TUESDAYS, session="s2"))
    counts(memctl, path)
    memctl.run("purge", memctl.json("list", "--grep", "zebra")["memories"][0]["id"], "--yes")
    memctl.run("session", "delete", "s2", "--yes")
    assert counts(memctl, shutil.copy(path, memctl.cwd / "copy.jsonl")) == (0, 0)
    assert "zebra" not in everything_stored(memctl)
    assert memctl.json("session", "list")["sessions"] == []


def test_a_hook_and_its_transcript_give_each_turn_once_and_in_order(memctl):
    with memctl.open() as store:
        path = grow(memctl, claude("user", "Where is staging?"))
        assert store.transcripts.catch_up(path).session_ids == ["s1"]
        store.sessions.append("s1", "user", "Where is staging?")
        store.sessions.append("s1", "assistant", FRANKFURT, time=datetime(2026, 2, 1, 10, 1, tzinfo=UTC))
        grow(
            memctl, claude("assistant", "Let me look."), claude("assistant", FRANKFURT), claude("user", "ok")
        )
        assert store.transcripts.catch_up(path).version == "main@v0"
    assert [text for _, text in spoken(memctl)] == ["Where is staging?", "Let me look.", FRANKFURT, "ok"]
