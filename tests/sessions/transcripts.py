"""Made-up transcripts in each program's layout."""

import json
from itertools import count

from memctl.storage.copying import every_table

TIME = "2026-02-01T10:00:00.000Z"
_NAMES = count()


def claude(role, content, *, reply=None, session="s1", **more):
    name = f"u{next(_NAMES)}"
    message = {"role": role, "content": content, **({"id": reply or name} if role == "assistant" else {})}
    return {"type": role, "uuid": name, "sessionId": session, "timestamp": TIME, "message": message, **more}


def codex(kind, **payload):
    return {"timestamp": TIME, "type": kind, "payload": payload}


def codex_item(role, text):
    return codex("response_item", type="message", role=role, content=[{"type": "input_text", "text": text}])


def jsonl(*records):
    return "".join(json.dumps(record) + "\n" for record in records).encode()


def write(memctl, name, content, mode="wb"):
    path = memctl.cwd / name
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open(mode) as file:
        file.write(content if isinstance(content, bytes) else json.dumps(content, indent=1).encode())
    return path


def say(memctl, *texts, session="chat", **labels):
    with memctl.open() as store:
        for text in texts:
            store.sessions.append(session, "user", text, **labels)


def spoken(memctl, *session):
    return [(turn["role"], turn["text"]) for turn in memctl.json("session", "show", *session)["turns"]]


def everything_stored(memctl):
    """Every value of every table, decrypted."""
    with memctl.open() as store, store._access.reading() as tx:
        return repr([tx.rows(f"SELECT * FROM {table}") for table in every_table() if table != "keywords"])
