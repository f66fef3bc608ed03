"""Taking out of the heads what one session or its caller has written since a checkpoint."""

import os
from collections.abc import Sequence
from itertools import takewhile

from pyroaring import FrozenBitMap

from memctl.checkpoints.taking import heads_at_hand
from memctl.history.combine import apply_changes
from memctl.history.diff import outcome
from memctl.history.views import View, version_label, view_of
from memctl.history.write import OpenOperation
from memctl.model.checkpoints import KeptWrite, Record
from memctl.model.conflicts import Settlement
from memctl.model.diff import Outcome
from memctl.model.items import Memory
from memctl.model.turns import turns_cited
from memctl.model.versions import HEAD_VERSION, Head, Version, Write
from memctl.storage import heads, lineage, operations, revisions, versions

_ON_A_SESSIONS_BEHALF = ("diary", "intake")
_LATER_WRITES_STAND = Settlement(side="ours")
_ELSEWHERE = "the session does not use that head"


class MemoryRewind:
    """Making one changes nothing; `carry_out` does."""

    def __init__(self, opened: OpenOperation, target: Record) -> None:
        self._opened, self._tx, self._target = opened, opened.tx, target
        self.others: list[KeptWrite] = []
        self.conflicts: set[str] = set()
        self.own: dict[Head, list[Version]] = {}
        """Newest first."""
        self._whole: set[Head] = set()
        self._sessions = self._sessions_of_versions()
        there = opened.access.changed(cwd=os.fsdecode(target.workspace))
        self._heads = target.heads.keys() | heads_at_hand(there, self._tx, target.session).keys()
        for head in (heads.get(self._tx, n) for n in target.heads if not heads.name_of(self._tx, n)):
            last = versions.get(self._tx, head.version)
            self._keep(head, last, None, "the head was deleted; undo that first to rewind it")
        for head in heads.existing(self._tx):
            if head.version > target.newest:
                self._sort_out(head)

    def carry_out(self, write: Write) -> list[Outcome]:
        outcomes = []
        for head, own in self.own.items():
            before = view_of(self._tx, head)
            after = self._restore(head, write) if head in self._whole else self._revert(head, own, write)
            if before.live != after.live:
                outcomes.append(outcome(self._tx, before, after, dry_run=write.dry_run))
        return outcomes

    def _sessions_of_versions(self) -> dict[int, str | None]:
        found: dict[int, str | None] = {}
        for recorded in operations.newest_first(self._tx):
            made = [int(move.after or 0) for move in recorded.moves if move.subject == HEAD_VERSION]
            if made and max(made) <= self._target.newest:
                break
            found |= dict.fromkeys(made, recorded.session)
        return found

    def _sort_out(self, head: Head) -> None:
        tx, target = self._tx, self._target
        since = list(
            takewhile(
                lambda each: each.n > target.newest and each.line == head.n and each.parent is not None,
                lineage.walk(tx, versions.get(tx, head.version)),
            )
        )
        own = []
        for version in since:
            session = self._session_of(version)
            reason = self._why_it_stays(head, version, session)
            if reason is None:
                own.append(version)
            elif head.n in self._heads or reason == _ELSEWHERE:
                self._keep(head, version, session, reason)
        if own == since and head.n in target.heads and not any(map(self._from_earlier_turns, own)):
            self._whole.add(head)
        else:
            for version in [each for each in own if self._was_dropped(each)]:
                own.remove(version)
                self._keep(head, version, self._session_of(version), "gc has dropped what it changed")
        if own:
            self.own[head] = own

    def _session_of(self, version: Version) -> str | None:
        """A background job may file one session's turns while it serves another."""
        if version.via not in _ON_A_SESSIONS_BEHALF or self._was_dropped(version):
            return self._sessions.get(version.n)
        found = {
            session
            for memory in self._written_in(version).values()
            for session in (memory.session, *(cited[0] for cited in turns_cited(memory)))
            if session
        }
        return found.pop() if len(found) == 1 else None if found else self._sessions.get(version.n)

    def _written_in(self, version: Version) -> dict[int, Memory]:
        tx = self._tx
        return revisions.memories(tx, versions.toggled(tx, version.n) & versions.live(tx, version.n))

    def _from_earlier_turns(self, version: Version) -> FrozenBitMap:
        """Intake lags. What it drew from turns before the checkpoint stays: nothing would draw it again."""
        if version.via not in _ON_A_SESSIONS_BEHALF or self._was_dropped(version):
            return FrozenBitMap()
        last = self._target.position or 0
        cited = {n: turns_cited(memory) for n, memory in self._written_in(version).items()}
        return FrozenBitMap(n for n, turns in cited.items() if turns and all(at <= last for _, at in turns))

    def _why_it_stays(self, head: Head, version: Version, session: str | None) -> str | None:
        target = self._target
        if version.via == "sleep" or (version.via in _ON_A_SESSIONS_BEHALF and session is None):
            return "a background job wrote it"
        if session and session == target.session:
            return None
        if version.author != target.author:
            return "someone else wrote it"
        if session and (target.session or version.via in _ON_A_SESSIONS_BEHALF):
            return "another session wrote it"
        return None if head.n in self._heads else _ELSEWHERE

    def _was_dropped(self, version: Version) -> bool:
        return version.dropped or versions.get(self._tx, version.parent or version.n).dropped

    def _keep(self, head: Head, version: Version, session: str | None, reason: str) -> None:
        self.others.append(
            KeptWrite(
                version=version_label(head, version),
                author=version.author,
                via=version.via,
                session=session,
                message=version.message,
                reason=reason,
            )
        )

    def _restore(self, head: Head, write: Write) -> View:
        draft = self._opened.draft(head)
        draft.restores = versions.get(self._tx, self._target.heads[head.n])
        draft.replace_all(versions.live(self._tx, draft.restores.n))
        draft.summary = f"rewind to {self._target.id}"
        return draft.commit(write.message)

    def _revert(self, head: Head, own: Sequence[Version], write: Write) -> View:
        draft = self._opened.draft(head)
        for version in own:
            after, before = (versions.live(self._tx, n) for n in (version.n, version.parent or 0))
            if spared := self._from_earlier_turns(version):
                ids = set(revisions.ids(self._tx, spared).values())
                before = (before - revisions.of_items(self._tx, ids)) | spared
            apply_changes(draft, after, before, _LATER_WRITES_STAND, by_id=True)
            self.conflicts.update(clash.id for clash in draft.settled)
            draft.summary = f"rewind to {self._target.id}"
            # A merge counts as taken back only through a version that names it.
            if version.merged or version.restores or version.reverts:
                draft.reverts = version
                draft.commit(write.message)
                draft = self._opened.draft(head)
        return draft.commit(write.message)
