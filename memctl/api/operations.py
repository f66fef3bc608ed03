"""The operation log, and undo."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from itertools import islice

from msgspec import Struct
from msgspec.structs import asdict

from memctl.api.group import Group
from memctl.checkpoints.conversation import POSITION
from memctl.checkpoints.retention import PINNED, TRASHED
from memctl.checkpoints.undoing import FILES
from memctl.checkpoints.workspace import AUTOMATIC
from memctl.history import mounting, names
from memctl.history.diff import outcome
from memctl.history.undo import last_own, undo, undone_by
from memctl.history.views import version_label, view_of
from memctl.history.write import OpenOperation, operation
from memctl.model.conflicts import UNSETTLED, Settlement
from memctl.model.diff import Outcome, Outcomes
from memctl.model.errors import Conflict
from memctl.model.versions import HEAD_VERSION, PLAIN_WRITE, Move, Operation, Write
from memctl.prompts.pausing import PAUSED
from memctl.storage import heads, operations, versions
from memctl.storage.transaction import Lane, Transaction

SUBJECTS = {
    subject.name: subject
    for subject in (
        names.HEAD_NAME,
        names.TAG,
        mounting.CURRENT,
        mounting.OWN_HEAD,
        mounting.MOUNTS,
        PAUSED,
        AUTOMATIC,
        PINNED,
        TRASHED,
        POSITION,
        FILES,
    )
}
"""What `undo` can set back, besides heads' versions."""


class OperationEntry(Struct, frozen=True, kw_only=True):
    id: int
    time: datetime
    kind: str
    author: str
    via: str
    session: str | None
    changes: list[str]
    undoes: int | None
    undone_by: int | None


class Undone(Outcomes, frozen=True, kw_only=True):
    undone: OperationEntry


class Operations(Group):
    def log(self, *, limit: int | None = None) -> list[OperationEntry]:
        """What moved heads, tags and mounts in the whole store, newest first."""
        with self._access.reading() as tx:
            return [_entry(tx, recorded) for recorded in islice(operations.newest_first(tx), limit)]

    def undo(
        self, number: int | None = None, *, settle: Settlement = UNSETTLED, write: Write = PLAIN_WRITE
    ) -> Undone:
        """Invert an operation. With no number: the caller's own last, and the one before when repeated."""
        with self._undoing(write) as opened:
            tx = opened.tx
            if earlier := opened.earlier_attempt():
                recorded, outcomes = operations.get(tx, earlier.undoes or 0), opened.outcomes_of(earlier)
            else:
                if write.expect is not None:
                    opened.draft(expect=write.expect)
                recorded = last_own(self._access, tx) if number is None else operations.get(tx, number)
                outcomes = undo(opened, recorded, SUBJECTS, settle, write)
            first, *others = outcomes or [self._no_change(tx, write)]
            undone = _entry(tx, recorded)
        self._embed_combined(write, first, *others)
        return Undone(**asdict(first), others=others, undone=undone)

    def redo(self, number: int) -> Undone:
        """Undo the undo of an operation."""
        with self._access.reading() as tx:
            undoing = undone_by(tx, operations.get(tx, number))
        if undoing is None:
            raise Conflict(f"operation {number} is not undone", hint="See it in `memctl op log`.")
        return self.undo(undoing)

    @contextmanager
    def _undoing(self, write: Write) -> Iterator[OpenOperation]:
        try:
            with operation(self._access, "undo", write, lane=Lane.ALONE) as opened:
                yield opened
        finally:
            for subject in SUBJECTS.values():
                if subject.afterwards:
                    subject.afterwards(self._access)

    def _no_change(self, tx: Transaction, write: Write) -> Outcome:
        """The undo may have deleted the very head that the caller was on."""
        view = view_of(tx, names.current_if_any(self._access, tx) or heads.existing(tx)[0])
        return outcome(tx, view, view, dry_run=write.dry_run)


def _entry(tx: Transaction, recorded: Operation) -> OperationEntry:
    return OperationEntry(
        id=recorded.n,
        time=recorded.time,
        kind=recorded.kind,
        author=recorded.author,
        via=recorded.via,
        session=recorded.session,
        changes=[described for move in recorded.moves if (described := _described(tx, move))],
        undoes=recorded.undoes,
        undone_by=undone_by(tx, recorded),
    )


def _described(tx: Transaction, move: Move) -> str | None:
    if move.subject == HEAD_VERSION:
        return version_label(heads.get(tx, int(move.key)), versions.get(tx, int(move.after or 0)))
    return SUBJECTS[move.subject].describe(tx, move) if move.subject in SUBJECTS else None
