"""Comparing a candidate with what a head holds, and putting it there."""

from collections import Counter
from functools import cached_property
from typing import NamedTuple

from pyroaring import BitMap

from memctl.history.draft import Draft
from memctl.history.views import recallable
from memctl.intake.wording import Relation, overlap, relation
from memctl.model.encoding import fingerprint
from memctl.model.fields import new_memory, updated_memory
from memctl.model.filters import Filter
from memctl.model.injection import injection_in
from memctl.model.intakes import Action, Candidate
from memctl.model.items import Memory
from memctl.model.terms import query_terms
from memctl.model.turns import SUMMARY_KIND, Session, Turn
from memctl.sessions.forgotten import Forgotten
from memctl.storage import facets, keywords, origins, revisions, tombstones, turns

ACTION = "intake"
_NEIGHBOURS = 40
_SAME_SUBJECT = 0.5


class Decision(NamedTuple):
    memory: Memory
    """The candidate as a new memory, with its parent if it has one."""
    replaces: Memory | None = None
    review: str | None = None
    """Why a person must decide."""


class Placer:
    """Later candidates are compared with the earlier ones too."""

    def __init__(self, draft: Draft, session: Session) -> None:
        self._draft, self._tx, self._session = draft, draft.tx, session
        self._forgotten = Forgotten(draft.tx, draft.base)

    def decide(self, candidate: Candidate) -> Decision | None:
        """None for one that is to be skipped."""
        cited = turns.numbered(self._tx, self._session.id, list(candidate.turns))
        if len(cited) < len(candidate.turns):
            return None
        memory = self.as_memory(candidate, cited)
        if self._draft.get(memory.id) or self._is_barred(memory):
            return None
        related: dict[Relation | None, Memory] = {}
        for other in self._neighbours(memory):
            related.setdefault(relation(memory.text, other.text, corrects=candidate.corrects), other)
        old = related.get("replaces")
        if "repeats" in related or (old and self._is_later(old, cited[-1])):
            return None
        if not old and (parent := related.get("refines")):
            memory = updated_memory(memory, {"parent": parent.id})
        return Decision(memory, old, self._needs_review(memory, cited, old))

    def put(self, decision: Decision) -> tuple[Action, int]:
        """What was done, and the new revision. An update keeps the importance, the parent and the rest."""
        memory, old = decision.memory, decision.replaces
        action: Action = "updated" if old else "attached" if memory.parent else "added"
        if old:
            cites = list(dict.fromkeys((*old.cites, *memory.cites)))
            memory = updated_memory(
                old, {"text": memory.text, "created_at": memory.created_at, "cites": cites}
            )
        self._draft.put(memory)
        revision = revisions.number_of(self._tx, memory)
        self._comparable.add(revision)
        return action, revision

    def as_memory(self, candidate: Candidate, cited: list[Turn]) -> Memory:
        citations = [turn.citation for turn in cited]
        given = {
            # The same in every head, so that merging two targets doubles nothing.
            "id": fingerprint(ACTION, citations, candidate.text)[:16],
            "text": candidate.text,
            "kind": candidate.kind,
            "importance": candidate.importance,
            "user": self._session.user,
            "agent": self._session.agent,
            "source": ACTION,
            "session": self._session.id,
            "speaker": cited[0].speaker or cited[0].role,
            "cites": citations,
        }
        return new_memory(given, cited[-1].time)

    def _is_barred(self, memory: Memory) -> bool:
        """Purged, or forgotten or edited since it was last taken from these turns."""
        for citation in memory.cites:
            if any(each.captured for each in self._forgotten.made_from(citation)):
                return True
            for each in self._forgotten.retired_from(citation):
                if not each.captured and overlap(each.text, memory.text) >= _SAME_SUBJECT:
                    return True
        return tombstones.bars(self._tx, memory, self._draft.base.head.n)

    def _neighbours(self, memory: Memory) -> list[Memory]:
        """The memories of the same owner that share most words with it, the closest first."""
        among = self._comparable & self._draft.live
        shared: Counter[int] = Counter()
        for term in query_terms(memory.text):
            shared.update(among & keywords.postings(self._tx, term))
        found = revisions.memories(self._tx, [n for n, _ in shared.most_common(_NEIGHBOURS)]).values()
        own = (each for each in found if each.user == memory.user and each.agent in (None, memory.agent))
        return sorted(own, key=lambda each: (-overlap(memory.text, each.text), each.id))

    @cached_property
    def _comparable(self) -> BitMap:
        tx = self._tx
        current = recallable(tx, [self._draft.base], Filter(user=self._session.user), self._draft.now)
        return current - facets.having(tx, "flag", "captured") - facets.having(tx, "kind", SUMMARY_KIND)

    def _is_later(self, old: Memory, turn: Turn) -> bool:
        """An old conversation does not overrule what intake has learned from a newer one."""
        return turn.citation in old.cites[:-1] or (old.created_at > turn.time and not self._is_a_persons(old))

    def _needs_review(self, memory: Memory, cited: list[Turn], old: Memory | None) -> str | None:
        if what := injection_in(memory.text):
            return f"it {what}"
        if what := next(filter(None, (injection_in(turn.text) for turn in cited)), None):
            return f"its turn {what}"
        return "it changes a memory that a person wrote" if old and self._is_a_persons(old) else None

    def _is_a_persons(self, memory: Memory) -> bool:
        """Anything counts that intake did not write just as it stands."""
        revision = revisions.number_of(self._tx, memory)
        return (
            revision in self._draft.base.live and origins.first_to_hold(self._tx, revision).action != ACTION
        )
