"""From an ID, as a person gives it, to a memory."""

from collections.abc import Sequence
from shlex import join, quote

from pyroaring import AbstractBitMap, BitMap

from memctl.history.views import View, items_in, version_label, view_of
from memctl.model import limits
from memctl.model.errors import NotFound, WrongUsage
from memctl.model.items import SHORTEST_PREFIX, Memory
from memctl.storage import facets, heads, lineage, revisions
from memctl.storage.transaction import Transaction

_HOW_TO_NAME = f"Give an external id, or {SHORTEST_PREFIX} or more characters of an id from `memctl list`."


def find_memory(tx: Transaction, among: AbstractBitMap, given: str) -> Memory | None:
    """By its id, else its `external_id`, else a prefix of its id. An ambiguous ID is refused."""
    found = revisions.stream(tx, _matching(tx, among, given))
    by_id = {item.id: item for _, item in found if isinstance(item, Memory)}
    if len(by_id) > 1:
        raise WrongUsage(
            f"{given!r} could be any of {len(by_id)} memories: {', '.join(sorted(by_id)[:5])}",
            hint="Give the whole id.",
        )
    return next(iter(by_id.values()), None)


def _matching(tx: Transaction, among: AbstractBitMap, given: str) -> BitMap:
    limits.check_text(given, "the ID", limits.LABEL_BYTES)
    found = revisions.of_item(tx, given) & among or facets.lookup(tx, "external_id", given) & among
    if found or len(given) < SHORTEST_PREFIX:
        return found
    return revisions.with_id_prefix(tx, given) & among or revisions.with_id_prefix(tx, given.lower()) & among


def memory_named(tx: Transaction, among: AbstractBitMap, given: str, place: str) -> Memory:
    """`place` names what `among` stands for, in the error."""
    memory = find_memory(tx, among, given)
    if memory is None:
        raise NotFound(f"there is no memory {given!r} in {place}", hint=_HOW_TO_NAME)
    return memory


def locate(tx: Transaction, views: Sequence[View], given: str) -> tuple[View, Memory]:
    """The memory as the views show it, and the view that holds it. The error says where else it is."""
    memory = find_memory(tx, items_in(tx, views), given)
    if memory is None:
        raise missing(tx, views, given)
    revision = revisions.number_of(tx, memory)
    return next(view for view in views if revision in view.live), memory


def missing(tx: Transaction, views: Sequence[View], given: str) -> NotFound:
    place = ", ".join(view.label for view in views[:5]) or "the mounted heads"
    return NotFound(f"there is no memory {given!r} in {place}", hint=_whereabouts(tx, views, given))


def _whereabouts(tx: Transaction, views: Sequence[View], given: str) -> str:
    known = _matching(tx, BitMap(range(facets.latest_revision(tx) + 1)), given)
    if not known:
        return _HOW_TO_NAME
    hints = []
    holders = [head for head in heads.existing(tx) if view_of(tx, head).live.intersect(known)][:3]
    if holders:
        flags = " or ".join(f"`--head {quote(head.name)}`" for head in holders)
        older = any(view.head in holders for view in views)
        place = "A later version holds it" if older else f"It is in {', '.join(h.name for h in holders)}"
        hints.append(f"{place}: run the command again with {flags}{' and no --at' * older}.")
    for view in views:
        for version in lineage.touching(tx, view.version, known)[:1]:
            words = [f"{view.head.name}@v{version.number - 1}", "--only", given, "--head", view.head.name]
            left = version_label(view.head, version)
            hints.append(f"It was taken out in {left}; `memctl rollback {join(words)}` brings it back.")
    return " ".join(hints[:2]) or _HOW_TO_NAME
