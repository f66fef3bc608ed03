"""Claude Code's transcripts."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from memctl.model.encoding import fingerprint
from memctl.model.turns import Role, Said
from memctl.sessions.transcripts.heard import Heard, Reading, Record, label, table, texts_in

SOURCE = "claude-code"
_HOUSEKEEPING = (
    *("system", "summary", "progress", "attachment", "file-history-snapshot", "queue-operation"),
    *("custom-title", "ai-title", "last-prompt", "permission-mode", "agent-name", "pr-link"),
)
_NOT_CONVERSATION = ("isMeta", "isSidechain", "isCompactSummary", "isApiErrorMessage")
_NOT_TYPED = (
    *("<command-name>", "<command-message>", "<local-command-", "<task-notification>", "<bash-"),
    *("[Request interrupted", "Stop hook feedback:"),
)
_INSERTED = re.compile(
    r"^[ \t]*<(system-reminder|ide_opened_file|ide_selection|user-prompt-submit-hook|session-start-hook)>"
    r".*?(?:</\1>|\Z)",
    re.DOTALL | re.MULTILINE,
)


def recognises(record: Record) -> bool:
    kind = record.get("type")
    return kind in _HOUSEKEEPING or (kind in ("user", "assistant") and "message" in record)


def read(record: Record, reading: Reading) -> Iterator[Heard]:
    carried = reading.carried
    carried.session = label(record.get("sessionId")) or carried.session
    carried.folder = carried.folder or label(record.get("cwd"))
    role, texts = _spoken(record)
    if not texts:
        return
    reply = label(table(record.get("message")).get("id")) if role == "assistant" else None
    key = reply or label(record.get("uuid"))
    same_reply = bool(reply) and carried.last == fingerprint(key)
    carried.last = fingerprint(key)
    text = "\n\n".join(texts)
    if same_reply and reading.held:
        start = reading.held[0]
        if not start.said.text.endswith(text):
            reading.held[0] = replace(start, said=replace(start.said, text=f"{start.said.text}\n\n{text}"))
        return
    yield from reading.held
    reading.held = [
        Heard(
            session=carried.session or reading.stem,
            source=SOURCE,
            said=Said(role=role, text=text, time=reading.time(record.get("timestamp"))),
            key=key,
            continues=same_reply,
            folder=carried.folder,
        )
    ]


def _spoken(record: Record) -> tuple[Role, list[str]]:
    message, attachment = table(record.get("message")), table(record.get("attachment"))
    if any(map(record.get, _NOT_CONVERSATION)) or message.get("model") == "<synthetic>":
        return "user", []
    if record["type"] == "assistant":
        return "assistant", texts_in(message.get("content"))
    if record["type"] == "user":
        return "user", _typed(message.get("content", record["message"]))
    queued = attachment.get("type") == "queued_command" and attachment.get("commandMode") in (None, "prompt")
    return "user", _typed(attachment.get("prompt")) if queued else []


def _typed(content: object) -> list[str]:
    texts = (_INSERTED.sub("", text).strip() for text in texts_in(content))
    return [text for text in texts if text and not text.startswith(_NOT_TYPED)]
