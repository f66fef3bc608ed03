"""Reading a view's memories in order."""

from pyroaring import BitMap

from memctl.model.items import Memory
from memctl.model.refs import folded
from memctl.storage import revisions
from memctl.storage.sqlite import Transaction


def newest_first(tx: Transaction, among: BitMap, limit: int | None, grep: str | None = None) -> list[Memory]:
    """`grep` is plain text, matched in any letter case."""
    if limit is not None and grep is None and limit < len(among):
        among = revisions.newest(tx, among, limit)
    wanted = folded(grep or "")
    found = [
        memory
        for _, memory in revisions.stream(tx, among)
        if isinstance(memory, Memory) and (not wanted or wanted in folded(memory.text))
    ]
    found.sort(key=lambda memory: (memory.created_at, memory.turn or 0, memory.id), reverse=True)
    return found[:limit]
