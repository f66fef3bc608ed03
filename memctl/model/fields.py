"""Making and updating a memory from the fields that a caller gives."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any, TypedDict

import msgspec

from memctl.model import limits
from memctl.model.errors import BadInput
from memctl.model.items import Memory, Scope, new_memory_id

LABELS = ("kind", "external_id", "user", "agent", "source", "session", "speaker", "parent")
LISTS = ("tags", "supersedes", "derived_from", "cites")


class Fields(TypedDict, total=False):
    """A memory's fields besides its id and text. An update keeps those left out; None clears one."""

    kind: str
    importance: float
    tags: Sequence[str]
    external_id: str | None
    user: str | None
    agent: str | None
    source: str | None
    session: str | None
    turn: int | None
    speaker: str | None
    scope: Scope
    created_at: datetime
    expires_at: datetime | None
    pinned: bool
    captured: bool
    parent: str | None
    supersedes: Sequence[str]
    derived_from: Sequence[str]
    cites: Sequence[str]
    meta: dict[str, Any]


Given = dict[str, Any]
"""Some of a memory's fields by name, `id` and `text` among them."""

FIELD_NAMES = frozenset(Memory.__struct_fields__)


def new_memory(given: Given, now: datetime) -> Memory:
    return _checked({"id": new_memory_id(), "created_at": now, **given})


def updated_memory(memory: Memory, given: Given) -> Memory:
    return _checked({**msgspec.structs.asdict(memory), **given, "id": memory.id})


def _checked(fields: Given) -> Memory:
    if unknown := fields.keys() - FIELD_NAMES:
        raise BadInput(f"a memory has no field {min(unknown)!r}", hint="Put data of your own under `meta`.")
    if meta := fields.get("meta"):
        fields["meta"] = _as_stored(meta)
    try:
        memory = msgspec.convert(fields, Memory)
    except (msgspec.ValidationError, UnicodeEncodeError) as error:
        cause = str(error).replace("$.", "")
        raise BadInput(f"not a valid memory: {cause}", hint="Correct that field.") from None
    _check_sizes(memory)
    if not memory.text.strip():
        raise BadInput("the memory's text is empty", hint="Give the fact to remember.")
    if memory.scope == "session" and not memory.session:
        raise BadInput("a memory with scope `session` needs a session", hint="Name it with --session.")
    if memory.id in (*memory.supersedes, *memory.derived_from, memory.parent):
        raise BadInput(f"memory {memory.id} would refer to itself", hint="Name another memory.")
    if memory.tags:
        return msgspec.structs.replace(
            memory, tags=tuple(sorted({tag.strip() for tag in memory.tags} - {""}))
        )
    return memory


def _check_sizes(memory: Memory) -> None:
    limits.check_text(memory.text, "the memory's text", limits.TEXT_BYTES)
    for name in LABELS:
        if label := getattr(memory, name):
            limits.check_text(label, f"the memory's {name}", limits.LABEL_BYTES)
    for name in LISTS:
        for label in getattr(memory, name):
            limits.check_text(label, f"one of the memory's {name}", limits.LABEL_BYTES)


def _as_stored(meta: object) -> object:
    """`meta` as it will read back, so that writing it again is seen to change nothing."""
    limits.check_depth([meta])
    try:
        encoded = msgspec.json.encode(meta)
    except (TypeError, UnicodeEncodeError) as error:
        raise BadInput(f"`meta` is not JSON: {error}", hint="Use only what JSON can hold.") from None
    # Half a line, so that the memory still fits on one line of a memories file.
    if len(encoded) > limits.MEMORIES_LINE_BYTES // 2:
        raise limits.too_long("`meta`", limits.MEMORIES_LINE_BYTES // 2)
    return msgspec.json.decode(encoded)
