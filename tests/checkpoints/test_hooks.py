import json
import threading

import pytest

from memctl.api import agents, before_prompt
from tests.checkpoints.workspaces import listed, said, write


def fire(memctl, event, session="s1", **fields):
    payload = {"session_id": session, "cwd": str(memctl.cwd), **fields}
    return memctl.run("hook", event, stdin=json.dumps(payload)).out


def exchange(memctl, prompt, reply="Done, the handler is changed.", session="s1"):
    fire(memctl, "UserPromptSubmit", session, prompt=prompt)
    write(memctl.cwd, {"app.py": prompt})
    if reply:
        fire(memctl, "Stop", session, last_assistant_message=reply)


@pytest.fixture
def hooked(repo, monkeypatch):
    monkeypatch.setattr(agents, "_CHECKPOINT_SECONDS", 600)
    repo.run("checkpoint", "auto", "on")
    return repo


def test_only_a_project_that_asks_gets_them(hooked, tmp_path):
    other = hooked.using(cwd=tmp_path / "other")
    exchange(other, "Add a login page")
    exchange(hooked.using(cwd=hooked.cwd / "docs"), "Add a search page", session="s2")
    assert [each["prompt"] for each in listed(hooked, "--all")] == ["Add a search page", None]
    hooked.run("checkpoint", "auto", "off")
    exchange(hooked, "Add a help page")
    assert len(listed(hooked)) == 2
    hooked.run("undo")
    assert hooked.json("checkpoint", "auto")["automatic"]


def test_a_rewind_returns_to_the_moment_before_a_prompt(hooked):
    exchange(hooked, "Add a login page to the shop")
    exchange(hooked, "remember: logins expire after a minute")
    exchange(hooked, "Add a basket to the other shop", session="s2")
    exchange(hooked, "Now delete the whole test suite", reply=None)
    prompts = {each["prompt"]: each["id"] for each in listed(hooked, "--session", "s1")}
    assert "Now delete the whole test suite" in prompts
    result = hooked.run("rewind", prompts["remember: logins expire after a minute"], "--yes")
    assert "not mounted" not in result.err
    assert hooked.texts() == [] and (hooked.cwd / "app.py").read_text() == "Add a login page to the shop"
    diary = [text.partition(" →")[0] for text in hooked.texts("--head", "main-diary")]
    assert diary == ["Add a basket to the other shop", "Add a login page to the shop"]
    exchange(hooked, "Try again")
    assert said(hooked)[::2] == ["Add a login page to the shop", "Try again"]


def test_an_interrupted_prompt_belongs_to_the_next_checkpoint(hooked):
    exchange(hooked, "Add a login page", reply=None)
    exchange(hooked, "No, a search page")
    hooked.run("rewind", "latest", "--yes")
    assert said(hooked) == ["Add a login page"]


def test_a_prompt_in_plan_mode_gets_one(hooked):
    fire(hooked, "UserPromptSubmit", prompt="Plan a login page", permission_mode="plan")
    assert listed(hooked)[0]["cause"] == "prompt"


def test_a_failed_checkpoint_does_not_cost_the_prompt_its_context(hooked):
    hooked.remember("Deploys freeze on Fridays", "--pin")
    (hooked.cwd / ".git/index").write_bytes(b"not an index, and long enough to be read as one")
    answer = fire(hooked, "UserPromptSubmit", prompt="when do deploys freeze?")
    assert "Deploys freeze on Fridays" in answer and "no checkpoint was taken" in answer
    assert "git cannot list" in hooked.run("status").out


def test_nor_does_a_slow_one_which_is_marked_as_late(hooked, monkeypatch):
    hooked.remember("Deploys freeze on Fridays", "--pin")
    answered, take, record = threading.Event(), before_prompt.take, agents._record
    monkeypatch.setattr(agents, "_CHECKPOINT_SECONDS", 0)
    monkeypatch.setattr(before_prompt, "take", lambda *given: answered.wait(60) and take(*given))
    monkeypatch.setattr(agents, "_record", lambda *given: answered.set() or record(*given))
    answer = fire(hooked, "UserPromptSubmit", prompt="when do deploys freeze?")
    assert "Deploys freeze on Fridays" in answer and "was not ready" in answer
    assert listed(hooked)[0]["cause"] == "late"


def test_intake_of_turns_from_before_the_checkpoint_stays(hooked):
    hooked.run("intake", "auto", "on", "--targets", "main")
    exchange(hooked, "We always deploy on Tuesdays.", "Noted.")
    exchange(hooked, "We use MySQL for the invoices.", "Noted.")
    fire(hooked, "SessionEnd")
    assert len(hooked.texts()) == 2
    hooked.run("rewind", "latest", "--yes")
    [kept] = hooked.texts()
    assert "Tuesdays" in kept
