"""mem0's `history()`: events, of which each memory's last says what it is now."""

from collections.abc import Iterable, Iterator
from typing import Any

from memctl.model.fields import Given

_OF_THE_EVENT = ("id", "memory_id", "old_memory", "new_memory", "event", "is_deleted")


def replay_history(values: Iterable[tuple[str, Any]]) -> Iterator[tuple[str, Any]]:
    """Values that are no events pass through. A memory that ends deleted is left out."""
    latest: dict[str, tuple[str, Given]] = {}
    for place, value in values:
        if not (isinstance(value, dict) and "new_memory" in value and "memory_id" in value):
            yield place, value
        elif value.get("event") == "DELETE" or value.get("is_deleted"):
            latest.pop(str(value["memory_id"]), None)
        else:
            rest = {name: each for name, each in value.items() if name not in _OF_THE_EVENT}
            memory = {**rest, "id": value["memory_id"], "memory": value["new_memory"]}
            latest[str(value["memory_id"])] = place, memory
    yield from latest.values()
