"""Listing and settling conflicts, for every command that can meet them."""

from collections.abc import Iterator, Sequence
from functools import wraps
from typing import Any

import click

from memctl.cli.app import App
from memctl.cli.command import Callback
from memctl.cli.diff_lines import changed_text_lines
from memctl.cli.output import Line
from memctl.cli.render import item_line, short_id, shortened
from memctl.model.conflicts import MergeConflict, Settlement
from memctl.model.merging import Clash, Side
from memctl.model.word_diff import field_value

_SIDES: dict[str, Side] = {"ours": "ours", "theirs": "theirs"}


def settle_options(callback: Callback) -> Callback:
    """Passes the command `settle`, and prints the conflicts that it leaves before the error."""

    @click.option("--ours", is_flag=True, help="In a conflict, keep what the head has now.")
    @click.option("--theirs", is_flag=True, help="In a conflict, take what comes in.")
    @click.option(
        "--resolve",
        metavar="ID=SIDE",
        multiple=True,
        help="Settle one conflict as `ours` or `theirs`. Can be repeated.",
    )
    @wraps(callback)
    def settling(app: App, ours: bool, theirs: bool, resolve: tuple[str, ...], **values: Any) -> None:
        if ours and theirs:
            raise click.UsageError("--ours and --theirs exclude each other")
        side: Side | None = "ours" if ours else "theirs" if theirs else None
        try:
            callback(app, settle=Settlement(side=side, each=dict(map(_choice, resolve))), **values)
        except MergeConflict as error:
            app.show(error.found, conflict_lines(error.found.conflicts))
            raise

    return settling


def conflict_lines(clashes: Sequence[Clash]) -> Iterator[Line]:
    for clash in clashes:
        what = f"both sides changed {', '.join(clash.fields)}" if clash.fields else "removed and changed"
        yield [("conflict ", "bold red"), short_id(clash.id), f"  {what}"]
        for name, item in (("base", clash.base), ("ours", clash.ours), ("theirs", clash.theirs)):
            label = (f"  {name + ':':8}", "bold")
            if item:
                shown = [
                    field for field in clash.fields if field != "text" or not hasattr(item, "importance")
                ]
                values = (f"  [{field}: {field_value(item, field)}]" for field in shown)
                yield [label, *item_line(item)[1:], *values]
            elif name != "base":
                yield [label, ("  (removed)", "dim")]
        ours, theirs = (getattr(item, "text", "") for item in (clash.ours, clash.theirs))
        if "text" in clash.fields and any(shortened(text) != text for text in (ours, theirs)):
            yield "  from ours to theirs:", "bold"
            yield from changed_text_lines(ours, theirs)


def _choice(given: str) -> tuple[str, Side]:
    name, _, side = given.rpartition("=")
    if not name or side.lower() not in _SIDES:
        raise click.UsageError(f"--resolve takes ID=ours or ID=theirs, not {given!r}")
    return name, _SIDES[side.lower()]
