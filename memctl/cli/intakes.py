"""How intakes, reviews and the automatic queue look to a person."""

from collections.abc import Iterator
from datetime import datetime

from memctl.cli.app import App
from memctl.cli.output import Line, Piece
from memctl.cli.render import item_line, short_id
from memctl.model.intakes import UNFINISHED, Automatic, IntakeReport, Plan, Range, Review, Target
from memctl.model.phrases import counted, local_time

_STYLES = {"completed": "green", "review": "yellow", "conflict": "red", "failed": "red"}
_SIGNS = {"added": "+", "attached": "+", "updated": "~"}


def range_text(span: Range) -> str:
    sizes = f"{counted(span.turns, 'turn')}, about {counted(span.tokens, 'token')}"
    return f"{span.session} #{span.first}-{span.last} ({sizes})"


def confirm_if_large(app: App, plan: Plan) -> None:
    if plan.large:
        app.confirm(f"Send about {plan.tokens:,} tokens to {plan.host}?")


def summary_line(report: IntakeReport, now: datetime) -> Line:
    states: list[Piece] = [piece for each in report.targets for piece in (f"  {each.head} ", _state(each))]
    span = f"{report.session} #{report.first}-{report.last}"
    how = "  automatic" if report.automatic else ""
    return [(str(report.id), "yellow"), f"  {local_time(report.time, now)}  {span}", *states, (how, "dim")]


def report_lines(report: IntakeReport) -> Iterator[Line]:
    for target in report.targets:
        notes = [
            target.version if target.changes and not report.dry_run else None,
            target.skipped and f"{target.skipped:,} skipped",
            target.reviews and f"{len(target.reviews):,} to review",
            target.error,
        ]
        yield [(f"{target.head}: ", "bold"), _state(target), *(f", {note}" for note in notes if note)]
        for change in target.changes:
            line: list[Piece] = [f"  {_SIGNS[change.action]} ", *item_line(change.memory)]
            if change.action == "attached":
                line += [("  under ", "dim"), short_id(change.memory.parent or "")]
            yield line
    if report.dry_run:
        yield "Dry run: nothing was stored."
        return
    if any(target.reviews for target in report.targets):
        yield "Decide with `memctl intake review`."
    if any(target.state in UNFINISHED for target in report.targets):
        yield f"Go on with `memctl intake retry {report.id}`, or `memctl intake abandon {report.id}`."


def review_lines(review: Review) -> Iterator[Line]:
    yield [
        (str(review.id), "yellow"),
        f"  for {review.head}, from {', '.join(review.cites)}: {review.reason}",
    ]
    if review.replaces:
        yield [("  - ", "red"), review.replaces.text]
    yield [("  + ", "green"), review.text]


def automatic_lines(state: Automatic, now: datetime) -> Iterator[Line]:
    whose = f" for the {state.place}" if state.place else ""
    yield f"Automatic intake is {'on' if state.targets else 'off'}{whose}" + (
        f": into {', '.join(state.targets)}" if state.targets else "."
    )
    for job in state.jobs:
        when = f"due {local_time(job.due, now)}" if job.due else "waits for more"
        started = f", intake {job.intake} is unfinished" if job.intake else ""
        yield f"  {job.session} into {job.head}: {counted(job.user_turns, 'user turn')}, {when}{started}"


def _state(target: Target) -> Piece:
    return target.state, _STYLES.get(target.state, "dim")
