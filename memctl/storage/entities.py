"""The index of entities, which is the facet `entity` of memories and of edges."""

from collections import Counter
from collections.abc import Collection, Iterable

from pyroaring import AbstractBitMap, BitMap

from memctl.storage.transaction import Transaction


def value_counts(tx: Transaction, facet: str, among: AbstractBitMap) -> Counter[str]:
    """How many of some revisions have each value of a facet."""
    sql = "SELECT value, count(*) FROM facets WHERE name = ? AND revision IN (?*) GROUP BY value"
    return Counter(dict(tx.stream(sql, facet, among)))


def known(tx: Transaction, keys: Collection[str]) -> list[str]:
    """Those of the keys that any revision mentions, in all history."""
    sql = "SELECT DISTINCT value FROM facets WHERE name = 'entity' AND value IN (?*)"
    return [key for (key,) in tx.stream(sql, list(keys))]


def containing(tx: Transaction, part: str, among: AbstractBitMap) -> Counter[str]:
    """The keys that hold `part`, with how many of some revisions mention each."""
    sql = "SELECT value, revision FROM facets WHERE name = 'entity' AND replace(value, ?, '') <> value"
    return Counter(key for key, revision in tx.stream(sql, part) if revision in among)


def citing(tx: Transaction, memory_ids: Collection[str]) -> BitMap:
    """The revisions of edges whose evidence is one of the memories."""
    sql = "SELECT revision FROM facets WHERE name = 'evidence' AND value IN (?*)"
    return tx.numbers(sql, list(memory_ids))


def entries(tx: Transaction, among: AbstractBitMap) -> set[tuple[str, int]]:
    return set(
        tx.stream("SELECT value, revision FROM facets WHERE name = 'entity' AND revision IN (?*)", among)
    )


def add(tx: Transaction, entries: Iterable[tuple[str, int]]) -> None:
    tx.run_many("INSERT INTO facets VALUES ('entity', ?, ?) ON CONFLICT DO NOTHING", entries)


def remove(tx: Transaction, entries: Iterable[tuple[str, int]]) -> None:
    tx.run_many("DELETE FROM facets WHERE name = 'entity' AND value = ? AND revision = ?", entries)
