"""Different revisions of one item, as two heads may hold."""

from pyroaring import AbstractBitMap, BitMap, FrozenBitMap

from memctl.storage.facets import topped_up
from memctl.storage.transaction import Transaction

_FEW = 200
_SIBLINGS = "SELECT other.n FROM revisions one CROSS JOIN revisions other WHERE other.item = one.item"


def of(tx: Transaction, some: AbstractBitMap, others: AbstractBitMap) -> BitMap:
    """Those of `others` whose item also has a revision in `some`. The two sets share none."""
    if min(len(some), len(others)) > _FEW:
        revised = _revised(tx)
        some, others = some & revised, others & revised
    if len(others) < len(some):
        some = _siblings(tx, others) & some
    return _siblings(tx, some) & others


def _siblings(tx: Transaction, numbers: AbstractBitMap) -> BitMap:
    return tx.numbers(f"{_SIBLINGS} AND one.n IN (?*)", numbers) if numbers else BitMap()


def _revised(tx: Transaction) -> FrozenBitMap:
    """The revisions of every item that has more than one."""

    def after(read_up_to: int) -> BitMap:
        if read_up_to:
            items = "SELECT one.item FROM revisions one WHERE one.n > ? AND EXISTS "
            items += "(SELECT 1 FROM revisions other WHERE other.item = one.item AND other.n <> one.n)"
            return tx.numbers(f"SELECT n FROM revisions WHERE item IN ({items})", read_up_to)
        items = "SELECT item FROM revisions GROUP BY item HAVING count(*) > 1"
        return tx.numbers(f"SELECT n FROM revisions WHERE item IN ({items})")

    return topped_up(tx, "revised", None, after)
