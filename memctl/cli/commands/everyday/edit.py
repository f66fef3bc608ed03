"""Change a memory's text or fields."""

from typing import Any

import click

from memctl.cli.app import App
from memctl.cli.command import command
from memctl.cli.options import field_options, write_options
from memctl.cli.render import short_id
from memctl.model import limits
from memctl.model.versions import Write


@command('memctl edit 3fa9 "Standup is at 10:30"', "memctl edit standup --importance 0.9 --tag team")
@click.argument("memory_id", metavar="ID")
@click.argument("text", required=False)
@field_options
@write_options
def edit(app: App, memory_id: str, text: str | None, fields: dict[str, Any], write: Write) -> None:
    """Change the memory ID. What is not given is kept, and an empty value clears a field."""
    if text is None and not fields:
        raise click.UsageError("give the new text, or a field to change")
    text = text and app.text_argument(text, "the memory's text", limits.TEXT_BYTES)
    result = app.store.memories.edit(memory_id, text, write=write, **fields)
    dry = " (dry run)" if write.dry_run else ""
    app.show(result, [[f"{result.status} ", short_id(result.id), f" in {result.version}{dry}"]])
