import json
import subprocess

import pytest


class Agent:
    """Fires hooks as Claude Code does."""

    def __init__(self, memctl, session="s1", whole_process=False, **fields):
        self.memctl, self.whole_process = memctl, whole_process
        self.fields = {"session_id": session, "cwd": str(memctl.cwd), **fields}

    def fire(self, event, **fields):
        payload = json.dumps({**self.fields, "hook_event_name": event, **fields})
        runner = self.memctl.process if self.whole_process else self.memctl.attempt
        result = runner("hook", event, stdin=payload)
        assert result.code == 0
        assert "error" not in result.err, result.err
        return json.loads(result.out or "{}")

    def told(self, event, **fields):
        return self.fire(event, **fields).get("hookSpecificOutput", {}).get("additionalContext", "")

    def start(self, source="startup"):
        return self.told("SessionStart", source=source)

    def prompt(self, text):
        return self.told("UserPromptSubmit", prompt=text)

    def turn(self, prompt, reply):
        context = self.prompt(prompt)
        assert self.fire("Stop", last_assistant_message=reply, stop_hook_active=False) == {}
        return context


@pytest.fixture
def agent_on():
    return Agent


@pytest.fixture
def agent(memctl):
    return Agent(memctl)


@pytest.fixture
def person(memctl, tmp_path):
    """Someone with an empty home folder, in a clean checkout named `shop`."""
    (tmp_path / "user").mkdir()
    subprocess.run(["git", "init", "-q", tmp_path / "shop"], check=True)
    from huggingface_hub.constants import HF_HUB_CACHE

    moved = {"CLAUDE_CONFIG_DIR": "", "CODEX_HOME": "", "XDG_CONFIG_HOME": "", "HF_HUB_CACHE": HF_HUB_CACHE}
    return memctl.using(cwd=tmp_path / "shop", HOME=str(tmp_path / "user"), **moved)
