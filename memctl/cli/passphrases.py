"""Getting a passphrase from a person. It is never an argument, which other users could see."""

from collections.abc import Callable
from getpass import getpass

import click

from memctl.cli.app import App
from memctl.model.errors import BadInput, Locked, WrongUsage

_LONGEST = 4096

passphrase_file_option = click.option(
    "--passphrase-file",
    metavar="FILE",
    help="Read the passphrase from its first line; `-` is standard input.",
)


def from_file(app: App, file: str) -> str:
    with app.open_input(file) as opened:
        line = opened.readline(_LONGEST + 1)
    passphrase = line.decode("utf-8-sig", "surrogateescape").rstrip("\r\n")
    if len(line) > _LONGEST or not passphrase.strip() or "\0" in passphrase:
        raise BadInput(
            f"the first line of {'standard input' if file == '-' else file} is not a passphrase",
            hint=f"It must be UTF-8 text of 1 to {_LONGEST:,} bytes.",
        )
    return passphrase


def new_passphrase(app: App, file: str | None) -> str:
    if file is not None:
        return from_file(app, file)
    if not app.terminal.interactive:
        raise WrongUsage("there is no terminal to ask for a passphrase", hint="Pass --passphrase-file.")
    typed = _asked("New passphrase: ")
    if typed != _asked("Again: "):
        raise BadInput("the two passphrases differ", hint="Nothing was changed.")
    return typed


def asking_if_locked[T](app: App, attempt: Callable[[str | None], T]) -> T:
    try:
        return attempt(None)
    except Locked:
        if not app.terminal.interactive:
            raise
    return attempt(_asked("Passphrase: "))


def _asked(prompt: str) -> str:
    try:
        typed = getpass(prompt)
    except EOFError:
        typed = ""
    if not typed.strip():
        raise BadInput("the passphrase is empty", hint="Nothing was changed.")
    return typed
