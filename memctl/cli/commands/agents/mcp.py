"""Serve memory to an agent over MCP."""

import click

from memctl.cli.app import App
from memctl.cli.command import command


@command("memctl mcp", "memctl mcp --head work --user ada")
@click.option("--user", help="See only this user's memories, and write as that user.")
@click.option("--agent", help="See only this agent's memories, and write as that agent.")
def mcp(app: App, user: str | None, agent: str | None) -> None:
    """Speak the Model Context Protocol on standard input and output. `install-hooks` sets it up.

    Whatever an agent does through it can be undone: it has no purge, gc or keys.
    """
    from memctl.agents.mcp_pipes import Pipes

    # First, since importing a dependency may print.
    pipes = Pipes()
    from memctl.agents.mcp_server import serve

    caller = app.caller
    folder = caller.env.get("CLAUDE_PROJECT_DIR") or caller.cwd
    serve(app.store.as_caller(via="mcp", cwd=folder, tenant=caller.tenant.narrowed(user, agent)), pipes)
