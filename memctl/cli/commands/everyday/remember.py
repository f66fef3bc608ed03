"""Store a fact."""

from typing import Any

import click

from memctl.cli.app import App
from memctl.cli.command import command
from memctl.cli.options import field_options, write_options
from memctl.cli.render import short_id
from memctl.model import limits
from memctl.model.versions import Write


@command(
    'memctl remember "Deploys freeze on Fridays" --tag ops',
    'memctl remember "Standup is at 10:30" --external-id standup',
    "git log -1 --format=%B | memctl remember - --kind episodic --ttl 30d",
)
@click.argument("text")
@field_options
@write_options
def remember(app: App, text: str, fields: dict[str, Any], write: Write) -> None:
    """Store TEXT as a memory; `-` reads it from standard input.

    Storing the same thing again is harmless. Text that holds a credential is refused.
    """
    text = app.text_argument(text, "the memory's text", limits.TEXT_BYTES)
    result = app.store.memories.remember(text, write=write, **fields)
    dry = " (dry run)" if write.dry_run else ""
    app.show(result, [[f"{result.status} ", short_id(result.id), f" in {result.version}{dry}"]])
