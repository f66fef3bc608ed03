"""Which sign bits the first pass compares with a query's: all of them, or those that an index finds."""

from pyroaring import BitMap, FrozenBitMap

from memctl.recall.layout import Layout, Signs, all_signs, joined, signs_from
from memctl.recall.packing import sign_bits
from memctl.recall.query import Meaning
from memctl.storage import vector_index
from memctl.storage.transaction import Transaction

SCANNED = 20_000
"""A view of up to this many memories is scanned whole, which is exact and as quick as the index."""
_SMALLEST_SHARE = 0.05
_CANDIDATES = 400
_REVISIONS_AT_ONCE = 20_000


def signs_for(tx: Transaction, layout: Layout, meaning: Meaning, wanted: int) -> Signs | None:
    """Among them are the visible parts nearest to the query, however few memories are visible."""
    if tx.engine == "sqlite":
        return all_signs(tx)
    count = max(wanted, _CANDIDATES)
    is_wide = layout.size > max(SCANNED, _SMALLEST_SHARE * tx.latest_revision())
    if is_wide and count <= vector_index.MOST_CANDIDATES:
        rows = vector_index.nearest(tx, sign_bits(meaning.sought).tobytes(), layout.mask, count)
        if len(rows) == count:
            return signs_from(rows)
    return _visible_signs(tx, layout.visible)


def _visible_signs(tx: Transaction, visible: FrozenBitMap) -> Signs | None:
    """Vectors arrive in any order, so it is the revisions that are remembered, and not how far was read."""
    cache = tx.cache("signs", 1)
    known: Signs | None
    known, loaded = cache.get("visible", (None, FrozenBitMap()))
    missing, batches = visible - loaded, []
    for start in range(0, len(missing), _REVISIONS_AT_ONCE):
        if rows := vector_index.signs_of(tx, missing[start : start + _REVISIONS_AT_ONCE]):
            batches.append(signs_from(rows))
            loaded = loaded | BitMap(revision for revision, _ in rows)
    if batches:
        known = joined(known, batches)
        cache["visible"] = known, loaded
    return known
