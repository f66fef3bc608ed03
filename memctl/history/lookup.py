"""From an ID, as a person gives it, to a memory."""

from pyroaring import AbstractBitMap, BitMap

from memctl.model import limits
from memctl.model.errors import NotFound, WrongUsage
from memctl.model.items import Memory
from memctl.storage import facets, revisions
from memctl.storage.sqlite import Transaction

SHORTEST_PREFIX = 4


def find_memory(tx: Transaction, among: AbstractBitMap, given: str) -> Memory | None:
    """By its id, else its `external_id`, else a prefix of its id. An ambiguous ID is refused."""
    limits.check_text(given, "the ID", limits.LABEL_BYTES)
    found = revisions.of_item(tx, given) & among or facets.lookup(tx, "external_id", given) & among
    if not found and len(given) >= SHORTEST_PREFIX:
        found = (
            revisions.with_id_prefix(tx, given) & among or revisions.with_id_prefix(tx, given.lower()) & among
        )
    by_id = {item.id: item for _, item in revisions.stream(tx, BitMap(found)) if isinstance(item, Memory)}
    if len(by_id) > 1:
        raise WrongUsage(
            f"{given!r} could be any of {len(by_id)} memories: {', '.join(sorted(by_id)[:5])}",
            hint="Give the whole id.",
        )
    return next(iter(by_id.values()), None)


def memory_named(tx: Transaction, among: AbstractBitMap, given: str, place: str) -> Memory:
    """`place` names what `among` stands for, in the error."""
    memory = find_memory(tx, among, given)
    if memory is None:
        raise NotFound(
            f"there is no memory {given!r} in {place}",
            hint=f"Give an external id, or {SHORTEST_PREFIX} or more characters of an id from `memctl list`.",
        )
    return memory
