"""Stored vectors, and the revisions that still wait for theirs."""

from collections.abc import Collection, Iterable, Sequence

from pyroaring import BitMap

from memctl.storage.transaction import Transaction


def request(tx: Transaction, revision: int) -> None:
    tx.run("INSERT INTO awaiting_vectors VALUES (?)", revision)


def awaiting(tx: Transaction) -> BitMap:
    return tx.numbers("SELECT revision FROM awaiting_vectors")


def add(tx: Transaction, revision: int, parts: bytes, signs: Sequence[bytes], words: bytes) -> None:
    """Does nothing if another process was first, or the revision has been erased meanwhile."""
    if tx.rows("DELETE FROM awaiting_vectors WHERE revision = ? RETURNING revision", revision):
        tx.run("INSERT INTO vectors VALUES (?, ?, ?)", revision, parts, words)
        tx.run_many(
            "INSERT INTO vector_signs (revision, signs) VALUES (?, ?)", [(revision, s) for s in signs]
        )


def load(tx: Transaction, revisions: Iterable[int]) -> dict[int, bytes]:
    return dict(tx.rows("SELECT revision, parts FROM vectors WHERE revision IN (?*)", list(revisions)))


def load_with_words(tx: Transaction, revisions: Collection[int]) -> list[tuple[int, bytes, bytes]]:
    return tx.rows("SELECT revision, parts, words FROM vectors WHERE revision IN (?*)", list(revisions))


def signs_after(tx: Transaction, n: int, most: int) -> list[tuple[int, int, bytes]]:
    return tx.rows("SELECT n, revision, signs FROM vector_signs WHERE n > ? ORDER BY n LIMIT ?", n, most)


def any_stored(tx: Transaction) -> bool:
    return tx.row("SELECT 1 FROM vectors LIMIT 1") is not None


def embedded(tx: Transaction) -> BitMap:
    return tx.numbers("SELECT revision FROM vectors")


def remove(tx: Transaction, revisions: Collection[int]) -> None:
    for table in ("awaiting_vectors", "vectors", "vector_signs"):
        tx.run(f"DELETE FROM {table} WHERE revision IN (?*)", list(revisions))
