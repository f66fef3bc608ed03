"""Writes what repeats the commands: completions/, man/ and docs/commands.md.

With --check it writes nothing, and fails if any of them is stale.
"""

import sys
from collections.abc import Iterator
from inspect import cleandoc
from pathlib import Path

import click
from click_man.core import generate_man_page

from memctl import __version__
from memctl.cli.completion import script_for
from memctl.cli.root import root
from memctl.model import errors

PROJECT = Path(__file__).parent.parent
RELEASE_DATE = "2027-01-05"
EXIT_CODES = {
    0: "Done, also when nothing matched.",
    1: "A check found something.",
    **{each.exit_code: each.__doc__ for each in errors.MemctlError.__subclasses__() if each.exit_code > 1},
}


def contexts(command: click.Command, parent: click.Context | None = None) -> Iterator[click.Context]:
    context = click.Context(command, parent, command.name, terminal_width=100, **command.context_settings)
    yield context
    for child in children(context):
        yield from contexts(child, context)


def children(context: click.Context) -> list[click.Command]:
    group = context.command
    if not isinstance(group, click.Group):
        return []
    return [
        each for name in group.list_commands(context) if not (each := group.get_command(context, name)).hidden
    ]


def roff(text: str) -> str:
    return "\\&" + text.replace("\\", "\\e").replace("-", "\\-").replace("'", "\\(aq")


def man_page(context: click.Context) -> str:
    command = context.command
    command.short_help = cleandoc(command.help).partition("\n\n")[0].replace("\n", " ")
    if command is root:
        root.commands = {child.name: child for child in children(context)}
    sections = {
        "EXAMPLES": [".nf", *map(roff, command.examples), ".fi"],
        '"EXIT STATUS"': [f".TP\n.B {code}\n{meaning}" for code, meaning in EXIT_CODES.items()],
    }
    page = generate_man_page(context, __version__, RELEASE_DATE).replace("\b\n", "")
    return page + "".join("\n".join([f".SH {title}", *lines, ""]) for title, lines in sections.items())


def reference(every: list[click.Context]) -> str:
    codes = [f"| {code} | {meaning} |" for code, meaning in EXIT_CODES.items()]
    helps = [f"## {each.command_path}\n\n```text\n{each.get_help()}\n```\n" for each in every]
    title = "# Commands\n\nWritten from `--help` by `scripts/generate.py`.\n"
    return "\n".join([title, "| exit | meaning |", "|---|---|", *codes, "", *helps])


def generated() -> dict[str, str]:
    every = list(contexts(root))
    files = {"docs/commands.md": reference(every)}
    # Children first: a group's page quotes their summaries.
    files |= {f"man/{each.command_path.replace(' ', '-')}.1": man_page(each) for each in reversed(every)}
    for shell, name in {"bash": "memctl.bash", "zsh": "_memctl", "fish": "memctl.fish"}.items():
        files[f"completions/{name}"] = script_for(shell)
    return files


def main() -> None:
    wanted = {PROJECT / name: text for name, text in generated().items()}
    present = {*PROJECT.glob("man/*"), *PROJECT.glob("completions/*"), *PROJECT.glob("docs/commands.md")}
    stale = [
        path
        for path in sorted(present | wanted.keys())
        if path not in present or path.read_text(encoding="utf-8") != wanted.get(path)
    ]
    if "--check" in sys.argv and stale:
        sys.exit(f"Stale, run scripts/generate.py: {', '.join(path.name for path in stale)}")
    for path in stale:
        if path in wanted:
            path.write_text(wanted[path], encoding="utf-8", newline="\n")
        else:
            path.unlink()


if __name__ == "__main__":
    main()
