"""Storing turns as memories, each once, and never again after it was forgotten."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property

import msgspec
from pyroaring import BitMap

from memctl.history.draft import Draft
from memctl.model.encoding import fingerprint, json_line
from memctl.model.fields import Fields, new_memory
from memctl.model.turns import Session, Turn
from memctl.sessions.log import turn_numbered
from memctl.sessions.prose import says_something, segments
from memctl.storage import lineage, revisions, sessions, tombstones, transcripts, turns


class Capture:
    """Puts turns into one draft. `counts` has the memories `created`, `unchanged` and `skipped`."""

    def __init__(self, draft: Draft, fields: Fields) -> None:
        self.counts: Counter[str] = Counter()
        self._draft = draft
        self._fields = fields

    def catch_up(self, session_ids: Sequence[str]) -> None:
        """Capture the turns that the head has not been offered yet."""
        tx, base = self._draft.tx, self._draft.base
        names = {session: fingerprint("captured", session, base.head.n) for session in session_ids}
        unseen = {
            session: range(self._offered(name) + 1, turns.newest(tx, session) + 1)
            for session, name in names.items()
        }
        with self._draft.access.progress("Storing", sum(map(len, unseen.values()))) as advance:
            for session_id, numbers in unseen.items():
                if numbers and (session := sessions.get(tx, session_id)):
                    for number in numbers:
                        self.add(turn_numbered(tx, session_id, number), session)
                        advance(1)
                    mark = json_line([base.version.number, numbers[-1]])
                    transcripts.set_bookmark(tx, names[session_id], mark)

    def _offered(self, name: str) -> int:
        """The last turn offered. After a rollback or an undo, all are looked at again."""
        tx = self._draft.tx
        version, number = msgspec.json.decode(
            transcripts.bookmark(tx, name) or b"[0,0]", type=tuple[int, int]
        )
        return 0 if transcripts.went_back_since(tx, self._draft.base.head.n, version) else number

    def add(self, turn: Turn, session: Session) -> None:
        if turn.erased:
            self.counts["skipped"] += 1
        elif turn.role in ("user", "assistant") and says_something(turn.text):
            before = transcripts.was_captured(self._draft.tx, turn)
            for index, text in enumerate(segments(turn.text)):
                self.counts[self._put(turn, index, text, session, before)] += 1
            if not before:
                transcripts.mark_captured(self._draft.tx, turn)

    def _put(self, turn: Turn, index: int, text: str, session: Session, captured_before: bool) -> str:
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
            "source": session.source,
            "session": turn.session,
            "turn": turn.number,
            "speaker": turn.speaker or turn.role,
            "cites": [turn.citation],
        }
        owners = {"user": session.user, "agent": session.agent}
        memory = new_memory({**given, **self._fields, **owners}, turn.time)
        if tombstones.bars(draft.tx, memory, draft.base.head.n):
            return "skipped"
        draft.put(memory)
        return "created"

    @cached_property
    def _retired(self) -> BitMap:
        return lineage.retired(self._draft.tx, self._draft.base.version)
