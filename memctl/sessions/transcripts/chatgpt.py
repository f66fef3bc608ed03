"""ChatGPT's export, in which a conversation is a tree with the edits that were abandoned."""

import re
from collections.abc import Iterator

from memctl.model.encoding import fingerprint
from memctl.model.turns import Said
from memctl.sessions.transcripts.heard import Heard, Reading, Record, label, table, texts_in

_CITATION = re.compile("\ue200[^\ue200\ue201]*\ue201|[\ue200-\ue204]")


def recognises(record: Record) -> bool:
    return isinstance(record.get("mapping"), dict)


def read(record: Record, reading: Reading) -> Iterator[Heard]:
    if record.get("is_do_not_remember"):
        return
    nodes = {key: table(node) for key, node in record["mapping"].items()}
    session = label(record.get("conversation_id") or record.get("id")) or fingerprint(min(nodes, default=""))
    time = reading.time(record.get("create_time"))
    for key in _branch(nodes, label(record.get("current_node"))):
        message = table(nodes[key].get("message"))
        role, content = table(message.get("author")).get("role"), table(message.get("content"))
        time = reading.time(message.get("create_time")) or time
        if role in ("user", "assistant") and _is_shown(message):
            text = _CITATION.sub("", "\n\n".join(texts_in(content.get("parts"))))
            yield Heard(
                session=session,
                source="chatgpt",
                said=Said(role=role, text=text, time=time),
                key=key,
                title=label(record.get("title")),
            )


def _is_shown(message: Record) -> bool:
    return (
        message.get("recipient") in (None, "all")
        and table(message.get("content")).get("content_type") in ("text", "multimodal_text")
        and not table(message.get("metadata")).get("is_visually_hidden_from_conversation")
    )


def _branch(nodes: dict[str, Record], current: str | None) -> list[str]:
    """From the root to the current node, or else to the newest leaf."""
    if current not in nodes:
        parents = {label(node.get("parent")) for node in nodes.values()}
        leaves = [key for key in reversed(nodes) if key not in parents] or list(nodes)
        current = max(leaves, key=lambda key: _created(nodes[key]), default=None)
    way: dict[str, None] = {}
    while current is not None and current in nodes and current not in way:
        way[current] = None
        current = label(nodes[current].get("parent"))
    return list(reversed(way))


def _created(node: Record) -> float:
    time = table(node.get("message")).get("create_time")
    return time if isinstance(time, int | float) else 0
