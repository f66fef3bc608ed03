"""Take memories out of the head; they stay in its history."""

import click
from msgspec.structs import replace

from memctl.cli.app import App
from memctl.cli.command import command
from memctl.cli.options import exactly_one, filter_options, write_options, yes_option
from memctl.cli.render import change_lines, outcome_lines
from memctl.model.filters import Filter
from memctl.model.phrases import counted
from memctl.model.versions import Write


@command(
    "memctl forget 3fa9 77c0", "memctl forget --tag scratch --dry-run", 'memctl forget --query "old address"'
)
@click.argument("memory_ids", metavar="[ID]...", nargs=-1)
@click.option("--query", help="Those that clearly answer this query.")
@click.option(
    "--all", "everything", is_flag=True, help="Every memory of the head, or all that the filters pick."
)
@filter_options
@write_options
@yes_option
def forget(
    app: App,
    memory_ids: tuple[str, ...],
    query: str | None,
    everything: bool,
    where: Filter,
    write: Write,
    yes: bool,
) -> None:
    """Forget memories by ID, or by filters, --query or --all after a preview.

    `memctl rollback` brings them back; `memctl purge` erases for good.
    """
    exactly_one([memory_ids, query or everything or where.narrows()], "IDs and filters, --query or --all")
    if memory_ids:
        outcome = app.store.memories.forget(memory_ids, write=write)
    else:
        if not (yes or write.dry_run):
            plan = app.store.memories.forget_where(where, query=query, write=replace(write, dry_run=True))
            if plan.removed:
                app.confirm(f"Forget {counted(len(plan.removed), 'memory')}?", change_lines(plan, most=20))
            write = replace(write, expect=plan.version)
        outcome = app.store.memories.forget_where(where, query=query, write=write)
    app.show(outcome, outcome_lines(outcome))
