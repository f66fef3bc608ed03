"""The `memctl` group. It finds its commands by their files, and imports only the one that is run.

`commands/<task>/<name>.py` defines the command `<name>`; the first line of the file is its summary.
"""

import os
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

import click

from memctl import __version__
from memctl.cli.command import Group, command_name

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem

TASKS = {
    "everyday": "Every day",
    "history": "History",
    "heads": "Heads and mounts",
    "files": "Files and git",
    "knowledge": "Graph, pages and use",
    "conversations": "Conversations",
    "agents": "Agents and screens",
    "upkeep": "Upkeep",
}
_FOLDER = os.path.join(os.path.dirname(__file__), "commands")


@cache
def command_files() -> dict[str, tuple[str, str]]:
    """Each command's task and module, by its name."""
    return {
        command_name(file[:-3]): (task, file[:-3])
        for task in TASKS
        for file in sorted(os.listdir(os.path.join(_FOLDER, task)))
        if file.endswith(".py") and not file.startswith("_")
    }


def summary(name: str) -> str:
    with open(os.path.join(_FOLDER, *command_files()[name]) + ".py", encoding="utf-8") as file:
        return file.readline().strip('"\r\n')


class Root(Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(command_files())

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in command_files():
            return None
        task, module = command_files()[cmd_name]
        found: click.Command = getattr(import_module(f"memctl.cli.commands.{task}.{module}"), module)
        return found

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in command_files() and not args[0].startswith("-") and not ctx.resilient_parsing:
            from difflib import get_close_matches

            nearest = get_close_matches(args[0], command_files(), n=1)
            ctx.fail(
                f"there is no command {args[0]!r}" + (f"; did you mean {nearest[0]!r}?" if nearest else "")
            )
        return super().resolve_command(ctx, args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, command_files()))
        for task, title in TASKS.items():
            names = [name for name, (its_task, _) in command_files().items() if its_task == task]
            if names:
                with formatter.section(title):
                    formatter.write_dl([(name.ljust(width), summary(name)) for name in names])

    def shell_complete(self, ctx: click.Context, incomplete: str) -> list[CompletionItem]:
        from click.shell_completion import CompletionItem

        names = [name for name in command_files() if name.startswith(incomplete)]
        options = click.Command.shell_complete(self, ctx, incomplete)
        return [*(CompletionItem(name, help=summary(name)) for name in names), *options]


@click.command(
    "memctl",
    Root,
    examples=('memctl remember "Deploys freeze on Fridays"', 'memctl recall "when can we not deploy?"'),
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, message="memctl %(version)s")
def root() -> None:
    """Version control for what AI agents remember."""
