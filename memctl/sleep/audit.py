"""Reading decisions, taking them back, and settling contradictions."""

from collections.abc import Iterable, Iterator
from functools import cache

from msgspec.structs import replace
from pyroaring import BitMap

from memctl.history import memories
from memctl.history.draft import Draft
from memctl.history.lookup import memory_named
from memctl.history.repeats import merged, parted
from memctl.history.views import View, listed, memories_in, view_of
from memctl.model.errors import Conflict, NotFound
from memctl.model.filters import EVERYTHING
from memctl.model.items import Memory
from memctl.model.sleep import DROPS, Link
from memctl.sleep.contradict import still_open
from memctl.storage import decisions, facets, heads, revisions
from memctl.storage.decisions import Decision
from memctl.storage.transaction import Transaction

_SEE_AUDIT = "See the decisions with `memctl audit`."


def numbered(tx: Transaction, n: int) -> Decision:
    decision = decisions.get(tx, n)
    if decision is None:
        raise NotFound(f"there is no decision {n}", hint=_SEE_AUDIT)
    if heads.name_of(tx, decision.head) is None:
        raise NotFound(f"decision {n} is about a head that was deleted", hint=_SEE_AUDIT)
    return decision


def as_they_stand(tx: Transaction, decided: Iterable[Decision]) -> Iterator[Decision]:
    """What `rollback`, `revert` or `undo` has taken back counts as reverted too."""
    live = cache(lambda head: view_of(tx, heads.get(tx, head)).live)
    for each in decided:
        if each.action == "applied" and all(n in live(each.head) for n in each.revisions):
            yield replace(each, action="reverted", version=None, reason=f"{each.reason}; rolled back since")
        else:
            yield each


def restore(draft: Draft, decision: Decision) -> None:
    """Later changes to the memories are kept."""
    then = revisions.memories(draft.tx, decision.revisions)
    if len(then) < len(decision.revisions):
        raise NotFound(
            f"a memory of decision {decision.n} has since been destroyed by `purge` or `gc`",
            hint="A snapshot or an earlier export may still hold it.",
        )
    first, *others = (then[n] for n in decision.revisions)
    now = draft.get(first.id)
    if decision.kind in DROPS:
        _bring_back(draft, now if isinstance(now, Memory) else first)
        return
    if isinstance(now, Memory):
        after = merged(first, others) if decision.kind == "merge" else first
        draft.put(parted(_changed_back(now, after, first), decision.ids[1:]))
    for other in others:
        if draft.get(other.id) is None:
            draft.put(other)


def _bring_back(draft: Draft, memory: Memory) -> None:
    """An expired memory would be as hidden as before."""
    is_over = memory.expires_at and memory.expires_at <= draft.now
    draft.put(replace(memory, expires_at=None) if is_over else memory)


def _changed_back(now: Memory, after: Memory, before: Memory) -> Memory:
    fields = {}
    for name in ("importance", "expires_at", "meta", "tags", "derived_from", "cites"):
        value, set_then, earlier = (getattr(each, name) for each in (now, after, before))
        if value == set_then:
            fields[name] = earlier
        elif isinstance(value, tuple):
            fields[name] = tuple(each for each in value if each in earlier or each not in set_then)
    return replace(now, **fields)


def settle(draft: Draft, decision: Decision, keep: str) -> Decision:
    """The memory to keep supersedes the other. Returns the decision with that one first."""
    tx, current = draft.tx, listed(draft.tx, [draft.base], EVERYTHING, draft.now)
    if decision not in still_open(tx, decision.head, current):
        raise Conflict(
            f"decision {decision.n} is no open contradiction",
            hint="It was settled, or one of its memories has changed. See `memctl audit open`.",
        )
    both = revisions.of_items(tx, decision.ids) & current
    kept = memory_named(tx, both, keep, f"decision {decision.n}")
    pair = sorted(revisions.memories(tx, both).items(), key=lambda each: each[1].id != kept.id)
    memories.edit(draft, kept, {"supersedes": [*kept.supersedes, pair[1][1].id]})
    return replace(decision, ids=tuple(m.id for _, m in pair), revisions=tuple(n for n, _ in pair))


def chain(tx: Transaction, view: View, memory: Memory, current: BitMap) -> Iterator[Link]:
    """From the newest memories that supersede this one, down through all that they supersede."""
    held = memories_in(tx, [view])
    seen, climbing, tops = {memory.id}, [memory], []
    for each in climbing:
        newer = revisions.memories(tx, facets.lookup(tx, "supersedes", each.id) & held).values()
        tops += [] if newer else [each]
        climbing += [one for one in newer if one.id not in seen]
        seen.update(one.id for one in newer)
    waiting, shown = [(0, top) for top in tops or [memory]], set()
    while waiting:
        depth, each = waiting.pop()
        if each.id not in shown:
            shown.add(each.id)
            yield Link(
                id=each.id,
                text=each.text,
                created_at=each.created_at,
                supersedes=list(each.supersedes),
                current=bool(revisions.of_item(tx, each.id) & current),
                depth=depth,
            )
            older = revisions.memories(tx, revisions.of_items(tx, each.supersedes) & held).values()
            waiting += [(depth + 1, one) for one in sorted(older, key=lambda one: (one.created_at, one.id))]
