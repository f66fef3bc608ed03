"""A command's surroundings: the streams, environment and folder of whoever ran it."""

import os
import sys
from dataclasses import dataclass
from io import BytesIO
from typing import BinaryIO

from memctl.relay.client import terminal_size, working_folder


@dataclass(frozen=True, slots=True)
class Terminal:
    """The streams are binary and hold UTF-8, whatever the locale or code page."""

    env: dict[str, str]
    cwd: str
    stdin: BinaryIO
    stdout: BinaryIO
    stderr: BinaryIO
    size: tuple[int, int] | None
    """Columns and rows, if stdout is a terminal."""
    interactive: bool
    """Whether a person can see stderr and answer on stdin."""

    @classmethod
    def of_this_process(cls, stdin: bytes | None = None) -> Terminal:
        """`stdin` is what has been read from standard input already, if it has been."""
        return cls(
            env=dict(os.environ),
            cwd=working_folder(),
            stdin=sys.stdin.buffer if sys.stdin and stdin is None else BytesIO(stdin or b""),
            stdout=sys.stdout.buffer if sys.stdout else BytesIO(),
            stderr=sys.stderr.buffer if sys.stderr else BytesIO(),
            size=terminal_size(),
            interactive=os.isatty(0) and os.isatty(2),
        )
