"""How much the whole store holds."""

from msgspec import Struct

from memctl.model.checkpoints import Sizes
from memctl.model.tenant import EVERYONE
from memctl.storage import checkpoints
from memctl.storage.transaction import Transaction


class Totals(Struct, frozen=True, kw_only=True):
    """Over every head and all history."""

    heads: int
    versions: int
    revisions: int
    operations: int
    bytes: int
    checkpoints: Sizes


def totals(tx: Transaction) -> Totals | None:
    """None for a tenant."""
    if tx.tenant != EVERYONE:
        return None
    return Totals(
        heads=tx.value("SELECT count(folded) FROM heads"),
        versions=tx.value("SELECT count(*) FROM versions WHERE number > 0"),
        revisions=tx.value("SELECT count(*) FROM revisions"),
        operations=tx.value("SELECT count(*) FROM operations"),
        bytes=tx.stored_bytes(),
        checkpoints=checkpoints.sizes(tx),
    )
