"""Take one version out, and keep the later ones."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import click
from msgspec.structs import replace

from memctl.cli.app import App
from memctl.cli.command import command
from memctl.cli.conflicts import settle_options
from memctl.cli.options import write_options, yes_option
from memctl.cli.output import Line
from memctl.cli.render import item_line, outcome_lines, short_id
from memctl.model.conflicts import Settlement
from memctl.model.items import Item
from memctl.model.versions import Write

if TYPE_CHECKING:
    from memctl.api.history import Cascaded


@command(
    "memctl revert v7", "memctl revert v7 --cascade", "memctl revert v7 --cascade --approve 5d41402abc4b2a76"
)
@click.argument("ref")
@click.option("--cascade", is_flag=True, help="Also take out what depends on it, in every head.")
@click.option("--approve", metavar="PLAN", help="Carry out the cascade only if it is still this plan.")
@settle_options
@write_options
@yes_option
def revert(
    app: App, ref: str, cascade: bool, approve: str | None, settle: Settlement, write: Write, yes: bool
) -> None:
    """Take the changes of version REF out of the current head, as a new version.

    --cascade follows derived_from, supersedes, edges' evidence and pages through all heads, and shows
    its plan before it changes anything. One `memctl undo` takes all of it back.
    """
    if not cascade:
        if approve is not None:
            raise click.UsageError("--approve goes with --cascade")
        outcome = app.store.history.revert(ref, settle=settle, write=write)
        app.show(outcome, outcome_lines(outcome))
        return
    if not (yes or write.dry_run or approve is not None):
        plan = app.store.history.revert_cascade(ref, settle=settle, write=replace(write, dry_run=True))
        approve = plan.plan
        if not plan.is_empty() or plan.others:
            app.approve("Carry it out?", plan, plan.plan, _plan_lines(plan))
    result = app.store.history.revert_cascade(ref, approve=approve, settle=settle, write=write)
    app.show(result, _plan_lines(result))


def _plan_lines(result: Cascaded) -> Iterator[Line]:
    for outcome in (result, *result.others):
        yield ["In " if result.dry_run else "Now at ", (outcome.version, "bold"), ":"]
        if outcome.is_empty():
            yield "  nothing changes"
        for part in (outcome, outcome.edges, outcome.pages):
            restored: list[Item] = [*part.added, *(change.after for change in part.changed)]
            for verb, style, items in (("take out", "red", part.removed), ("restore ", "green", restored)):
                for item in sorted(items, key=lambda each: each.id in result.because):
                    cause = result.because.get(item.id)
                    why = [("  (rests on ", "dim"), short_id(cause), (")", "dim")] if cause else []
                    yield [(f"  {verb}  ", style), *item_line(item), *why]
    if result.dry_run:
        yield ["Plan ", (result.plan, "bold"), ". Nothing has changed yet."]
