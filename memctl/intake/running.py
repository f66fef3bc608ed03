"""Running an intake: distil once, then write each target in a transaction of its own."""

from collections.abc import Collection
from typing import cast

from msgspec.structs import replace

from memctl.access import Access
from memctl.history.names import add_head
from memctl.history.selection import existing_head
from memctl.history.write import OpenOperation, operation
from memctl.intake import rules
from memctl.intake.placing import ACTION, Placer
from memctl.model.encoding import fingerprint
from memctl.model.errors import BadInput, Conflict, ModelUnavailable, NotFound
from memctl.model.intakes import UNFINISHED, Candidate, Distiller, Range
from memctl.model.turns import Session, Turn
from memctl.model.versions import Write
from memctl.sessions.log import turn_range
from memctl.storage import intake_queue, intakes, reviews, sessions, turns
from memctl.storage.intakes import Stored, StoredTarget
from memctl.storage.transaction import Transaction

TargetError = Conflict | NotFound | BadInput | ModelUnavailable


def spoken(tx: Transaction, session: str, first: int | None, last: int | None) -> list[Turn]:
    """What a tool returned is never distilled."""
    return [turn for turn in turn_range(tx, session, first, last) if turn.role != "tool"]


def range_of(found: list[Turn], distiller: Distiller) -> Range:
    numbers = [turn.number for turn in found]
    return Range(
        session=found[0].session,
        first=min(numbers),
        last=max(numbers),
        turns=len(found),
        tokens=sum(turn.tokens for turn in found),
        distiller=distiller,
    )


def stored_intake(tx: Transaction, n: int) -> Stored:
    found = intakes.get(tx, n) if 0 < n < 2**63 else None
    if found is None:
        raise NotFound(f"there is no intake {n}", hint="See them with `memctl intake list`.")
    return found


def distil(access: Access, span: Range) -> list[Candidate]:
    """Outside any transaction, since a model may take minutes."""
    with access.reading() as tx:
        found = spoken(tx, span.session, span.first, span.last)
    if span.distiller == "rules":
        return [candidate for turn in found for candidate in rules.distil(turn)]
    from memctl.intake.llm import LanguageModel

    return LanguageModel(access).distil(found)


def carry_out(
    access: Access, n: int, message: str | None = None, only: Collection[int] | None = None
) -> None:
    """Bring the unfinished targets to an end. Any number of processes may try, and each is written once."""
    with access.reading() as tx:
        intake = stored_intake(tx, n)
        targets = [each for each in intakes.targets(tx, n) if each.state in UNFINISHED]
    targets = [each for each in targets if only is None or each.n in only]
    if targets and intake.candidates is None:
        try:
            candidates = distil(access, intake.span)
        except (ModelUnavailable, BadInput) as error:
            _record_failure(access, targets, error)
            return
        with access.writing() as tx:
            _keep(tx, intake, candidates)
    for target in targets:
        try:
            with operation(access, ACTION, Write(message=message)) as opened:
                write_target(opened, intakes.target(opened.tx, target.n), message)
        except (Conflict, NotFound, BadInput) as error:
            _record_failure(access, [target], error)


def write_target(opened: OpenOperation, target: StoredTarget, message: str | None) -> None:
    """The memories, the target's state and the queue's position commit together."""
    tx = opened.tx
    intake = stored_intake(tx, target.intake)
    if target.state not in UNFINISHED:
        return
    if intake.candidates is None:
        raise Conflict("turns were erased while they were being distilled", hint="Retry the intake.")
    head = add_head(opened, target.name) if target.head is None else existing_head(tx, target.head)
    if head is None:
        raise NotFound(f"the head {target.name} was deleted", hint="Undo that, or abandon the target.")
    draft = opened.draft(head, target.expect)
    session = cast("Session", sessions.get(tx, intake.span.session))
    placer, changes, held = Placer(draft, session), [], 0
    for candidate in intake.candidates:
        decision = placer.decide(candidate)
        if decision and decision.review:
            mark, replaces = fingerprint(head.n, decision.memory.id), decision.replaces
            held += reviews.hold(
                tx, target.n, session.id, mark, candidate, decision.review, replaces.id if replaces else None
            )
        elif decision:
            changes.append(placer.put(decision))
    draft.summary = f"intake {intake.n}"
    done = replace(
        target,
        head=head.n,
        state="review" if held else "completed" if changes else "noop",
        version=draft.commit(message).version.n,
        changes=changes,
        skipped=len(intake.candidates) - len(changes) - held,
        attempts=target.attempts + 1,
        error=None,
    )
    finish(tx, done)


def finish(tx: Transaction, target: StoredTarget) -> None:
    span = stored_intake(tx, target.intake).span
    intakes.save_target(tx, target)
    intake_queue.advance(tx, span.session, target.head, target.intake, span.last)


def mark_failed(tx: Transaction, target: StoredTarget, error: TargetError) -> None:
    """A retry compares with the head as it is by then, so it expects no version."""
    is_conflict = isinstance(error, Conflict)
    failed = replace(
        target,
        state="conflict" if is_conflict else "failed",
        expect=None if is_conflict else target.expect,
        attempts=target.attempts + 1,
        error=error.message if is_conflict else f"{error.message}. {error.hint}",
    )
    intakes.save_target(tx, failed)


def _record_failure(access: Access, targets: list[StoredTarget], error: TargetError) -> None:
    with access.writing() as tx:
        for target in (intakes.target(tx, each.n) for each in targets):
            if target.state in UNFINISHED:
                mark_failed(tx, target, error)


def _keep(tx: Transaction, intake: Stored, candidates: list[Candidate]) -> None:
    """Another process may have been quicker, or have erased turns meanwhile."""
    if stored_intake(tx, intake.n).candidates is None and intake.n in intakes.unfinished(tx):
        cited = {number for each in candidates for number in each.turns}
        left = {turn.number for turn in turns.numbered(tx, intake.span.session, list(cited))}
        intakes.set_candidates(tx, intake.n, [each for each in candidates if left.issuperset(each.turns)])
