"""List the decisions of cognitive-sleep, and take one back."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, get_args

import click

from memctl.cli.app import App
from memctl.cli.command import group
from memctl.cli.findings import finding_lines
from memctl.cli.options import write_options
from memctl.cli.output import Line
from memctl.cli.render import outcome_lines, short_id, shortened
from memctl.model.sleep import Action, Finding, Kind, Link
from memctl.model.versions import Write

if TYPE_CHECKING:
    from memctl.api.sleep import Decided


@group("memctl audit --kind merge --action applied", "memctl audit revert 7", invoke_without_command=True)
@click.option("--kind", type=click.Choice([each for each in get_args(Kind) if each != "budget"]))
@click.option("--action", type=click.Choice(get_args(Action)))
@click.option("-n", "--limit", type=click.IntRange(min=1), help="Only the newest so many.")
def audit(app: App, kind: Kind | None, action: Action | None, limit: int | None) -> None:
    """List what cognitive-sleep suggested and applied and what was reverted, newest first, with reasons."""
    if click.get_current_context().invoked_subcommand is None:
        _show_all(app, app.store.sleep.audit(kind=kind, action=action, limit=limit), "No decision to show.")


@audit.subcommand("memctl audit open", name="open")
def open_(app: App) -> None:
    """List the contradictions that are not yet settled."""
    _show_all(app, app.store.sleep.contradictions(), "No contradiction is open.")


@audit.subcommand("memctl audit settle 7 --keep 3fa9")
@click.argument("n", type=int)
@click.option("--keep", metavar="ID", required=True, help="The one of the two that is true.")
@write_options
def settle(app: App, n: int, keep: str, write: Write) -> None:
    """Settle contradiction N: one memory supersedes the other. If both are true, use `audit revert N`."""
    _show_decided(app, app.store.sleep.settle(n, keep, write=write))


@audit.subcommand("memctl audit revert 7")
@click.argument("n", type=int)
@write_options
def revert(app: App, n: int, write: Write) -> None:
    """Restore what decision N dropped or superseded, or decline a suggestion. Later runs respect it."""
    _show_decided(app, app.store.sleep.revert(n, write=write))


@audit.subcommand("memctl audit chain 3fa9")
@click.argument("memory_id", metavar="ID")
def chain(app: App, memory_id: str) -> None:
    """Show what superseded what, in the chain that the memory ID is part of."""
    links = app.store.sleep.chain(memory_id)
    app.show({"chain": links}, map(_link_line, links))


def _show_all(app: App, found: list[Finding], otherwise: str) -> None:
    def lines() -> Iterator[Line]:
        for finding in found:
            yield from finding_lines(finding)

    app.show({"decisions": found}, lines() if found else [otherwise])


def _show_decided(app: App, decided: Decided) -> None:
    said = f"Decision {decided.decision.n} is {decided.decision.action}."
    app.show(decided, [*([] if decided.dry_run else [said]), *outcome_lines(decided)])


def _link_line(link: Link) -> Line:
    indent = "  " * min(link.depth - 1, 20) + "└ supersedes " if link.depth else ""
    return [indent, short_id(link.id), "  ", shortened(link.text), ("  (current)" * link.current, "green")]
