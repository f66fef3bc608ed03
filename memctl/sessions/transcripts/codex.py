"""Codex's rollouts. Each turn is there twice: as an event, and among what the model was sent."""

import re
from collections.abc import Iterator

from memctl.model.encoding import fingerprint
from memctl.model.turns import Role, Said
from memctl.sessions.transcripts.heard import Heard, Reading, Record, label, table, texts_in

SOURCE = "codex"
_TYPES = ("session_meta", "event_msg", "response_item", "turn_context", "world_state", "compacted")
_EVENT_ROLES: dict[str, Role] = {
    "user_message": "user",
    "UserMessage": "user",
    "agent_message": "assistant",
    "AgentMessage": "assistant",
}
_INJECTED = re.compile(r"<[a-z_ -]+[ >]|# AGENTS\.md")


def recognises(record: Record) -> bool:
    return record.get("type") in _TYPES


def read(record: Record, reading: Reading) -> Iterator[Heard]:
    carried, payload = reading.carried, table(record.get("payload"))
    if record["type"] == "session_meta" and carried.session is None:
        carried.session = label(payload.get("id") or payload.get("session_id"))
        carried.folder = label(payload.get("cwd"))
        carried.is_subagent = "subagent" in table(payload.get("source"))
    elif carried.is_subagent:
        return
    elif record["type"] == "event_msg":
        yield from _event(record, payload, reading)
    elif record["type"] == "response_item" and not carried.has_events and payload.get("type") == "message":
        yield from _fallback(record, payload, reading)


def _event(record: Record, payload: Record, reading: Reading) -> Iterator[Heard]:
    item = table(payload.get("item")) if payload.get("type") == "item_completed" else payload
    role = _EVENT_ROLES.get(str(item.get("type")))
    texts = texts_in(item.get("message", item.get("content"))) if role else []
    if not (role and texts):
        return
    # An earlier run may have ended between this turn's copy and its event.
    read_before = not reading.held and reading.carried.last == fingerprint(role, texts)
    reading.held, reading.carried.last, reading.carried.has_events = [], None, True
    if not read_before:
        yield _heard(record, role, texts, reading)


def _fallback(record: Record, payload: Record, reading: Reading) -> Iterator[Heard]:
    """A prompt is held back until its reply shows that no event is coming."""
    role, texts = payload.get("role"), texts_in(payload.get("content"))
    if role == "user":
        texts = [text for text in texts if not _INJECTED.match(text)]
    if role in ("user", "assistant") and texts:
        reading.carried.last = fingerprint(role, texts)
        reading.held.append(_heard(record, role, texts, reading))
        if role == "assistant":
            yield from reading.held
            reading.held = []


def _heard(record: Record, role: Role, texts: list[str], reading: Reading) -> Heard:
    return Heard(
        session=reading.carried.session or reading.stem,
        source=SOURCE,
        said=Said(role=role, text="\n\n".join(texts), time=reading.time(record.get("timestamp"))),
        folder=reading.carried.folder,
    )
