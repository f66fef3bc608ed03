"""Reads for screens, which stop once they have enough."""

from collections.abc import Iterator
from itertools import islice

from pyroaring import AbstractBitMap

from memctl.storage.transaction import Transaction

_FEW = 2000
"""So few revisions are quicker to sort than to find in the index of all."""


def latest(tx: Transaction, among: AbstractBitMap, count: int) -> list[int]:
    """Some memories, newest first. Of those that have one time, as in an import, the last stored is first."""
    order = "ORDER BY created_at DESC, n DESC"
    if len(among) <= _FEW:
        rows = tx.stream(f"SELECT n FROM revisions WHERE n IN (?*) {order}", list(among))
    else:
        rows = tx.stream(f"SELECT n FROM revisions WHERE created_at IS NOT NULL {order}")
    return list(islice((n for (n,) in rows if n in among), count))


def values_among(tx: Transaction, facet: str, among: AbstractBitMap) -> Iterator[str]:
    """The values of a facet that some revisions have. It skips from one value to the next."""
    value = ""
    while value := tx.value("SELECT min(value) FROM facets WHERE name = ? AND value > ?", facet, value):
        holders = tx.stream("SELECT revision FROM facets WHERE name = ? AND value = ?", facet, value)
        if any(n in among for (n,) in holders):
            yield value
