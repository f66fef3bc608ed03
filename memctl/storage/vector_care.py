"""Checking the vectors without a model."""

from collections.abc import Iterator
from itertools import groupby

from memctl.storage import vectors
from memctl.storage.care import Care
from memctl.storage.transaction import Transaction


def _check(tx: Transaction, fresh: Transaction) -> Iterator[str]:
    embedded, awaiting = vectors.embedded(tx), vectors.awaiting(tx)
    if wrong := (embedded | awaiting) ^ vectors.awaiting(fresh) | embedded & awaiting:
        yield f"vectors are missing or stray for {len(wrong):,} revisions"
    signs = tx.stream("SELECT revision, signs FROM vector_signs ORDER BY revision, n")
    unmatched = embedded.copy()
    for revision, rows in groupby(signs, key=lambda row: row[0]):
        parts = tx.value("SELECT parts FROM vectors WHERE revision = ?", revision)
        if parts and _agree(parts, [row[1] for row in rows]):
            unmatched.discard(revision)
        else:
            unmatched.add(revision)
    if unmatched:
        yield f"vector_signs does not agree with the vectors of {len(unmatched):,} revisions"


def _agree(parts: bytes, signs: list[bytes]) -> bool:
    import numpy as np

    width, rest = divmod(len(parts), len(signs))
    if rest or any(len(each) != (width + 7) // 8 for each in signs):
        return False
    values = np.frombuffer(parts, np.int8).reshape(len(signs), width)
    bits = np.frombuffer(b"".join(signs), np.uint8).reshape(len(signs), -1)
    # A value that was rounded to 0 may have had either sign.
    return not np.where(np.unpackbits(bits, axis=1, count=width), values < 0, values > 0).any()


CARE = Care(derived=("awaiting_vectors", "vectors", "vector_signs"), check=_check, costly=True)
