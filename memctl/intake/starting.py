"""From what a caller asks for to an intake: its range and its targets."""

from collections.abc import Sequence
from typing import NamedTuple

from memctl.access import Access
from memctl.history.names import usable_name
from memctl.history.selection import current_head, head_named
from memctl.history.write import operation
from memctl.intake import running
from memctl.intake.placing import ACTION
from memctl.intake.reports import report
from memctl.model.errors import Conflict, WrongUsage
from memctl.model.intakes import Distiller, IntakeReport, Range
from memctl.model.refs import folded, parse_ref
from memctl.model.versions import Write
from memctl.sessions.log import empty_range, session_named
from memctl.settings.intake import IntakeSettings
from memctl.storage import intakes
from memctl.storage.transaction import Transaction


class Wanted(NamedTuple):
    name: str
    head: int | None
    expect: str | None = None


def chosen_range(
    access: Access, session: str | None, first: int | None, last: int | None, distiller: Distiller | None
) -> Range:
    with access.reading() as tx:
        session = session_named(tx, session).id
        found = running.spoken(tx, session, first, last)
    if not found:
        raise empty_range(session)
    return running.range_of(found, distiller or access.settings(IntakeSettings).distiller)


def chosen_targets(
    access: Access, tx: Transaction, into: Sequence[str], new: Sequence[str], expect: Sequence[str]
) -> list[Wanted]:
    """A mistyped name is refused here, before anything is distilled."""
    existing = [head_named(tx, name) for name in into] if into or new else [current_head(access, tx)]
    wanted = {folded(head.name): Wanted(head.name, head.n) for head in existing}
    for ref in expect:
        name = folded(parse_ref(ref).name or "")
        if name not in wanted and len(wanted) != 1:
            raise WrongUsage(f"{ref} names none of the targets", hint="Write it as NAME@v3.")
        name = name if name in wanted else next(iter(wanted))
        wanted[name] = wanted[name]._replace(expect=ref)
    made = {folded(name): Wanted(name, None) for name in map(usable_name, new)}
    return [*wanted.values(), *made.values()]


def begin(access: Access, tx: Transaction, span: Range, targets: list[Wanted]) -> int:
    intake = intakes.add(tx, span, access.now(), automatic=False)
    for target in targets:
        intakes.add_target(tx, intake, *target)
    return intake


def rehearse(access: Access, span: Range, targets: list[Wanted]) -> IntakeReport:
    """The whole intake, in one transaction that is rolled back."""
    candidates = running.distil(access, span)
    with operation(access, ACTION, Write(dry_run=True)) as opened:
        intake = begin(access, opened.tx, span, targets)
        intakes.set_candidates(opened.tx, intake, candidates)
        for target in intakes.targets(opened.tx, intake):
            try:
                running.write_target(opened, target, None)
            except Conflict as error:
                running.mark_failed(opened.tx, target, error)
        return report(opened.tx, intake, dry_run=True)
