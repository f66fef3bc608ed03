"""What the commands on bundles share."""

from collections.abc import Iterator
from typing import Any

import click

from memctl.cli.app import App
from memctl.cli.options import Decorator, bundled
from memctl.cli.output import Line
from memctl.model.bundles import WHOLE, Exported, Selection
from memctl.model.errors import WrongUsage

_SELECTION: dict[str, Decorator] = {
    "user": click.option("--user", help="Only this user's."),
    "agent": click.option("--agent", help="Only this agent's."),
    "tags": click.option("--tag", "tags", multiple=True, help="Only with this tag. Can be repeated."),
    "min_importance": click.option(
        "--min-importance", type=click.FloatRange(0, 1), help="Only those at least this important."
    ),
    "captured": click.option("--captured", is_flag=True, help="Include captured chat."),
    "session_scoped": click.option(
        "--session-scoped", is_flag=True, help="Include what only its session recalls."
    ),
    "no_filter": click.option(
        "--no-filter", is_flag=True, help="Drop the filters that the folder was exported with."
    ),
}


def _selection(_: App, no_filter: bool, **values: Any) -> Selection | None:
    if "" in (values["user"], values["agent"], *map(str.strip, values["tags"])):
        raise WrongUsage("a filter is empty", hint="Give it a value, or leave it out.")
    given = {name: value for name, value in values.items() if value}
    return Selection(**given) if given else WHOLE if no_filter or values["min_importance"] == 0 else None


selection_options = bundled("selection", _selection, _SELECTION)
both_option = click.option(
    "--both", is_flag=True, help="In a conflict, keep both texts, and an edit over a deletion."
)
all_heads_option = click.option("--all-heads", is_flag=True, help="DIR has a folder for each head.")
folder_argument = click.argument("folder", metavar="DIR", type=click.Path(readable=False))


def git_lines(result: Exported) -> Iterator[Line]:
    if result.commit:
        yield ["Committed ", (result.commit[:10], "yellow")]
    for tag in result.tags:
        yield ["Tagged ", (tag, "yellow")]
