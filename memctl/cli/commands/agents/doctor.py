"""Check the chain from each agent to the store."""

from collections.abc import Iterator

import click

from memctl.agents.doctor import Check, checks
from memctl.cli.app import App
from memctl.cli.command import command
from memctl.cli.output import Line
from memctl.relay.traces import clear_failures

_STYLES = {"ok": "green", "warning": "yellow", "broken": "red"}


@command("memctl doctor")
@click.option("--clear", is_flag=True, help="Forget the hook failures noted so far.")
def doctor(app: App, clear: bool) -> None:
    """Check the store, the model and each agent's settings, and say when each agent was last seen.

    Exits 1 if something is broken.
    """
    if clear:
        clear_failures(app.places)
    found = list(checks(app.store, app.caller))
    app.exit_code = int(any(check.state == "broken" for check in found))
    app.show({"ok": not app.exit_code, "checks": found}, _lines(found))


def _lines(found: list[Check]) -> Iterator[Line]:
    width = max(len(check.subject) for check in found)
    for check in found:
        yield [(f"{check.state:<8}", _STYLES[check.state]), f"{check.subject:<{width}}  {check.detail}"]
        if check.fix:
            yield f"{'':<{width + 10}}{check.fix}", "dim"
