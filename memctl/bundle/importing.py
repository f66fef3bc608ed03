"""Writing many memories into a head as one version, all or nothing."""

from collections import Counter
from collections.abc import Iterable

from msgspec import Struct

from memctl.history.draft import Draft
from memctl.history.memories import repeated, same_memory, store_memory
from memctl.model.credentials import redact_within
from memctl.model.errors import BadInput
from memctl.model.fields import Given, new_memory
from memctl.model.items import Memory
from memctl.storage import lineage, revisions


class Imported(Struct, frozen=True, kw_only=True):
    created: int = 0
    updated: int = 0
    unchanged: int = 0
    removed: int = 0
    skipped: int = 0
    """Forgotten memories, and earlier revisions of current ones."""
    redacted: int = 0
    version: str
    dry_run: bool = False


def put_records(draft: Draft, records: Iterable[tuple[str, Given]]) -> Counter[str]:
    """Each record comes with its place in its file. Returns counts under the names in `Imported`."""
    counts: Counter[str] = Counter()
    turns: Counter[str] = Counter()
    retired = lineage.retired(draft.tx, draft.base.version)
    for place, record in records:
        given, redacted = redact_within(record)
        counts["redacted"] += redacted
        if isinstance(session := given.get("session"), str) and "id" not in given:
            given.setdefault("turn", turns[session])
            turns[session] += 1
        try:
            memory = new_memory(given, draft.now)
            existing = draft.get(memory.id) if "id" in given else None
            if not isinstance(existing, Memory):
                # Two lines with ids of their own are two memories, however alike.
                existing = same_memory(
                    draft.tx, draft.live & draft.base.live if "id" in given else draft.live, memory
                )
            if existing:
                memory = repeated(existing, given)
        except BadInput as error:
            raise error.at(place) from None
        if existing:
            outdated = revisions.number_of(draft.tx, memory) in retired
        else:
            outdated = bool(
                revisions.of_item(draft.tx, memory.id) & retired or same_memory(draft.tx, retired, memory)
            )
        counts["skipped" if outdated else store_memory(draft, memory, existing)] += 1
    return counts
