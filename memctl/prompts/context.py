"""Choosing what goes before a prompt."""

from collections.abc import Callable, Sequence

from memctl.access import Access
from memctl.history.mount_states import mark_verified
from memctl.history.resolve import views_to_read
from memctl.history.views import View, head_holding, items_in, recallable
from memctl.model.filters import Filter
from memctl.model.hits import Hit, RecallOptions
from memctl.model.hooks import Context
from memctl.model.items import Memory
from memctl.prompts.block import block
from memctl.prompts.given import BRIEFED, COMPACTED, given_to, note_given, start_afresh
from memctl.recall.counting import count_recall
from memctl.settings.context import ContextSettings
from memctl.storage import facets, revisions
from memctl.storage.transaction import Transaction

_QUERY_CHARACTERS = 1500
_MOST_STANDING = 2000


def context_for(
    access: Access, query: str, where: Filter, budget: int | None, *, start: bool, counts: bool = True
) -> Context:
    """`where.session` is told nothing twice. Its first block also holds what stands whatever is asked.

    Unless it `counts` as use, nothing is written to the store.
    """
    counter = access if counts else access.read_only()
    if start and where.session:
        start_afresh(access, where.session)
    settings, session = access.settings(ContextSettings), where.session
    given = given_to(access, session) if session else set()
    # Without a record, every prompt would look like the first.
    briefing = start or bool(session and BRIEFED not in given and not access.caller.read_only)
    search = _search(access, query, RecallOptions(k=settings.k, min_score=settings.min_score, where=where))
    with access.reading() as tx:
        views = views_to_read(access, tx, None, session)
        if not (views and access.database.exists()):
            return Context()
        hits = search(tx, views)
        held = items_in(tx, views)
        found: dict[int, Memory] = {(revisions.of_item(tx, hit.id) & held).min(): hit for hit in hits}
        if briefing:
            found |= _standing(tx, views, where, access)
        marks = {memory.id: f"{memory.id}@{n}" for n, memory in found.items()}
        fresh = [(m, head_holding(views, n).name) for n, m in found.items() if marks[m.id] not in given]
        mark_verified(counter, tx, session)
    policy = briefing and (start or COMPACTED in given or bool(fresh))
    room = settings.budget if budget is None else budget
    result = block(fresh, room, access.caller.now().tzinfo, policy)
    if session:
        note_given(access, session, [marks[each] for each in result.ids] + [BRIEFED] * policy)
    count_recall(counter, [hit.id for hit in hits if hit.id in result.ids])
    return result


def _search(
    access: Access, query: str, options: RecallOptions
) -> Callable[[Transaction, Sequence[View]], list[Hit]]:
    """The model is loaded outside the transaction, and only if there is something to look for."""
    if not (query.strip() and access.database.exists()):
        return lambda tx, views: []
    from memctl.recall.indexing import ready_embedder
    from memctl.recall.search import Searcher

    # Filling in vectors is a write, which could wait for a lock.
    embedder = ready_embedder(access.read_only(), "hybrid")
    return lambda tx, views: Searcher(access, tx, views, options, embedder).search(_gist(query))


def _gist(prompt: str) -> str:
    """In a long prompt the question stands before or after what was pasted."""
    half = _QUERY_CHARACTERS // 2
    return prompt if len(prompt) <= _QUERY_CHARACTERS else f"{prompt[:half]}\n{prompt[-half:]}"


def _standing(tx: Transaction, views: Sequence[View], where: Filter, access: Access) -> dict[int, Memory]:
    """Pinned memories, then the profile; the most important and newest first."""
    visible = recallable(tx, views, where, access.now())
    pinned = visible & facets.having(tx, "flag", "pinned")
    profile = visible & facets.having(tx, "kind", "profile")
    numbers = [n for some in (pinned, profile) for n in list(some)[-_MOST_STANDING:]]
    return dict(sorted(revisions.memories(tx, numbers).items(), key=lambda pair: _rank(pair[1])))


def _rank(memory: Memory) -> tuple[bool, float, float, str]:
    return not memory.pinned, -memory.importance, -memory.created_at.timestamp(), memory.id
