"""How turns look to a person, and how a range of them is chosen."""

from collections.abc import Iterable, Iterator

import click

from memctl.cli.command import Callback
from memctl.cli.output import Line
from memctl.model.turns import Turn


def range_options(callback: Callback) -> Callback:
    """Passes `first` and `last`."""
    number = click.IntRange(min=1)
    first = click.option("--from", "first", type=number, metavar="N", help="Start at this turn.")
    last = click.option("--to", "last", type=number, metavar="N", help="End with this turn.")
    return first(last(callback))


def turn_lines(turns: Iterable[Turn]) -> Iterator[Line]:
    """All but a turn's first line is indented, so that its text cannot pass for another turn."""
    for turn in turns:
        opening, *rest = ("[erased]" if turn.erased else turn.text).split("\n")
        yield [
            (f"#{turn.number} ", "yellow"),
            (turn.tool or turn.speaker or turn.role, "bold"),
            f": {opening}",
        ]
        yield from (f"    {line}" for line in rest)
        if turn.result is not None:
            yield from ((f"  > {line}", "dim") for line in turn.result.split("\n"))
