import subprocess
import sys
from datetime import datetime, timedelta

import pytest

from memctl.intake.automatic import LEASE
from tests.sessions.transcripts import claude, jsonl, say, write

TUESDAYS = "We deploy on Tuesdays"
FOUR_TURNS = (TUESDAYS, "ok", "go on", "thanks")
KILLED_AT_SECOND_TARGET = """
import os
from memctl import Store
from memctl.intake import running
finish, finished = running.finish, []
def dying(tx, target):
    finish(tx, target)
    if finished:
        os._exit(9)
    finished.append(target)
running.finish = dying
Store.open().intake.run_due()
"""


@pytest.fixture
def wait(move_clock):
    return lambda seconds: move_clock(seconds=seconds)


@pytest.fixture
def both(memctl):
    memctl.run("head", "new", "notes")
    memctl.run("intake", "auto", "on", "--targets", "main", "notes")


def run_due(memctl):
    with memctl.open() as store:
        return store.intake.run_due()


def versions(memctl):
    return [head["version"] for head in memctl.json("head", "list")["heads"]]


def test_it_is_due_after_four_user_turns_once_idle(memctl, both, wait):
    say(memctl, *FOUR_TURNS[:3])
    assert run_due(memctl) is None
    say(memctl, FOUR_TURNS[3])
    last = datetime.fromisoformat(memctl.json("session", "list")["sessions"][0]["updated_at"])
    assert run_due(memctl) >= last + timedelta(seconds=60) and memctl.texts() == []
    wait(61)
    assert run_due(memctl) is None
    assert memctl.texts() == memctl.texts("--head", "notes") == [TUESDAYS]
    [intake] = memctl.json("intake", "list")["intakes"]
    assert intake["automatic"] and memctl.json("log")["versions"][0]["via"] == "intake"


def test_many_tokens_or_a_flush_make_it_due_too(memctl, both):
    say(memctl, "word " * 1700, session="long")
    say(memctl, TUESDAYS, session="short")
    due = {job["session"]: bool(job["due"]) for job in memctl.json("intake", "auto")["jobs"]}
    assert due == {"long": True, "short": False}
    assert memctl.json("intake", "auto", "run", "--now")["jobs"] == []
    assert memctl.texts() == [TUESDAYS]


def test_a_new_target_gets_later_turns_only_unless_asked(memctl):
    say(memctl, TUESDAYS)
    memctl.run("intake", "auto", "on", "--targets", "main")
    say(memctl, "I prefer tabs")
    memctl.run("ingest", write(memctl, "old.jsonl", jsonl(claude("user", "I prefer tea"))), "--no-memories")
    memctl.run("intake", "auto", "run", "--now")
    assert memctl.texts() == ["I prefer tabs"]
    memctl.run("intake", "auto", "on", "--targets", "main", "--backfill")
    memctl.run("intake", "auto", "run")
    assert memctl.texts() == ["I prefer tabs", "I prefer tea", TUESDAYS]


def test_turns_said_while_it_was_off_are_never_taken(memctl, both):
    say(memctl, TUESDAYS)
    memctl.run("intake", "auto", "off")
    say(memctl, "I prefer tea")
    with memctl.open() as store:
        assert store.intake.auto_on(["main"], scope="user", unless_chosen=True).targets == []
    memctl.run("intake", "auto", "on", "--targets", "main")
    say(memctl, "I prefer tabs")
    memctl.run("intake", "auto", "run", "--now")
    assert memctl.texts() == ["I prefer tabs"]


def test_a_projects_targets_get_only_its_own_sessions(memctl, tmp_path):
    elsewhere = memctl.using(cwd=tmp_path / "elsewhere")
    memctl.run("intake", "auto", "on", "--targets", "main", "--scope", "project")
    memctl.run("session", "add", "ours", TUESDAYS)
    elsewhere.run("session", "add", "theirs", "I prefer tea")
    elsewhere.run("intake", "auto", "run", "--now")
    assert memctl.texts() == [TUESDAYS]


def test_a_kill_between_targets_loses_nothing_and_writes_nothing_twice(memctl, both, wait):
    memctl.run("config", "set", "intake.idle_seconds", "0")
    say(memctl, *FOUR_TURNS)
    assert subprocess.run([sys.executable, "-c", KILLED_AT_SECOND_TARGET], env=memctl.env).returncode == 9
    assert versions(memctl) == ["main@v1", "notes@v0"]
    assert [(job["head"], job["position"]) for job in memctl.json("intake", "auto")["jobs"]] == [("notes", 0)]
    wait(LEASE.total_seconds() + 1)
    assert run_due(memctl) is None
    assert versions(memctl) == ["main@v1", "notes@v1"]


def test_several_processes_run_a_job_once(memctl, offline, both):
    memctl.run("config", "set", "intake.idle_seconds", "0")
    say(memctl, *FOUR_TURNS)
    for process in [offline.start("intake", "auto", "run") for _ in range(4)]:
        assert process.communicate() and process.returncode == 0
    [intake] = memctl.json("intake", "list")["intakes"]
    assert [target["attempts"] for target in intake["targets"]] == [1, 1]
    assert versions(memctl) == ["main@v1", "notes@v1"]


def test_the_position_waits_for_a_failed_target_until_it_is_abandoned(memctl, both, wait):
    memctl.run("config", "set", "intake.distiller", "llm")
    say(memctl, *FOUR_TURNS)
    wait(61)
    first = run_due(memctl)
    say(memctl, "I prefer tabs")
    wait(125)
    assert run_due(memctl) > first + timedelta(seconds=100)
    assert {(job["position"], job["intake"]) for job in memctl.json("intake", "auto")["jobs"]} == {(0, 1)}
    memctl.run("config", "unset", "intake.distiller")
    memctl.run("intake", "abandon", "--target", "main")
    memctl.run("intake", "auto", "run", "--now")
    assert (memctl.texts(), memctl.texts("--head", "notes")) == (["I prefer tabs"], [])


def test_status_says_when_the_only_target_was_deleted(memctl):
    memctl.run("head", "new", "team")
    memctl.run("intake", "auto", "on", "--targets", "team")
    memctl.run("head", "delete", "team")
    assert "Automatic intake has stopped" in memctl.run("status").out
