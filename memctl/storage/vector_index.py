"""The HNSW index of sign bits, which only PostgreSQL has."""

from pyroaring import AbstractBitMap

from memctl.storage.transaction import Transaction

SignRows = list[tuple[int, bytes]]
"""A revision and the sign bits of one of its parts."""

MOST_CANDIDATES = 1000
_INDEXED = "('x' || encode({}, 'hex'))::bit(1024)"
_NEAREST = f"""SELECT revision, signs FROM vector_signs
    WHERE CASE WHEN revision < 8 * length(?::bytea) THEN get_bit($1, revision) = 1 END
    ORDER BY {_INDEXED.format("signs")} <~> {_INDEXED.format("?::bytea")} LIMIT ?"""


def nearest(tx: Transaction, signs: bytes, visible: bytes, count: int) -> SignRows:
    """`visible` has a bit for each revision, lowest first.

    The scan goes on past parts that are not visible, but gives up after 20,000 and then returns fewer.
    """
    tx.run(
        "SELECT set_config('hnsw.ef_search', ?, true), set_config('hnsw.scan_mem_multiplier', '8', true),"
        " set_config('hnsw.iterative_scan', 'relaxed_order', true)",
        str(count),
    )
    return tx.rows(_NEAREST, visible, signs, count)


def signs_of(tx: Transaction, revisions: AbstractBitMap) -> SignRows:
    return tx.rows("SELECT revision, signs FROM vector_signs WHERE revision IN (?*)", revisions)
