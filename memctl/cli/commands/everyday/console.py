"""Browse heads, mounts and history in the terminal."""

import click

from memctl.cli.app import App
from memctl.cli.command import command
from memctl.cli.mounts import session_option
from memctl.model.errors import WrongUsage


@command("memctl console", "memctl console --language zh", "memctl console --reduce-motion")
@click.option(
    "--language",
    type=click.Choice(["en", "zh"], case_sensitive=False),
    help="English or Chinese. By default the locale's.",
)
@click.option("--reduce-motion", is_flag=True, help="Let nothing move, as under NO_COLOR.")
@session_option
def console(app: App, language: str | None, reduce_motion: bool, session: str | None) -> None:
    """Choose mounts, search, read history, roll back and take sessions in, on one full screen.

    The keys are listed at the bottom of each screen, and `?` explains them.
    """
    if app.json:
        raise WrongUsage("the console prints no JSON", hint="Use `memctl status --json`.")
    if not (app.terminal.interactive and app.terminal.size) or app.terminal.env.get("TERM") == "dumb":
        raise WrongUsage("the console needs a terminal", hint="In a script, use `memctl status`.")
    from memctl.console.app import Console

    opened = Console(app.store, language=language, reduce_motion=reduce_motion, session=session)
    opened.run()
    opened.lanes.close()
    app.exit_code = opened.return_code or 0
