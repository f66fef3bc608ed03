"""The arguments that `copy` and `move` share."""

import click

from memctl.cli.command import Callback
from memctl.cli.options import write_options


def transfer_options(callback: Callback) -> Callback:
    words = click.argument("words", metavar="ID... HEAD", nargs=-1, required=True)
    to = click.option("--to", metavar="HEAD", help="The receiving head, if it is not given last.")
    force = click.option("--force", is_flag=True, help="Replace what that head holds of the same memory.")
    return words(to(force(write_options(callback))))


def ids_and_head(words: tuple[str, ...], to: str | None) -> tuple[tuple[str, ...], str]:
    if to is not None:
        return words, to
    if len(words) < 2:
        raise click.UsageError("name the receiving head after the IDs")
    return words[:-1], words[-1]
