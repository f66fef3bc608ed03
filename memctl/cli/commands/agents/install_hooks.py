"""Give an agent this memory: hooks, MCP and a status line."""

from collections.abc import Iterator
from difflib import unified_diff
from pathlib import Path

import click

from memctl.agents.install import launcher_for, plan
from memctl.agents.layouts import AGENTS, layout_of
from memctl.agents.settings_files import FileChange, carry_out
from memctl.cli.app import App
from memctl.cli.command import command
from memctl.cli.options import dry_run_option
from memctl.cli.output import Line


@command("memctl install-hooks claude-code", "memctl install-hooks codex --remove")
@click.argument("agent", type=click.Choice(AGENTS, case_sensitive=False))
@click.option("--project", is_flag=True, help="Write this project's settings instead of the user's.")
@dry_run_option
@click.option("--remove", is_flag=True, help="Take memctl's entries out.")
def install_hooks(app: App, agent: str, project: bool, dry_run: bool, remove: bool) -> None:
    """Add memctl to the agent's settings, keeping all else in them. Repeating it is harmless.

    From then on each repository that the agent works in gets a head of its own, into which automatic
    intake distils lasting facts.
    """
    layout = layout_of(agent, app.caller.env, Path(app.store.agents.project()) if project else None)
    changes = plan(layout, None if remove else launcher_for(app.caller.env, app.places))
    head = None
    if not dry_run:
        if not remove:
            head = app.store.agents.set_up(hooks=layout.hooks is not None)
        for change in changes:
            carry_out(change)
    lines: list[Line] = [line for change in changes for line in _described(change, dry_run)]
    if head:
        lines.append(["Lasting facts from conversations here go to ", (head, "bold"), "."])
    if not changes:
        lines.append("The settings needed no change.")
    elif not (dry_run or remove):
        lines.append(layout.afterwards)
    files = [str(change.path) for change in changes]
    app.show(
        {"agent": agent, "changed": bool(changes), "files": files, "head": head, "dry_run": dry_run}, lines
    )


def _described(change: FileChange, dry_run: bool) -> Iterator[Line]:
    if not dry_run:
        yield f"{'Removed' if change.after is None else 'Wrote'} {change.path}"
        return
    yield f"Would change {change.path}", "bold"
    before, after = ((text or "").expandtabs(4).splitlines() for text in (change.before, change.after))
    # With no lines of context, which could hold other servers' keys.
    for line in list(unified_diff(before, after, n=0, lineterm=""))[2:]:
        yield line, {"+": "green", "-": "red"}.get(line[0], "dim")
