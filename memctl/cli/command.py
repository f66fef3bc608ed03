"""The click classes behind every command: `--json` and `--head` anywhere, and examples in the help."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem

Callback = Callable[..., None]


def _choose_json(context: click.Context, _: click.Parameter, chosen: bool) -> None:
    if chosen and context.obj:
        context.obj.json = True


def _choose_head(context: click.Context, _: click.Parameter, name: str | None) -> None:
    if name == "":
        raise click.BadParameter("it is empty")
    if name and context.obj:
        context.obj.caller.env["MEMCTL_HEAD"] = name
    elif name:
        context.meta["head"] = name


class _Text(click.types.StringParamType):
    def shell_complete(
        self, ctx: click.Context, param: click.Parameter, incomplete: str
    ) -> list[CompletionItem]:
        from memctl.cli.completion import wanted

        return wanted(ctx, param, incomplete)


class Command(click.Command):
    def __init__(self, *arguments: Any, examples: tuple[str, ...], **settings: Any) -> None:
        super().__init__(*arguments, **settings)
        self.examples = examples
        head = click.Option(
            ["--head"], metavar="NAME", expose_value=False, callback=_choose_head, help="The head to use."
        )
        self.params += [
            *([] if any("--head" in each.opts for each in self.params) else [head]),
            click.Option(
                ["--json"],
                is_flag=True,
                is_eager=True,
                expose_value=False,
                callback=_choose_json,
                help="Print one JSON document.",
            ),
        ]
        for parameter in self.params:
            if parameter.type is click.STRING:
                parameter.type = _Text()

    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Examples"):
            formatter.write("".join(f"  {example}\n" for example in self.examples))


class Group(Command, click.Group):
    def __init__(self, *arguments: Any, default: str | None = None, **settings: Any) -> None:
        """`default` is the subcommand that is meant when none is named."""
        super().__init__(*arguments, **settings)
        self.default = default

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if self.default and not ctx.resilient_parsing:
            values = {n + 1 for n, word in enumerate(args) if word == "--head"}
            words = (
                word for n, word in enumerate(args) if n not in values and word not in ("--head", "--json")
            )
            if next(words, None) not in (*self.commands, *ctx.help_option_names):
                args = [self.default, *args]
        return super().parse_args(ctx, args)

    def subcommand(self, *examples: str, name: str | None = None) -> Callable[[Callback], Command]:
        def register(callback: Callback) -> Command:
            made = command(*examples, name=name)(callback)
            self.add_command(made)
            return made

        return register


def command_name(identifier: str) -> str:
    return identifier.rstrip("_").replace("_", "-")


def command(*examples: str, name: str | None = None) -> Callable[[Callback], Command]:
    """Makes a command of a function whose first argument is the `App`."""
    return lambda callback: click.command(
        name or command_name(callback.__name__), Command, examples=examples
    )(click.pass_obj(callback))


def group(*examples: str, **settings: Any) -> Callable[[Callback], Group]:
    """Makes a group of a function whose first argument is the `App`. Add to it with `subcommand`."""
    return lambda callback: click.command(
        command_name(callback.__name__), Group, examples=examples, **settings
    )(click.pass_obj(callback))
