"""Distil a session's turns into memories."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from memctl.cli.app import App
from memctl.cli.command import Group
from memctl.cli.intakes import (
    automatic_lines,
    confirm_if_large,
    range_text,
    report_lines,
    review_lines,
    summary_line,
)
from memctl.cli.options import dry_run_option, write_options, yes_option
from memctl.cli.turns import range_options
from memctl.model.errors import Conflict, ModelUnavailable
from memctl.model.intakes import Distiller, IntakeReport
from memctl.model.versions import Write

if TYPE_CHECKING:
    from memctl.api.intake import Scope

_TAKE_MANY = ("--into", "--targets")
_NUMBER = click.IntRange(1, 2**62)


class _Intake(Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """`--into a b` is short for `--into a --into b`."""
        return super().parse_args(ctx, list(_spread(args)))


def _spread(args: list[str]) -> Iterator[str]:
    option = None
    for before, word in zip(["", *args], args, strict=False):
        if word.startswith("-"):
            option = word if word in _TAKE_MANY else None
        elif option and before != option:
            yield option
        yield word


intake = _Intake(
    "intake",
    default="run",
    examples=("memctl intake trip --into work personal", "memctl intake auto on --targets work"),
    help="""Distil a range of a session once, and write it into one head or several.

    With no subcommand it is `intake run`.
    """,
)
which_intake = click.argument("number", metavar="[INTAKE]", type=_NUMBER, required=False)
which_targets = click.option(
    "--target", "targets", metavar="NAME", multiple=True, help="Only this target. Can be repeated."
)


@intake.subcommand(
    "memctl intake",
    "memctl intake trip --from 5 --into work personal --new trip-notes",
    "memctl intake --llm --dry-run",
)
@click.argument("session_id", metavar="[SESSION]", required=False)
@click.option("--session", metavar="ID", help="The same as SESSION.")
@click.option("--into", metavar="NAME...", multiple=True, help="The heads to write to.")
@click.option("--new", metavar="NAME", multiple=True, help="Make this head and write to it.")
@range_options
@click.option("--llm/--no-llm", default=None, help="Overrule the setting intake.distiller.")
@click.option("--expect", metavar="REF", multiple=True, help="The version that one target must be at.")
@click.option("-m", "--message", help="The new versions' message.")
@dry_run_option
@yes_option
def run(
    app: App,
    session_id: str | None,
    session: str | None,
    into: tuple[str, ...],
    new: tuple[str, ...],
    first: int | None,
    last: int | None,
    llm: bool | None,
    expect: tuple[str, ...],
    message: str | None,
    dry_run: bool,
    yes: bool,
) -> None:
    """Distil SESSION, by default the one last spoken in, into the current head or those named.

    Each target ends by itself as completed, noop, review, conflict (exit 4) or failed (exit 6).
    """
    distiller: Distiller | None = None if llm is None else "llm" if llm else "rules"
    plan = app.store.intake.plan(session_id or session, first=first, last=last, distiller=distiller)
    app.notice(f"Distilling {range_text(plan)} {f'at {plan.host}' if plan.host else 'by rules'}.")
    if not yes:
        confirm_if_large(app, plan)
    report = app.store.intake.run(
        plan.session,
        into=into,
        new=new,
        first=plan.first,
        last=plan.last,
        distiller=plan.distiller,
        allow_large=True,
        expect=expect,
        message=message,
        dry_run=dry_run,
    )
    _show_result(app, report)


@intake.subcommand("memctl intake retry", "memctl intake retry 7 --target work")
@which_intake
@which_targets
def retry(app: App, number: int | None, targets: tuple[str, ...]) -> None:
    """Redo the targets that did not finish, and no others. INTAKE is by default the last that has any."""
    _show_result(app, app.store.intake.retry(number, targets=targets))


@intake.subcommand("memctl intake abandon 7", "memctl intake abandon 7 --target work")
@which_intake
@which_targets
def abandon(app: App, number: int | None, targets: tuple[str, ...]) -> None:
    """Give up the targets that did not finish. INTAKE is by default the last that has any."""
    report = app.store.intake.abandon(number, targets=targets)
    app.show(report, report_lines(report))


@intake.subcommand("memctl intake list", "memctl intake list --unfinished")
@click.option("-n", "--limit", type=click.IntRange(0, 2**31), default=20, help="At most this many; 20.")
@click.option("--unfinished", is_flag=True, help="Only those with a target to retry.")
def list_(app: App, limit: int, unfinished: bool) -> None:
    """List the intakes, newest first."""
    found = app.store.intake.list(limit=limit, unfinished=unfinished)
    app.show({"intakes": found}, (summary_line(each, app.caller.now()) for each in found))


@intake.subcommand("memctl intake show 7")
@click.argument("number", metavar="INTAKE", type=_NUMBER)
def show(app: App, number: int) -> None:
    """Show what an intake did to each target."""
    report = app.store.intake.show(number)
    app.show(report, [range_text(report), *report_lines(report)])


@intake.subcommand("memctl intake review", "memctl intake review 3 4 --accept")
@click.argument("numbers", metavar="[REVIEW]...", type=_NUMBER, nargs=-1)
@click.option("--accept", is_flag=True, help="Write them into their heads.")
@click.option("--reject", is_flag=True, help="Drop them.")
@write_options
def review(app: App, numbers: tuple[int, ...], accept: bool, reject: bool, write: Write) -> None:
    """List what waits for your decision, or accept or reject some of it."""
    if (accept and reject) or bool(numbers) != (accept or reject) or (write.dry_run and not accept):
        raise click.UsageError("give the reviews' numbers with either --accept or --reject")
    if not numbers:
        found = app.store.intake.reviews()
        app.show(
            {"reviews": found}, [line for each in found for line in review_lines(each)] or ["Nothing waits."]
        )
        return
    found = app.store.intake.accept(numbers, write=write) if accept else app.store.intake.reject(numbers)
    done, dry = "accepted" if accept else "rejected", " (dry run)" if write.dry_run else ""
    app.show({done: found}, (f"{done} for {each.head}{dry}: {each.text}" for each in found))


@intake.subcommand(
    "memctl intake auto", "memctl intake auto on --targets work notes", "memctl intake auto run --now"
)
@click.argument("action", type=click.Choice(["on", "off", "run", "status"]), default="status")
@click.option("--targets", metavar="NAME...", multiple=True, help="With `on`: the heads to write to.")
@click.option("--backfill", is_flag=True, help="With `on`: take in the turns that are there already, too.")
@click.option("--scope", type=click.Choice(["project", "user"]), help="Whose choice it is; the project's.")
@click.option("--now", is_flag=True, help="With `run`: do not wait for more turns, or for idleness.")
def auto(
    app: App, action: str, targets: tuple[str, ...], backfill: bool, scope: Scope | None, now: bool
) -> None:
    """Turn automatic intake on or off for this project, show its queue, or run what is due."""
    if (action == "on") != bool(targets) or (backfill and action != "on") or (now and action != "run"):
        raise click.UsageError("`on` needs --targets and may take --backfill; only `run` takes --now")
    group = app.store.intake
    if action == "on":
        group.auto_on(targets, scope=scope, backfill=backfill)
    elif action == "off":
        group.auto_off(scope=scope)
    elif action == "run":
        if now:
            group.flush()
        group.run_due()
    app.hand_over_intake()
    state = group.auto()
    app.show(state, automatic_lines(state, app.caller.now()))


def _show_result(app: App, report: IntakeReport) -> None:
    app.show(report, report_lines(report))
    states = {target.state for target in report.targets}
    if states & {"failed", "conflict"}:
        app.exit_code = (ModelUnavailable if "failed" in states else Conflict).exit_code
