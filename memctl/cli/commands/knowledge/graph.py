"""See and relate the entities that memories mention."""

import click

from memctl.cli.app import App
from memctl.cli.command import group
from memctl.cli.neighbourhood import mermaid_lines, tree_lines
from memctl.cli.options import at_option, dry_run_option, filter_options, write_options
from memctl.cli.render import outcome_lines
from memctl.model.errors import WrongUsage
from memctl.model.filters import Filter
from memctl.model.phrases import counted
from memctl.model.versions import Write


@group("memctl graph show Alice", "memctl graph edge Alice billing --kind owns")
def graph(app: App) -> None:
    """See and relate entities: the names, identifiers and paths that memories mention."""


@graph.subcommand(
    "memctl graph edge Alice billing --kind owns --weight 0.9 --evidence 3fa9",
    "memctl graph edge Alice billing --kind owns --remove",
)
@click.argument("src")
@click.argument("dst")
@click.option("--kind", default="relates_to", show_default=True, help="How SRC is related to DST.")
@click.option("--weight", type=float, help="From 0 to 1; 0.5 by default.")
@click.option("--evidence", metavar="ID", help="The memory that says so.")
@click.option("--remove", is_flag=True, help="Take the edge out of the head.")
@write_options
def edge(
    app: App,
    src: str,
    dst: str,
    kind: str,
    weight: float | None,
    evidence: str | None,
    remove: bool,
    write: Write,
) -> None:
    """Relate the entity SRC to the entity DST, in a new version.

    The same ends and kind are the same edge: giving them again updates it.
    """
    if not remove:
        outcome = app.store.graph.edge(src, dst, kind=kind, weight=weight, evidence=evidence, write=write)
    elif weight is None and evidence is None:
        outcome = app.store.graph.remove_edge(src, dst, kind=kind, write=write)
    else:
        raise WrongUsage("--remove takes no --weight or --evidence", hint="Give the two ends and the kind.")
    app.show(outcome, outcome_lines(outcome))


@graph.subcommand("memctl graph show Alice", "memctl graph show PAY-1187 --format mermaid --at main@v4")
@click.argument("query")
@click.option(
    "--format", "form", type=click.Choice(["tree", "json", "mermaid"]), default="tree", show_default=True
)
@click.option(
    "--limit",
    type=click.IntRange(min=1),
    default=10,
    show_default=True,
    help="The most matches, and the most edges, neighbours and memories of each.",
)
@at_option
@filter_options
def show(app: App, query: str, form: str, limit: int, at: str | None, where: Filter) -> None:
    """Show the entities that QUERY names, their neighbours, and the memories about them.

    QUERY is an entity in any letter case, a sentence that names some, or a part of a name.
    """
    app.json |= form == "json"
    found = app.store.graph.show(query, where=where, at=at, limit=limit)
    if not found.entities and not app.json:
        app.notice("No entity matched.")
    app.show(found, mermaid_lines(found) if form == "mermaid" else tree_lines(found))


@graph.subcommand("memctl graph rebuild")
@dry_run_option
def rebuild(app: App, dry_run: bool) -> None:
    """Extract the entities of all memories again. Edges stay as they are."""
    result = app.store.graph.rebuild(dry_run=dry_run)
    totals = f"{counted(result.entities, 'entity')} in {counted(result.mentions, 'mention')}"
    changes = f"{result.added:,} added, {result.removed:,} removed"
    app.show(result, [f"{'Dry run: ' * dry_run}{totals}; {changes}."])
