"""Finding revisions by a field's value. Results span all history; intersect them with a view."""

from collections.abc import Callable, Iterator

from pyroaring import AbstractBitMap, BitMap, FrozenBitMap

from memctl.model.facets import facets_of
from memctl.model.items import Item
from memctl.storage.transaction import Transaction


def add(tx: Transaction, revision: int, item: Item) -> None:
    tx.run_many("INSERT INTO facets VALUES (?, ?, ?)", [(*facet, revision) for facet in facets_of(item)])


def lookup(tx: Transaction, name: str, value: str) -> BitMap:
    """For a value that few revisions have."""
    return BitMap(
        n for (n,) in tx.stream("SELECT revision FROM facets WHERE name = ? AND value = ?", name, value)
    )


def having(tx: Transaction, name: str, value: str) -> FrozenBitMap:
    """For a value that many revisions may have."""
    sql = "SELECT revision FROM facets WHERE name = ? AND value = ? AND revision > ?"
    return topped_up(tx, "facets", (name, value), lambda after: tx.numbers(sql, name, value, after))


def topped_up(tx: Transaction, cache_name: str, key: object, after: Callable[[int], BitMap]) -> FrozenBitMap:
    """A cached set of revisions. Revisions never change, so only newer ones have to be read."""
    cache = tx.cache(cache_name, 5000)
    known: tuple[FrozenBitMap, int] = cache.get(key, (FrozenBitMap(), 0))
    found, read_up_to = known
    if latest_revision(tx) > read_up_to:
        settled = max(tx.settled_revision(), read_up_to)
        found = found | after(read_up_to)
        cache[key] = found, settled
    return found


def latest_revision(tx: Transaction) -> int:
    return tx.latest_revision()


def supersessions(tx: Transaction) -> frozenset[tuple[int, int]]:
    """Each pair of a revision and a revision of a memory that it supersedes."""
    cache = tx.cache("supersessions", 1)
    known: tuple[frozenset[tuple[int, int]], int] = cache.get("pairs", (frozenset(), 0))
    pairs, read_up_to = known
    if latest_revision(tx) > read_up_to:
        settled = max(tx.settled_revision(), read_up_to)
        link = "f.name = 'supersedes' AND f.value = r.item"
        sql = f"SELECT f.revision, r.n FROM facets f CROSS JOIN revisions r WHERE {link} AND f.revision > ?"
        fresh = tx.rows(sql, read_up_to)
        if read_up_to:
            sql = f"SELECT f.revision, r.n FROM revisions r CROSS JOIN facets f WHERE {link} AND r.n > ?"
            fresh += tx.rows(sql, read_up_to)
        pairs = pairs.union(fresh) if fresh else pairs
        cache["pairs"] = pairs, settled
    return pairs


def values_among(tx: Transaction, facet: str, among: AbstractBitMap) -> Iterator[str]:
    """The values of a facet that some revisions have. It skips from one value to the next."""
    value = ""
    while value := tx.value("SELECT min(value) FROM facets WHERE name = ? AND value > ?", facet, value):
        holders = tx.stream("SELECT revision FROM facets WHERE name = ? AND value = ?", facet, value)
        if any(n in among for (n,) in holders):
            yield value
