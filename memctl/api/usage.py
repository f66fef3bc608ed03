"""How often memories are recalled, and feedback on them."""

from collections import Counter
from typing import get_args

from msgspec import Struct
from msgspec.structs import asdict

from memctl.api.group import Group
from memctl.history.lookup import memory_named
from memctl.history.resolve import views_to_read
from memctl.history.views import View, listed, memories_in
from memctl.history.write import session_of
from memctl.model import limits
from memctl.model.credentials import refuse_credentials
from memctl.model.entities import entities_in
from memctl.model.errors import WrongUsage
from memctl.model.filters import EVERYTHING
from memctl.model.items import Memory
from memctl.model.usage import UNUSED, Feedback, Use, Verdict
from memctl.sessions.window import window
from memctl.settings.session import SessionSettings
from memctl.storage import entities, facets, revisions, sessions, usage
from memctl.storage.totals import Totals, totals
from memctl.storage.transaction import Transaction

MOST_RECALLED = 5


class MemoryUse(Use, frozen=True, kw_only=True):
    id: str
    text: str


class MemoryStats(MemoryUse, frozen=True, kw_only=True):
    version: str
    entities: list[str]
    feedback: list[Feedback]


class Stats(Struct, frozen=True, kw_only=True):
    """All but `store` is about the heads being read, at the versions in `reading`."""

    reading: list[str]
    memories: int
    outdated: int
    kinds: dict[str, int]
    entities: int
    edges: int
    pages: int
    recalls: int
    never_recalled: int
    up: int
    down: int
    most_recalled: list[MemoryUse]
    window_tokens: int
    """In the short-term window of the session at hand, or else of the one last spoken in."""
    store: Totals | None


class Usage(Group):
    def feedback(self, memory_id: str, verdict: Verdict, *, reason: str | None = None) -> MemoryStats:
        """Say that a memory helped or misled. It settles near-ties in recall, and makes no version."""
        if verdict not in get_args(Verdict):
            raise WrongUsage(f"{verdict!r} is not a verdict", hint="Give `up` or `down`.")
        limits.check_text(reason or "", "the reason", limits.LABEL_BYTES)
        refuse_credentials({"reason": reason})
        given = Feedback(verdict, self._access.now(), self._access.caller.author, reason or None)
        with self._access.writing() as tx:
            view, memory = self._find(tx, memory_id)
            usage.add_feedback(tx, memory.id, given)
            return _memory_stats(tx, view, memory)

    def of(self, memory_id: str) -> MemoryStats:
        """One memory's use, over all its revisions and in every head that holds it."""
        with self._access.reading() as tx:
            return _memory_stats(tx, *self._find(tx, memory_id))

    def stats(self) -> Stats:
        """What the heads being read hold and how it is used, and the size of the whole store."""
        with self._access.reading() as tx:
            views = views_to_read(self._access, tx, None)
            current = listed(tx, views, EVERYTHING, self._access.now())
            used = revisions.ids(tx, revisions.of_items(tx, usage.used_ids(tx)) & current)
            uses = usage.of(tx, set(used.values()))
            recalled = {n: uses[each].recalls for n, each in sorted(used.items()) if uses[each].recalls}
            most = [n for n, _ in Counter(recalled).most_common(MOST_RECALLED)]
            memories = revisions.memories(tx, most)
            edges, pages = (
                sum(len(view.live & facets.having(tx, "type", name)) for view in views)
                for name in ("edge", "page")
            )
            return Stats(
                reading=[view.label for view in views],
                memories=len(current),
                outdated=len(memories_in(tx, views) - current),
                kinds=dict(entities.value_counts(tx, "kind", current).most_common()),
                entities=len(entities.value_counts(tx, "entity", current)),
                edges=edges,
                pages=pages,
                recalls=sum(use.recalls for use in uses.values()),
                never_recalled=len(current) - len(recalled),
                up=sum(use.up for use in uses.values()),
                down=sum(use.down for use in uses.values()),
                most_recalled=[
                    MemoryUse(id=used[n], text=memories[n].text, **asdict(uses[used[n]])) for n in most
                ],
                window_tokens=self._window_tokens(tx),
                store=totals(tx),
            )

    def _window_tokens(self, tx: Transaction) -> int:
        session = session_of(self._access) or next((each.id for each in sessions.existing(tx)), None)
        known = session and sessions.get(tx, session)
        return window(tx, known.id, self._access.settings(SessionSettings)).tokens if known else 0

    def _find(self, tx: Transaction, memory_id: str) -> tuple[View, Memory]:
        views = views_to_read(self._access, tx, None)
        place = ", ".join(view.label for view in views) or "the mounted heads"
        memory = memory_named(tx, memories_in(tx, views), memory_id, place)
        held = revisions.of_item(tx, memory.id)
        return next(view for view in views if held & view.live), memory


def _memory_stats(tx: Transaction, view: View, memory: Memory) -> MemoryStats:
    return MemoryStats(
        **asdict(usage.of(tx, [memory.id]).get(memory.id, UNUSED)),
        id=memory.id,
        text=memory.text,
        version=view.label,
        entities=[entity.name for entity in entities_in(memory.text).values()],
        feedback=usage.feedback_on(tx, memory.id),
    )
