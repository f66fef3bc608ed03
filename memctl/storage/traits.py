"""The traits of every memory's revision."""

from memctl.model.items import Memory
from memctl.model.traits import packed_traits
from memctl.storage.care import Care
from memctl.storage.transaction import Transaction


def add(tx: Transaction, revision: int, memory: Memory) -> None:
    tx.run("INSERT INTO traits VALUES (?, ?)", revision, packed_traits(revision, memory))


def after(tx: Transaction, revision: int) -> bytearray:
    """The packed traits of all later revisions, in order."""
    found = bytearray()
    for (packed,) in tx.stream("SELECT packed FROM traits WHERE revision > ? ORDER BY revision", revision):
        found += packed
    return found


CARE = Care(derived=("traits",))
