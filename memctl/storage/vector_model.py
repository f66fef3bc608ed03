"""Which model made the stored vectors."""

import msgspec
from pyroaring import BitMap

from memctl.storage import vectors
from memctl.storage.transaction import Transaction


class VectorModel(msgspec.Struct, frozen=True, kw_only=True):
    name: str
    fingerprint: str
    """Vectors may be compared only where this is the same."""
    dimensions: int
    latin_only: bool


def recorded(tx: Transaction) -> VectorModel | None:
    """None until the first vector is stored."""
    stored = tx.meta("vector_model")
    return msgspec.json.decode(stored, type=VectorModel) if stored else None


def record(tx: Transaction, model: VectorModel) -> None:
    tx.set_meta("vector_model", msgspec.json.encode(model).decode())


def still_awaiting(tx: Transaction, among: BitMap) -> BitMap:
    return tx.numbers("SELECT revision FROM awaiting_vectors WHERE revision IN (?*)", among)


def share(tx: Transaction, source: int, target: int) -> None:
    """Give a revision the vectors of another with the same text, which takes no model."""
    if made := tx.row("SELECT parts, words FROM vectors WHERE revision = ?", source):
        signs = tx.rows("SELECT signs FROM vector_signs WHERE revision = ? ORDER BY n", source)
        vectors.add(tx, target, made[0], [each for (each,) in signs], made[1])


def replace(tx: Transaction, model: VectorModel) -> None:
    """Drop every vector, so that all memories wait for one from `model`."""
    tx.run("INSERT INTO awaiting_vectors SELECT revision FROM vectors WHERE true ON CONFLICT DO NOTHING")
    for table in ("vectors", "vector_signs"):
        tx.run(f"DELETE FROM {table}")
    record(tx, model)
    tx.new_generation()
