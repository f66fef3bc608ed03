"""Messages with a role and a content: one to a record, or a conversation's under `messages`."""

import re
from collections.abc import Iterator

from memctl.model.encoding import fingerprint
from memctl.model.turns import Role, Said
from memctl.sessions.transcripts.heard import Heard, Reading, Record, label, table, texts_in, whole

_ROLES: dict[str, Role] = {
    "user": "user",
    "human": "user",
    "assistant": "assistant",
    "ai": "assistant",
    "model": "assistant",
}
_LEFT_OUT = ("system", "developer", "tool", "function")
_SESSION_KEYS = ("session", "session_id", "sessionId", "conversation_id")
_CONTENT_KEYS = ("content", "text", "parts")
_TIME_KEYS = ("timestamp", "created_at", "time")
_REASONING = re.compile(r"\A<(think|thinking)>.*?(?:</\1>|\Z)", re.DOTALL)


def recognises(record: Record) -> bool:
    is_message = "role" in record and any(name in record for name in _CONTENT_KEYS)
    return is_message or isinstance(record.get("messages"), list)


def read(record: Record, reading: Reading) -> Iterator[Heard]:
    alone = not isinstance(record.get("messages"), list)
    session = reading.carried.session if alone else label(_first(record, *_SESSION_KEYS, "id"))
    for message in [record] if alone else map(table, record["messages"]):
        said = _said(message, reading)
        if said is None:
            continue
        session = label(_first(message, *_SESSION_KEYS)) or session or _named_after(said, reading)
        if alone:
            reading.carried.session = session
        yield Heard(session=session, source="chat", said=said, title=label(record.get("title")))


def _said(message: Record, reading: Reading) -> Said | None:
    name = str(message.get("role")).strip().lower()
    role = _ROLES.get(name)
    if not role and name not in _LEFT_OUT:
        reading.unknown[f"role {whole(name[:40])}"] += 1
    text = "\n\n".join(texts_in(_first(message, *_CONTENT_KEYS)))
    if not (role and text):
        return None
    return Said(
        role=role,
        text=_REASONING.sub("", text) if role == "assistant" else text,
        speaker=label(_first(message, "name", "speaker")),
        time=reading.time(_first(message, *_TIME_KEYS)),
    )


def _named_after(opening: Said, reading: Reading) -> str:
    """The same while the file grows or moves, and another for other conversations in files of that name."""
    words = fingerprint(opening.text)
    reading.openings[words] += 1
    return f"{reading.stem}-{fingerprint(words, reading.openings[words])[:8]}"


def _first(record: Record, *names: str) -> object:
    return next((record[name] for name in names if record.get(name) is not None), None)
