"""Store a summary of a session's turns."""

import click

from memctl.cli.app import App
from memctl.cli.command import command
from memctl.cli.intakes import confirm_if_large
from memctl.cli.options import write_options, yes_option
from memctl.cli.render import short_id
from memctl.cli.turns import range_options
from memctl.model.items import Scope
from memctl.model.phrases import counted
from memctl.model.versions import Write


@command("memctl summarize", "memctl summarize trip --from 1 --to 40 --dry-run")
@click.argument("session_id", metavar="[SESSION]", required=False)
@range_options
@click.option(
    "--scope",
    type=click.Choice(["global", "session"]),
    default="global",
    help="With `session`, only its session recalls it.",
)
@click.option("--llm", is_flag=True, help="Have the configured language model write it.")
@yes_option
@write_options
def summarize(
    app: App,
    session_id: str | None,
    first: int | None,
    last: int | None,
    scope: Scope,
    llm: bool,
    yes: bool,
    write: Write,
) -> None:
    """Store the sentences that cover most of SESSION as one memory, which cites their turns.

    SESSION is by default the one last spoken in.
    """
    if llm and not yes:
        confirm_if_large(app, app.store.intake.plan(session_id, first=first, last=last, distiller="llm"))
    made = app.store.sessions.summarize(session_id, first=first, last=last, llm=llm, scope=scope, write=write)
    saving = f"{made.tokens_before:,} tokens to {made.tokens_after:,}, saving {made.tokens_saved:,}"
    app.show(
        made,
        [
            *(f"    {line}" for line in made.text.splitlines()),
            f"{counted(made.turns, 'turn')} from about {saving}.",
            "Dry run: nothing was stored."
            if write.dry_run
            else ["Stored ", short_id(made.id), f" in {made.version}"],
        ],
    )
