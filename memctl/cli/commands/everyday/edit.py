"""Change a memory's text or fields, or retag many."""

from datetime import datetime
from typing import Any

import click

from memctl.cli.app import App
from memctl.cli.command import command
from memctl.cli.options import Time, field_options, write_options
from memctl.cli.render import outcome_lines, short_id
from memctl.model import limits
from memctl.model.filters import Filter
from memctl.model.versions import Write

_ALSO_FILTERS = {"kind", "tags", "user", "agent", "session"}


@command(
    'memctl edit 3fa9 "Standup is at 10:30"',
    "memctl edit standup --importance 0.9 --add-tag team",
    "memctl edit --tag db --remove-tag db --add-tag database",
)
@click.argument("memory_id", metavar="[ID]", required=False)
@click.argument("text", required=False)
@click.option("--add-tag", "add", metavar="TAG", multiple=True, help="Add it to the others. Can be repeated.")
@click.option("--remove-tag", "remove", metavar="TAG", multiple=True, help="Can be repeated.")
@click.option("--grep", metavar="TEXT", help="With no ID: only those that hold this text.")
@click.option("--since", type=Time(), help="With no ID: only those created at or after this time.")
@click.option("--until", type=Time(end_of_day=True), help="With no ID: only those created up to this time.")
@click.option("--all", "everything", is_flag=True, help="With no ID: every memory of the head.")
@field_options
@write_options
def edit(
    app: App,
    memory_id: str | None,
    text: str | None,
    add: tuple[str, ...],
    remove: tuple[str, ...],
    grep: str | None,
    since: datetime | None,
    until: datetime | None,
    everything: bool,
    fields: dict[str, Any],
    write: Write,
) -> None:
    """Change the memory ID. What is not given is kept, and an empty value clears a field.

    With no ID, --add-tag and --remove-tag retag many memories at once, and --tag, --kind, --user,
    --agent and --session choose which.
    """
    if memory_id is None:
        if not (add or remove) or fields.keys() - _ALSO_FILTERS:
            raise click.UsageError("give an ID; with filters, only --add-tag and --remove-tag can be used")
        if None in fields.values() or grep == "":
            raise click.UsageError("a filter is empty")
        where = Filter(**fields, since=since, until=until)
        if not (where.narrows() or grep or everything):
            raise click.UsageError("give an ID, filters or --all")
        outcome = app.store.memories.retag(where, add=add, remove=remove, grep=grep, write=write)
        app.show(outcome, outcome_lines(outcome))
        return
    if grep is not None or since or until or everything:
        raise click.UsageError("give an ID or filters, not both")
    if text is None and not (fields or add or remove):
        raise click.UsageError("give the new text, or a field to change")
    text = text and app.text_argument(text, "the memory's text", limits.TEXT_BYTES)
    result = app.store.memories.edit(memory_id, text, add_tags=add, remove_tags=remove, write=write, **fields)
    dry = " (dry run)" if write.dry_run else ""
    app.show(result, [[f"{result.status} ", short_id(result.id), f" in {result.version}{dry}"]])
