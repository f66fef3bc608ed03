"""Bring another head's changes into the current one."""

import click

from memctl.cli.app import App
from memctl.cli.command import command
from memctl.cli.conflicts import settle_options
from memctl.cli.memory_tests import report_lines, tests_in
from memctl.cli.options import write_options
from memctl.cli.render import outcome_lines
from memctl.model.conflicts import Settlement
from memctl.model.versions import Write


@command(
    "memctl merge experiment",
    "memctl merge experiment --resolve 3fa9=theirs --ours",
    "memctl merge candidate --require memory-tests.yaml",
)
@click.argument("ref")
@click.option("--require", metavar="TESTS", help="Merge only if the result passes this tests file.")
@settle_options
@write_options
def merge(app: App, ref: str, require: str | None, settle: Settlement, write: Write) -> None:
    """Bring in what REF has changed since the two last met, memory by memory and field by field.

    A conflict changes nothing, lists both sides and exits with 4. Failed tests exit with 1.
    """
    from memctl.api.merges import RequirementFailed

    tests = None if require is None else tests_in(app, require)
    try:
        outcome = app.store.merges.merge(ref, settle=settle, require=tests, write=write)
    except RequirementFailed as error:
        app.show(
            {"version": error.report.versions[0], "conflicts": [], "tests": error.report},
            report_lines(error.report),
        )
        raise
    app.show(outcome, [*(report_lines(outcome.tests) if outcome.tests else ()), *outcome_lines(outcome)])
