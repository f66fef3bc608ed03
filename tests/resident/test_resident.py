import json
import os
import shutil
import signal
import stat
import subprocess
import sys
from pathlib import Path

import pytest

from memctl.places import Places
from memctl.relay.client import ask
from memctl.relay.wire import open_socket, receive
from memctl.resident.background import Background
from memctl.storage.transaction import Lane
from tests.driver import Memctl, eventually


def has_exited(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True).stdout
    return state.strip()[:1] in ("", "Z")


def status(memctl):
    return memctl.json("daemon", "status")


def started(memctl):
    assert memctl.process("remember", "Deploys freeze on Fridays").code == 0
    return eventually(lambda: status(memctl).get("pid"))


@pytest.fixture
def warm(tmp_path):
    """A store whose path is far longer than a socket's may be."""
    memctl = Memctl(tmp_path / ("long-" * 30) / "home", tmp_path / "work", MEMCTL_NO_DAEMON="0")
    yield memctl
    memctl.run("daemon", "stop")


def test_it_serves_commands_with_the_results_of_one_process(warm):
    started(warm)
    warm.load(["The cache lives in Redis"])
    query = ("recall", "where is the cache?", "--json")
    read_only = warm.using(MEMCTL_READ_ONLY="1")
    served = read_only.process(*query)
    assert status(warm)["requests"] == 1
    assert served == read_only.using(MEMCTL_NO_DAEMON="1").process(*query)
    assert json.loads(served.out)["hits"][0]["text"] == "The cache lives in Redis"
    assert stat.S_IMODE((warm.home / "data/run/socket").stat().st_mode) == 0o600


def test_each_request_has_its_callers_settings_and_input(warm):
    started(warm)
    assert warm.using(MEMCTL_READ_ONLY="1").process("remember", "refused").code == 6
    assert warm.using(MEMCTL_HEAD="absent").process("recall", "anything").code == 3
    written = warm.using(TZ="Asia/Tokyo").process("remember", "-", "--json", stdin="Łódź 東京 ✓\n")
    memory = warm.json("show", json.loads(written.out)["id"])
    assert (memory["text"], memory["created_at"][-6:]) == ("Łódź 東京 ✓", "+09:00")
    assert status(warm)["requests"] == 3


def test_racing_commands_start_one_and_lose_no_write(warm):
    racers = [warm.start("remember", f"Racer number {n} was here") for n in range(6)]
    assert [racer.communicate()[0].split()[0] for racer in racers] == [b"created"] * 6
    pid = eventually(lambda: status(warm).get("pid"))
    assert len(warm.texts()) == 6
    if sys.platform == "linux":
        home = f"MEMCTL_HOME={warm.home}".encode()
        listed = subprocess.run(["ps", "-eo", "pid=,args="], capture_output=True, text=True).stdout
        residents = [line.split()[0] for line in listed.splitlines() if "memctl.resident" in line]
        assert [each for each in residents if home in environment_of(each)] == [str(pid)]


def environment_of(pid):
    try:
        return Path(f"/proc/{pid}/environ").read_bytes()
    except OSError:
        return b""


@pytest.mark.parametrize(
    "event",
    [
        "stop",
        "store deleted",
        pytest.param("store replaced", marks=pytest.mark.sqlite_only),
        "config changed",
        "idle",
    ],
)
def test_it_exits(warm, event):
    if event == "idle":
        warm.run("config", "set", "daemon.idle_seconds", "2")
    pid = started(warm)
    store = warm.home / "data/store.db"
    if event == "stop":
        assert warm.json("daemon", "stop")["stopped"]
    elif event == "store deleted":
        shutil.rmtree(warm.home)
    elif event == "store replaced":
        shutil.copy(store, f"{store}.copy")
        os.replace(f"{store}.copy", store)
    elif event == "config changed":
        warm.run("config", "set", "recall.k", "2")
    eventually(lambda: has_exited(pid))
    assert status(warm) == {"running": False}


def test_it_gives_way_to_another_installation(warm, monkeypatch):
    pid = started(warm)
    monkeypatch.setattr("memctl.__version__", "99.0")
    assert ask(Places(warm.env, "/"), "run", ()) is None
    eventually(lambda: has_exited(pid))


def test_a_killed_one_is_replaced(warm):
    pid = started(warm)
    os.kill(pid, signal.SIGKILL)
    eventually(lambda: has_exited(pid))
    assert "Deploys freeze" in warm.process("recall", "deploys").out
    assert eventually(lambda: status(warm).get("pid")) != pid


def test_a_write_whose_reply_was_lost_is_not_made_twice(warm):
    """The test stands where the resident process would: it makes the write, then hangs up."""
    from memctl.resident.commands import run_relayed

    warm.remember("The first memory")
    (warm.home / "data/run").mkdir()
    listener = open_socket(str(warm.home / "data/run"), listen=True)
    client = warm.start("remember", "Expires soon", "--ttl", "1h", "--expect", "v1", "--json")
    connection = type(listener)(fileno=listener._accept()[0])
    with warm.open() as store:
        code, out, _ = run_relayed(store, Background(), *receive(connection)[2])
    connection.close()
    listener.close()
    assert code == 0
    assert json.loads(client.communicate()[0]) == json.loads(out)
    assert len(warm.json("log")["versions"]) == 2


def test_a_recall_is_answered_while_a_write_waits_for_the_store(warm):
    started(warm)
    with warm.open() as store, store._access.writing(lane=Lane.ALONE):
        writer = warm.start("remember", "Waits for its turn")
        eventually(lambda: status(warm)["requests"] == 1)
        assert "Deploys freeze" in warm.process("recall", "deploys").out
        assert writer.poll() is None
    assert writer.communicate()[0].startswith(b"created")


def test_the_client_and_help_import_nothing_heavy(warm):
    started(warm)

    def imported(*arguments):
        log = warm.using(PYTHONPROFILEIMPORTTIME="1").process(*arguments).err
        return {line.rpartition("|")[2].strip() for line in log.splitlines()}

    heavy = {"numpy", "onnxruntime", "rich", "git", "apsw", "huggingface_hub"}
    served = imported("recall", "deploys")
    assert "memctl.relay.client" in served
    assert not served & {*heavy, "click", "msgspec", "json"}
    assert not imported("--help") & {*heavy, "msgspec"}
    assert not imported("recall", "--help") & heavy
