"""Writing lines for people: plain on a pipe, drawn with rich on a terminal. Text stays text."""

from collections.abc import Iterable, Iterator
from io import StringIO
from itertools import islice
from typing import BinaryIO

from memctl.model.escaping import escaped

Piece = str | tuple[str, str]
"""Text, or text and its rich style."""
Line = Piece | list[Piece]

_LINES_AT_ONCE = 500


def write_plain(stream: BinaryIO, lines: Iterable[Line]) -> None:
    for line in lines:
        stream.write("".join(text for text, _ in _pieces(line)).encode() + b"\n")
    stream.flush()


def write_json(stream: BinaryIO, result: object) -> None:
    import msgspec

    from memctl.model.encoding import json_line

    try:
        line = json_line(result)
    except UnicodeEncodeError:
        import json

        # A path that is not UTF-8, which only an escape such as \udce9 can spell.
        line = json.dumps(msgspec.to_builtins(result), separators=(",", ":")).encode()
    stream.write(line + b"\n")
    stream.flush()


def drawn(lines: Iterable[Line], columns: int, env: dict[str, str], first: int) -> Iterator[str]:
    """For a terminal: the `first` lines, then the rest in larger parts."""
    from rich.console import Console
    from rich.text import Text

    remaining = iter(lines)
    while some := list(islice(remaining, first)):
        screen = StringIO()
        console = Console(file=screen, force_terminal=True, width=columns, _environ=env)
        console.print(*(Text.assemble(*_pieces(line)) for line in some), sep="\n", soft_wrap=True)
        yield screen.getvalue()
        first = _LINES_AT_ONCE


def _pieces(line: Line) -> list[tuple[str, str]]:
    return [
        (escaped(piece), "") if isinstance(piece, str) else (escaped(piece[0]), piece[1])
        for piece in (line if isinstance(line, list) else [line])
    ]
