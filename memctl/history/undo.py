"""Inverting an operation, as a new operation."""

from collections.abc import Mapping
from itertools import takewhile

from memctl.access import Access
from memctl.history.diff import outcome
from memctl.history.draft import Draft
from memctl.history.names import HEAD_NAME
from memctl.history.revert import revert
from memctl.history.subjects import Subject
from memctl.history.views import view_of
from memctl.history.write import OpenOperation, session_of
from memctl.model.conflicts import Settlement
from memctl.model.diff import Outcome
from memctl.model.errors import Conflict, NotFound
from memctl.model.versions import HEAD_VERSION, Move, Operation, Write
from memctl.storage import heads, operations, versions
from memctl.storage.transaction import Transaction

IN_PERSON = ("cli", "python", "console")
_THROUGH_AGENTS = ("hook", "mcp")
_NAME_ANOTHER = "Name another operation from `memctl op log`."


def last_own(access: Access, tx: Transaction) -> Operation:
    """The caller's newest operation that stands. Undos are passed over, so that repeating walks back."""
    caller, session = access.caller, session_of(access)
    vias = IN_PERSON if caller.via in IN_PERSON else (caller.via,)
    for recorded in operations.newest_first(tx, author=caller.author, vias=vias):
        if (
            session in (None, recorded.session)
            and not _steps_back(tx, recorded)
            and not undone_by(tx, recorded)
        ):
            if caller.via in IN_PERSON:
                _mention_agents(access, tx, recorded)
            return recorded
    raise NotFound(f"{caller.author} has no operation left to undo", hint=_NAME_ANOTHER)


def _mention_agents(access: Access, tx: Transaction, own: Operation) -> None:
    """Whoever has just seen an agent write may have meant that."""
    by_agents = operations.newest_first(tx, author=access.caller.author, vias=_THROUGH_AGENTS)
    for later in takewhile(lambda each: each.n > own.n, by_agents):
        if not (later.undoes or undone_by(tx, later)):
            access.notice(
                f"Passed over a later {later.kind} through {later.via}; "
                f"`memctl undo {later.n}` takes that back."
            )
            return


def undone_by(tx: Transaction, recorded: Operation) -> int | None:
    """The undo of it that stands, if any."""
    chain = [recorded.n]
    while later := operations.last_undo_of(tx, chain[-1]):
        chain.append(later)
    return chain[1] if len(chain) % 2 == 0 else None


def undo(
    opened: OpenOperation,
    recorded: Operation,
    subjects: Mapping[str, Subject],
    settlement: Settlement,
    write: Write,
) -> list[Outcome]:
    """Returns what changed in each head. Later changes by others are kept."""
    if later := undone_by(opened.tx, recorded):
        raise Conflict(
            f"operation {recorded.n} was undone already, by operation {later}",
            hint=f"To have it back, run `memctl undo {later}`.",
        )
    if any(move.subject not in (HEAD_VERSION, *subjects) for move in recorded.moves):
        raise Conflict(f"operation {recorded.n} ({recorded.kind}) cannot be undone", hint=_NAME_ANOTHER)
    opened.undoes = recorded.n
    outcomes, settled = [], []
    for move in reversed(recorded.moves):
        if move.subject == HEAD_VERSION:
            draft = _without_version(opened, recorded, move, settlement)
            settled += draft.settled
            outcomes.append(
                outcome(opened.tx, draft.base, draft.commit(write.message), dry_run=write.dry_run)
            )
        else:
            _set_back(opened, recorded, subjects[move.subject], move)
    settlement.refuse_unused(settled)
    for move in () if write.dry_run else opened.moves:
        if move.subject in subjects and (carry_out := subjects[move.subject].carry_out):
            carry_out(opened.access, opened.tx, move)
    return outcomes[::-1]


def _steps_back(tx: Transaction, recorded: Operation) -> bool:
    """An undo does. An undo of an undo makes the change again."""
    backwards = False
    while recorded.undoes:
        recorded, backwards = operations.get(tx, recorded.undoes), not backwards
    return backwards


def _without_version(opened: OpenOperation, recorded: Operation, move: Move, settlement: Settlement) -> Draft:
    tx, head = opened.tx, heads.get(opened.tx, int(move.key))
    if heads.name_of(tx, head.n) is None:
        raise Conflict(
            f"operation {recorded.n} changed {head.name}, which was deleted",
            hint="Undo the deletion first; `memctl op log` has its number.",
        )
    draft, target = opened.draft(head), view_of(tx, head, versions.get(tx, int(move.after or 0)))
    revert(draft, target, settlement)
    draft.summary = f"undo {recorded.kind} of {target.label}"
    return draft


def _set_back(opened: OpenOperation, recorded: Operation, subject: Subject, move: Move) -> None:
    if subject.read(opened.tx, move.key) not in (move.after, move.before):
        raise Conflict(
            f"what operation {recorded.n} set ({subject.describe(opened.tx, move)}) has changed since",
            hint="Undo the later operation first; `memctl op log` has its number.",
        )
    if subject is HEAD_NAME and move.before is None and not recorded.undoes:
        _refuse_if_written_to(opened.tx, int(move.key))
    opened.move(subject, move.key, move.before)


def _refuse_if_written_to(tx: Transaction, head_number: int) -> None:
    """Undoing the making of a head must not take later work with it."""
    head = heads.get(tx, head_number)
    held = versions.live(tx, head.version)
    if held != versions.live(tx, head.base) if head.base else held:
        raise Conflict(
            f"{head.name} has been written to since it was made",
            hint=f"To delete it with what it holds, run `memctl head delete {head.name}`.",
        )
