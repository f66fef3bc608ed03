"""Compile, read and write wiki pages."""

from collections.abc import Iterator

import click

from memctl.cli.app import App
from memctl.cli.command import group
from memctl.cli.options import at_option, write_options
from memctl.cli.output import Line
from memctl.cli.render import outcome_lines
from memctl.model import limits
from memctl.model.phrases import counted, local_time
from memctl.model.versions import Write


@group("memctl page build", "memctl page show billing", 'memctl page edit billing "Ask Finance." --append')
def page(app: App) -> None:
    """Markdown pages, compiled from memories or written by you. They are versioned with their head."""


@page.subcommand("memctl page build", "memctl page build --dry-run")
@write_options
def build(app: App, write: Write) -> None:
    """Compile a page for each tag and main entity, citing its memories. What you wrote is kept."""
    outcome = app.store.pages.build(write=write)
    app.show(outcome, outcome_lines(outcome))


@page.subcommand("memctl page list", "memctl page list --at main@v4")
@at_option
def list_(app: App, at: str | None) -> None:
    """List the pages."""
    found = app.store.pages.list(at=at)
    lines: Iterator[Line] = (
        [(each.slug, "yellow"), f"  {each.title}", (f"  {counted(len(each.derived_from), 'memory')}", "dim")]
        for each in found
    )
    app.show({"pages": found}, lines)


@page.subcommand("memctl page show billing", "memctl page show billing --at main@v4")
@click.argument("slug")
@at_option
def show(app: App, slug: str, at: str | None) -> None:
    """Print a page's Markdown."""
    found = app.store.pages.show(slug, at=at)
    app.show(found, found.text.expandtabs(4).split("\n"))


@page.subcommand(
    'memctl page edit billing "Ask Finance." --append', "memctl page edit billing - < billing.md"
)
@click.argument("slug")
@click.argument("text", required=False)
@click.option("--append", is_flag=True, help="Add TEXT at the end instead of replacing the page.")
@click.option("--title", help="The page's title.")
@click.option("--tag", "tags", multiple=True, help="Replace its tags. Can be repeated.")
@write_options
def edit(
    app: App,
    slug: str,
    text: str | None,
    append: bool,
    title: str | None,
    tags: tuple[str, ...],
    write: Write,
) -> None:
    """Write TEXT as the page SLUG, which is made if it is not there; `-` reads standard input."""
    if text is None and not (title or tags):
        raise click.UsageError("give the text, `-` to read it from standard input, --title or --tag")
    text = text and app.text_argument(text, "the page", limits.PAGE_BYTES)
    outcome = app.store.pages.edit(slug, text, append=append, title=title, tags=tags or None, write=write)
    app.show(outcome, outcome_lines(outcome))


@page.subcommand("memctl page delete billing")
@click.argument("slug")
@write_options
def delete(app: App, slug: str, write: Write) -> None:
    """Take a page out of the head. It stays in its history."""
    outcome = app.store.pages.delete(slug, write=write)
    app.show(outcome, outcome_lines(outcome))


@page.subcommand("memctl page log billing")
@click.argument("slug")
@at_option
def log(app: App, slug: str, at: str | None) -> None:
    """List the versions that changed a page, newest first."""
    entries, now = app.store.pages.log(slug, at=at), app.caller.now()
    lines: Iterator[Line] = (
        [
            (each.version, "bold"),
            f"  {local_time(each.time, now)}  ",
            (each.author, "dim"),
            f"  {each.message}",
        ]
        for each in entries
    )
    app.show({"versions": entries}, lines)
