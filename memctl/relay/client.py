"""Handing a command line to the resident process, which parses and runs it as this process would."""

import os
import sys

from memctl.places import Places, is_on
from memctl.relay import wire

HOOKS = ("hook", "statusline")
"""Agents run these, and must not be held up or stopped by them."""
EMBEDDING = ("recall", "remember", "edit", "context")
"""The commands that start the resident process."""
SERVED = (*EMBEDDING, "show", "status", "log", "blame", "export")
"""Short commands that are safe to run again if the resident process dies under them."""
COMPLETING = "_MEMCTL_COMPLETE"
_LOCAL_FLAGS = ("-h", "--help", "--batch")
_MOST_INPUT = 1 << 20
PATIENCE_SECONDS = 10


def working_folder() -> str:
    try:
        return os.getcwd()
    except FileNotFoundError:
        return os.environ.get("PWD", "/")


def terminal_size() -> tuple[int, int] | None:
    if not os.isatty(1):
        return None
    columns, rows = os.get_terminal_size(1)
    return columns or 80, rows or 24


def daemon_allowed(env: dict[str, str] | None = None) -> bool:
    return sys.platform != "win32" and not is_on((env or os.environ).get("MEMCTL_NO_DAEMON"))


def command_in(argv: list[str]) -> str | None:
    """The command's name, unless a flag keeps the command line in this process."""
    if any(argument.startswith(_LOCAL_FLAGS) for argument in argv):
        return None
    words = iter(argv)
    for word in words:
        if word == "--head":
            next(words, None)
        elif not word.startswith("-"):
            return word
    return None


def input_for(argv: list[str]) -> bytes | None:
    return sys.stdin.buffer.read(_MOST_INPUT) if "-" in argv and sys.stdin else None


class Relay:
    """One command line on its way to the resident process."""

    def __init__(self, argv: list[str], stdin: bytes | None) -> None:
        self.argv = argv
        self.stdin = stdin
        self.env = dict(os.environ)
        self.cwd = working_folder()
        self.places = Places(self.env, self.cwd)
        self.request = os.urandom(12).hex()
        """Recorded with a write, so that running the command again in process cannot repeat it."""
        self.delivered = False
        """The resident process has the command, and had not finished it when patience ran out."""

    def run(self, patience: float = PATIENCE_SECONDS) -> int | None:
        """The exit code, or None if the command has to be run in this process."""
        size, interactive = terminal_size(), os.isatty(0) and os.isatty(2)
        command = (self.argv, self.env, self.cwd, self.stdin or b"", size, interactive, self.request)
        reply = ask(self.places, "run", command, patience)
        self.delivered = reply is _STILL_BUSY
        if not isinstance(reply, tuple):
            return None
        code, out, err = reply
        for stream, text in ((sys.stderr, err), (sys.stdout, out)):
            if text and stream:
                stream.buffer.write(text)
                stream.buffer.flush()
        return int(code)


_STILL_BUSY = object()


def ask(places: Places, action: str, details: object = None, patience: float = PATIENCE_SECONDS) -> object:
    """The resident process's reply, or None if there is no such process, or it hangs up."""
    if sys.platform == "win32":
        return None
    try:
        connection = wire.open_socket(places.run, listen=False)
    except OSError:
        return None
    try:
        connection.settimeout(patience)
        wire.send(connection, (action, wire.installation(), details))
        return wire.receive(connection)
    except TimeoutError:
        return _STILL_BUSY
    except OSError:
        return None
    finally:
        connection.close()
