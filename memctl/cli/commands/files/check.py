"""Look a bundle over for mistakes, credentials and prompt injections."""

from collections.abc import Iterator

import click

from memctl.cli.app import App
from memctl.cli.bundles import folder_argument
from memctl.cli.command import command
from memctl.cli.output import Line
from memctl.model.bundles import Checked
from memctl.model.phrases import counted


@command("memctl check memory", "memctl check memory --fix")
@folder_argument
@click.option("--fix", is_flag=True, help="Carry edits made by hand through to the files that are stale.")
def check(app: App, folder: str, fix: bool) -> None:
    """Check the bundle in DIR, or each head's. Exits with 1 if anything is found.

    It names the file and line of what is malformed, a duplicate id, a reference that leads nowhere, a
    stale summary, a credential, and text that reads as a prompt injection. No store, key or model is needed.
    """
    result = app.store.bundles.check(folder, fix=fix)
    app.exit_code = int(not result.ok)
    app.show(result, _lines(result, folder))


def _lines(result: Checked, folder: str) -> Iterator[Line]:
    for name in result.fixed:
        yield f"Rewrote {name}"
    for each in result.findings:
        yield [(f"{each.file}:{each.line}: ", "bold"), (each.kind, "red"), f": {each.message}"]
    if any(each.kind == "stale" for each in result.findings):
        yield f"`memctl check {folder} --fix` brings stale files up to date."
    yield (
        f"{counted(len(result.findings), 'problem')} in {folder}"
        if result.findings
        else f"{folder} is sound."
    )
