"""Writing lines for people: plain on a pipe, drawn with rich on a terminal. Text stays text."""

from collections.abc import Iterable
from io import StringIO
from itertools import islice
from typing import TYPE_CHECKING, BinaryIO

from memctl.model.escaping import escaped

if TYPE_CHECKING:
    from memctl.cli.terminal import Terminal

Piece = str | tuple[str, str]
"""Text, or text and its rich style."""
Line = Piece | list[Piece]

_LINES_AT_ONCE = 500


def write_plain(stream: BinaryIO, lines: Iterable[Line]) -> None:
    for line in lines:
        stream.write("".join(text for text, _ in _pieces(line)).encode() + b"\n")
    stream.flush()


def write_lines(terminal: "Terminal", lines: Iterable[Line]) -> None:
    if terminal.columns is None:
        write_plain(terminal.stdout, lines)
        return
    from rich.console import Console
    from rich.text import Text

    remaining = iter(lines)
    while some := list(islice(remaining, _LINES_AT_ONCE)):
        drawn = StringIO()
        console = Console(file=drawn, force_terminal=True, width=terminal.columns, _environ=terminal.env)
        console.print(*(Text.assemble(*_pieces(line)) for line in some), sep="\n", soft_wrap=True)
        terminal.stdout.write(drawn.getvalue().encode())
    terminal.stdout.flush()


def _pieces(line: Line) -> list[tuple[str, str]]:
    return [
        (escaped(piece), "") if isinstance(piece, str) else (escaped(piece[0]), piece[1])
        for piece in (line if isinstance(line, list) else [line])
    ]
