"""Claude.ai's export."""

from collections.abc import Iterator

from memctl.model.encoding import fingerprint
from memctl.model.turns import Role, Said
from memctl.sessions.transcripts.heard import Heard, Reading, Record, label, table, texts_in

_ROLES: dict[str, Role] = {"human": "user", "assistant": "assistant"}


def recognises(record: Record) -> bool:
    return isinstance(record.get("chat_messages"), list)


def read(record: Record, reading: Reading) -> Iterator[Heard]:
    session = label(record.get("uuid")) or fingerprint(repr(record["chat_messages"][:1]))
    time = reading.time(record.get("created_at"))
    for message in map(table, record["chat_messages"]):
        time = reading.time(message.get("created_at")) or time
        # Where there are blocks, `text` repeats them with the reasoning mixed in.
        texts = texts_in(message.get("content") or message.get("text"))
        if role := _ROLES.get(str(message.get("sender"))):
            yield Heard(
                session=session,
                source="claude",
                said=Said(role=role, text="\n\n".join(texts), time=time),
                key=label(message.get("uuid")),
                title=label(record.get("name")),
            )
