"""Each agent's names for hook events and their fields."""

import json
from typing import Any

from memctl.model import limits
from memctl.model.errors import BadInput, WrongUsage
from memctl.model.hooks import HookAnswer, HookEvent, Moment

_CLAUDE_EVENTS: dict[str, Moment] = {
    "SessionStart": "start",
    "UserPromptSubmit": "prompt",
    "Stop": "stop",
    "PreCompact": "compact",
    "SessionEnd": "end",
}
EVENTS: dict[str, dict[str, Moment]] = {
    "claude-code": _CLAUDE_EVENTS,
    "codex": _CLAUDE_EVENTS,
    "gemini": {
        "SessionStart": "start",
        "BeforeAgent": "prompt",
        "AfterAgent": "stop",
        "PreCompress": "compact",
        "SessionEnd": "end",
    },
    "cursor": {
        "sessionStart": "start",
        "beforeSubmitPrompt": "prompt",
        "afterAgentResponse": "stop",
        "preCompact": "compact",
        "sessionEnd": "end",
    },
}


class Payload:
    """The JSON object that an agent writes to a hook."""

    def __init__(self, written: bytes) -> None:
        if len(written) > limits.TRANSCRIPT_LINE_BYTES:
            raise limits.too_long("the hook's input", limits.TRANSCRIPT_LINE_BYTES)
        try:
            # Not msgspec, which refuses the half of a surrogate pair that JavaScript leaves in cut text.
            fields = json.loads(written.decode("utf-8-sig", "replace").strip() or "{}")
        except ValueError, RecursionError:
            fields = None
        if not isinstance(fields, dict):
            raise BadInput("the hook's input is not a JSON object", hint="An agent writes it to stdin.")
        self._fields: dict[str, Any] = fields

    def text(self, *names: str) -> str | None:
        """The first of the fields that holds any."""
        for name in names:
            value = self._fields.get(name)
            value = value[0] if isinstance(value, list) and value else value
            if isinstance(value, str) and value:
                return value.encode(errors="replace").decode()
        return None

    @property
    def folder(self) -> str | None:
        return self.text("cwd", "workspace_roots")

    @property
    def session(self) -> str | None:
        return self.text("session_id", "conversation_id")


def event_of(name: str, agent: str | None, payload: Payload) -> HookEvent:
    knowing = [each for each, events in EVENTS.items() if name in events]
    if not knowing:
        names = ", ".join(_CLAUDE_EVENTS)
        raise WrongUsage(
            f"there is no event {name[:40]!r}", hint=f"Use the agent's own name for it: {names}."
        )
    moment = EVENTS[knowing[0]][name]
    return HookEvent(
        moment=moment,
        # Cursor also runs the hooks in Claude Code's settings.
        agent="cursor" if payload.text("cursor_version") else agent or knowing[0],
        session=payload.session,
        prompt=payload.text("prompt"),
        reply=payload.text("last_assistant_message", "prompt_response", "text") if moment == "stop" else None,
        transcript=payload.text("transcript_path"),
        resumed=payload.text("source") == "resume",
        planning=payload.text("permission_mode", "composer_mode") == "plan",
        # Gemini CLI fires it before every request to its model, ahead of looking at the threshold.
        tentative=name == "PreCompress" and payload.text("trigger") == "auto",
    )


def reply_to(name: str, event: HookEvent, answer: HookAnswer) -> dict[str, object]:
    """Empty where the agent is to be told nothing."""
    if event.agent == "cursor":
        return {"continue": True, "additional_context": answer.context} if answer.context else {}
    reply: dict[str, object] = {"systemMessage": answer.message} if answer.message else {}
    if answer.context:
        reply["hookSpecificOutput"] = {"hookEventName": name, "additionalContext": answer.context}
    return reply
