"""Finding the revisions that refer to some memories, or repeat them. Results span all history."""

from collections.abc import Collection, Iterable

from pyroaring import BitMap

from memctl.model.items import Memory
from memctl.model.merging import identities
from memctl.storage.transaction import Transaction

_BY_FACET = "SELECT revision FROM facets WHERE name IN (?*) AND value IN (?*)"


def referring_to(tx: Transaction, ids: Collection[str], fields: Collection[str]) -> BitMap:
    return tx.numbers(_BY_FACET, list(fields), list(ids))


def repeating(tx: Transaction, memories: Iterable[Memory]) -> BitMap:
    return tx.numbers(_BY_FACET, ["identity"], [value for each in memories for _, value in identities(each)])
