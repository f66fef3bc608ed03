"""A command's surroundings: the streams, environment and folder of whoever ran it."""

import os
import sys
from dataclasses import dataclass
from typing import BinaryIO


@dataclass(frozen=True, slots=True)
class Terminal:
    """The streams are binary and hold UTF-8, whatever the locale or code page."""

    env: dict[str, str]
    cwd: str
    stdin: BinaryIO
    stdout: BinaryIO
    stderr: BinaryIO
    columns: int | None
    """The width, if stdout is a terminal."""
    interactive: bool
    """Whether a person can see stderr and answer on stdin."""

    @classmethod
    def of_this_process(cls) -> "Terminal":
        return cls(
            env=dict(os.environ),
            cwd=os.getcwd(),
            stdin=sys.stdin.buffer if sys.stdin else open(os.devnull, "rb"),
            stdout=sys.stdout.buffer,
            stderr=sys.stderr.buffer,
            columns=(os.get_terminal_size(1).columns or 80) if os.isatty(1) else None,
            interactive=os.isatty(0) and os.isatty(2),
        )
