"""Check that queries find what they should."""

import click

from memctl.cli.app import App
from memctl.cli.command import command
from memctl.cli.memory_tests import report_lines, tests_in
from memctl.cli.options import at_option


@command(
    "memctl test memory-tests.yaml",
    "memctl test memory-tests.yaml --bundle memory",
    "memctl test memory-tests.yaml --at main@yesterday",
)
@click.argument("file")
@at_option
@click.option("--bundle", metavar="DIR", help="Test this bundle instead. No store is needed.")
def test(app: App, file: str, at: str | None, bundle: str | None) -> None:
    """Run the tests in FILE against the mounted heads. Exits with 1 if any fails.

    \b
    - query: which database do we use in production?
      finds: PostgreSQL 16   # text, or an ID, that must be among the hits
      avoids: MySQL          # optional: must not be
      within: 3              # optional: top k, 5 by default
    """
    if at and bundle:
        raise click.UsageError("--at and --bundle exclude each other")
    tests = tests_in(app, file)
    report = app.store.tests.run_on_bundle(tests, bundle) if bundle else app.store.tests.run(tests, at=at)
    app.exit_code = int(report.failed > 0)
    app.show(report, report_lines(report))
