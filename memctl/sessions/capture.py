"""Storing turns as memories, each once, and never again after it was forgotten."""

from collections import Counter
from functools import cached_property

from pyroaring import BitMap

from memctl.history.draft import Draft
from memctl.model.encoding import fingerprint
from memctl.model.fields import Fields, new_memory
from memctl.model.turns import Turn
from memctl.sessions.prose import says_something, segments
from memctl.storage import lineage, revisions, tombstones, transcripts


class Capture:
    """Puts turns into one draft. `counts` has the memories `created`, `unchanged` and `skipped`."""

    def __init__(self, draft: Draft, fields: Fields) -> None:
        self.counts: Counter[str] = Counter()
        self._draft = draft
        self._fields = fields

    def add(self, turn: Turn, source: str | None) -> None:
        if turn.erased:
            self.counts["skipped"] += 1
        elif turn.role in ("user", "assistant") and says_something(turn.text):
            before = transcripts.was_captured(self._draft.tx, turn)
            for index, text in enumerate(segments(turn.text)):
                self.counts[self._put(turn, index, text, source, before)] += 1
            if not before:
                transcripts.mark_captured(self._draft.tx, turn)

    def _put(self, turn: Turn, index: int, text: str, source: str | None, captured_before: bool) -> str:
        draft = self._draft
        # Derived from the turn, so that it is known again after an edit, and on another machine.
        memory_id = fingerprint(turn.citation, index, text)[:16]
        known = revisions.of_item(draft.tx, memory_id)
        if known.intersect(draft.live):
            return "unchanged"
        # With no revision left, `gc` has taken away the history in which it was forgotten.
        if known.intersect(self._retired) if known else captured_before:
            return "skipped"
        given = {
            "id": memory_id,
            "text": text,
            "kind": "episodic",
            "captured": True,
            "source": source,
            "session": turn.session,
            "turn": turn.number,
            "speaker": turn.speaker or turn.role,
            "cites": [turn.citation],
        }
        memory = new_memory({**given, **self._fields}, turn.time)
        if tombstones.bars(draft.tx, memory, draft.base.head.n):
            return "skipped"
        draft.put(memory)
        return "created"

    @cached_property
    def _retired(self) -> BitMap:
        return lineage.retired(self._draft.tx, self._draft.base.version)
