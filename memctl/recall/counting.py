"""Counting what was recalled, without ever holding up or failing the recall."""

import threading
from collections.abc import Collection
from contextlib import suppress
from datetime import datetime
from weakref import WeakKeyDictionary

from memctl.access import Access
from memctl.model.errors import StoreUnavailable
from memctl.storage import usage
from memctl.storage.database import Database
from memctl.storage.transaction import Lane

_lock = threading.Lock()
_unwritten: WeakKeyDictionary[Database, dict[str, tuple[int, datetime]]] = WeakKeyDictionary()


def count_recall(access: Access, memory_ids: Collection[str]) -> None:
    """Call it once the search's transaction has ended.

    While another writer holds the store the counts stay in this process, and go in with its next recall.
    """
    if access.caller.read_only or not memory_ids:
        return
    now = access.now()
    with _lock:
        counts = _unwritten.setdefault(access.database, {})
        for memory_id in memory_ids:
            counts[memory_id] = counts.get(memory_id, (0, now))[0] + 1, now
        with suppress(StoreUnavailable):
            with access.writing(durable=False, wait=0, lane=Lane.USAGE) as tx:
                usage.add_recalls(tx, [(memory_id, *count) for memory_id, count in counts.items()])
            counts.clear()
