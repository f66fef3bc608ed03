"""Find repeats, trivia and contradictions, and clean up in one version."""

from collections.abc import Iterator
from datetime import datetime

import click
import msgspec

from memctl.cli.app import App
from memctl.cli.command import Callback, command
from memctl.cli.findings import finding_lines
from memctl.cli.memory_tests import report_lines, tests_in
from memctl.cli.options import write_options
from memctl.cli.output import Line
from memctl.model.phrases import counted
from memctl.model.sleep import SleepReport
from memctl.model.versions import Write
from memctl.settings.sleep import SleepSettings

_MOST_OF_A_KIND = 20


def _flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def _threshold_options(callback: Callback) -> Callback:
    for field in reversed(msgspec.structs.fields(SleepSettings)):
        if field.name != "overdue_days":
            number, meta = field.type.__origin__, field.type.__metadata__[0]
            help_text = f"{meta.description} [sleep.{field.name}: {field.default}]"
            callback = click.option(_flag(field.name), type=number, help=help_text)(callback)
    return callback


@command(
    "memctl cognitive-sleep",
    "memctl cognitive-sleep --apply --require memory-tests.yaml",
    "memctl cognitive-sleep --schedule cron --export ./memory",
)
@click.option("--apply", is_flag=True, help="Make the changes; without it they are only reported.")
@click.option("--require", metavar="TESTS", help="Apply only if the result passes this tests file.")
@click.option("--export", metavar="DIR", help="Afterwards, export the bundle to DIR and commit it.")
@click.option(
    "--deadline", type=float, metavar="SECONDS", help="Then stop looking, report, and apply nothing."
)
@click.option("-q", "--quiet", is_flag=True, help="Print only if something changed or failed.")
@click.option(
    "--schedule",
    type=click.Choice(["cron", "systemd", "launchd"]),
    help="Print a nightly job that runs this command with --apply --quiet, and do nothing else.",
)
@click.option(
    "--time",
    "at",
    type=click.DateTime(["%H:%M"]),
    default="03:17",
    metavar="HH:MM",
    help="When that job runs.",
)
@_threshold_options
@write_options
def cognitive_sleep(
    app: App,
    apply: bool,
    require: str | None,
    export: str | None,
    deadline: float | None,
    quiet: bool,
    schedule: str | None,
    at: datetime,
    write: Write,
    **given: float | None,
) -> None:
    """Report expired, stale, low-value, repeated and contradicting memories in every head, or in --head.

    With --apply each head gets one version at most, which `diff` shows and `rollback` takes back.
    Contradictions are only ever flagged. Failed tests exit with 1.
    """
    thresholds = {name: value for name, value in given.items() if value is not None}
    tests = None if require is None else tests_in(app, require)
    if schedule:
        app.store.sleep.settings(thresholds)
        flags = {"head": app.caller.head, "require": require, "export": export, "deadline": deadline}
        _show_job(app, schedule, at, {**flags, "message": write.message, **thresholds})
        return
    report = app.store.sleep.run(
        apply=apply, thresholds=thresholds, deadline=deadline, require=tests, export=export, write=write
    )
    app.exit_code = int(report.failed())
    exported = report.exported and (report.exported.changed or report.exported.commit)
    if not quiet or report.applied or report.aborted or report.failed() or exported:
        app.show(report, _lines(report))


def _show_job(app: App, schedule: str, at: datetime, flags: dict[str, object]) -> None:
    from memctl.cli.schedules import WRITERS, job_for

    arguments = [f"{_flag(name)}={value}" for name, value in flags.items() if value is not None]
    in_project = bool(flags["require"] or flags["export"])
    job = job_for(
        app.caller, ["cognitive-sleep", "--apply", "--quiet", *arguments], at.time(), in_project=in_project
    )
    for secret in filter(app.caller.env.get, ("MEMCTL_PASSPHRASE", "PGPASSWORD")):
        app.notice(f"{secret} is secret, so it is left out: give it to the job yourself.")
    text = WRITERS[schedule](job).expandtabs(2)
    app.show({"schedule": schedule, "text": text, "command": job.command}, text.splitlines())


def _lines(report: SleepReport) -> Iterator[Line]:
    for kind in dict.fromkeys(each.kind for each in report.findings):
        found = [each for each in report.findings if each.kind == kind]
        for finding in found[:_MOST_OF_A_KIND]:
            yield from finding_lines(finding)
        if len(found) > _MOST_OF_A_KIND:
            yield f"… and {len(found) - _MOST_OF_A_KIND:,} more: see `memctl audit --kind {kind}`.", "dim"
    if report.tests:
        yield from report_lines(report.tests)
    yield _conclusion(report)
    if report.exported and report.exported.commit:
        yield f"Exported as commit {report.exported.commit[:8]}."


def _conclusion(report: SleepReport) -> Line:
    if report.aborted:
        return f"Stopped, and nothing was applied: {report.abort_reason}.", "yellow"
    if report.failed():
        return "Nothing was applied, because the result fails the tests.", "red"
    if report.applied:
        decided = any(each.kind not in ("contradict", "budget") for each in report.findings)
        what = ". `memctl audit revert N` takes one back." if decided else ", with its pages refreshed."
        return ["Now at ", (", ".join(report.versions), "bold"), what]
    if changes := sum(each.kind not in ("contradict", "budget") for each in report.findings):
        return f"Nothing was changed. --apply makes {counted(changes, 'change')}."
    return "Nothing was changed." if report.findings else "Nothing to clean up."
