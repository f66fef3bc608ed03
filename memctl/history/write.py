"""One command is one transaction and one operation."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from memctl.access import Access
from memctl.history.diff import outcome
from memctl.history.draft import Draft
from memctl.history.mount_states import notice_if_unmounted
from memctl.history.resolve import resolve, view_before
from memctl.history.selection import current_head, session_place
from memctl.history.subjects import Subject
from memctl.history.views import View, view_of
from memctl.model import limits
from memctl.model.credentials import refuse_credentials
from memctl.model.diff import Outcome
from memctl.model.errors import Conflict, NotFound
from memctl.model.versions import HEAD_VERSION, PLAIN_WRITE, Head, Move, Operation, Write
from memctl.storage import heads, operations, versions
from memctl.storage.transaction import Lane, Transaction

# These put no news into a head, so it does not matter whether recall reads it.
_TAKING_OUT = ("rewind", "purge")


class OpenOperation:
    """An operation under way."""

    def __init__(self, access: Access, tx: Transaction, kind: str) -> None:
        self.access = access
        self.tx = tx
        self.kind = kind
        self.moves: list[Move] = []
        self.undoes: int | None = None

    def draft(self, head: Head | None = None, expect: str | None = None) -> Draft:
        """The next version of `head`, or of the current head."""
        n = (head or current_head(self.access, self.tx)).n
        self.tx.lock(f"head {n}")
        base = view_of(self.tx, heads.get(self.tx, n))
        if expect is not None:
            self._check_expectation(base, expect)
        return Draft(self.access, self.tx, base, self.kind, self.moves)

    def earlier_attempt(self) -> Operation | None:
        """What this same request did before the process that served it died."""
        request = self.access.caller.request
        if not request:
            return None
        self.tx.lock(f"request {request}")
        return operations.for_request(self.tx, request, self.kind)

    def outcomes_of(self, recorded: Operation) -> list[Outcome]:
        """What a logged operation changed in each head."""
        found = []
        for move in recorded.moves:
            if move.subject == HEAD_VERSION:
                head = heads.get(self.tx, int(move.key))
                after = view_of(self.tx, head, versions.get(self.tx, int(move.after or 0)))
                found.append(outcome(self.tx, view_before(self.tx, after), after, dry_run=False))
        return found

    def move(self, subject: Subject, key: str, value: str | None) -> None:
        """Set something besides a head's version, so that `undo` can set it back."""
        before = subject.read(self.tx, key)
        if value != before:
            subject.write(self.tx, key, value)
            self.moves.append(Move(subject.name, key, before, value))

    def _check_expectation(self, base: View, expect: str) -> None:
        try:
            met = resolve(self.access.on_head(base.head.name), self.tx, expect).version.n == base.version.n
        except NotFound:
            met = False
        if not met:
            raise Conflict(
                f"the head is at {base.label}, not at {expect}",
                hint="Nothing was written. See what changed with `memctl log`, then try again.",
            )


def session_of(access: Access) -> str | None:
    place = session_place(access, None)
    return place.name if place else None


@contextmanager
def operation(
    access: Access, kind: str, write: Write = PLAIN_WRITE, *, create: bool = False, lane: Lane = Lane.GENERAL
) -> Iterator[OpenOperation]:
    """The change and its log entry commit together. One that moves nothing is not logged."""
    if write.message is not None:
        limits.check_text(write.message, "the message", limits.TEXT_BYTES)
        refuse_credentials({"message": write.message})
    with access.writing(create=create, dry_run=write.dry_run, lane=lane) as tx:
        opened = OpenOperation(access, tx, kind)
        yield opened
        if opened.moves or opened.undoes:
            session = session_of(access)
            operations.add(tx, kind, access.caller, access.now(), opened.moves, opened.undoes, session)
        if not write.dry_run and access.caller.via not in ("sleep", "diary") and kind not in _TAKING_OUT:
            for written in {int(move.key) for move in opened.moves if move.subject == HEAD_VERSION}:
                if heads.name_of(tx, written):
                    notice_if_unmounted(access, tx, heads.get(tx, written))


def change_head(
    access: Access, action: str, write: Write, change: Callable[[Draft], object], *, create: bool = False
) -> Outcome:
    """Make one version of the current head from what `change` does to a draft of it."""
    with operation(access, action, write, create=create, lane=Lane.FREE) as opened:
        if earlier := opened.earlier_attempt():
            return opened.outcomes_of(earlier)[0]
        draft = opened.draft(expect=write.expect)
        change(draft)
        return outcome(opened.tx, draft.base, draft.commit(write.message), dry_run=write.dry_run)
