"""What every command is handed: the store, and the ways to read from and write to its user."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from itertools import chain, islice
from typing import TYPE_CHECKING, BinaryIO

import click

from memctl.cli.output import Line, drawn, write_json, write_plain
from memctl.cli.terminal import Terminal
from memctl.model import limits
from memctl.model.caller import Caller, Listener, author_in
from memctl.model.errors import WrongUsage, unreadable
from memctl.places import Places
from memctl.relay.client import ask, daemon_allowed

if TYPE_CHECKING:
    from memctl.api.store import Store

_WORTH_A_BAR = 200
Job = Callable[[], float | None]
"""It returns in how many seconds to run it again, which only the resident process stays to do."""


class App(Listener):
    def __init__(self, terminal: Terminal, shared: Store | None = None, request: str | None = None) -> None:
        self.terminal = terminal
        self.json = False
        self.exit_code = 0
        """Set it to 1 where a check found something."""
        self.caller = Caller(
            env=dict(terminal.env),
            cwd=terminal.cwd,
            author=author_in(terminal.env),
            via="cli",
            listener=self,
            request=request,
        )
        self.places = Places(self.caller.env, self.caller.cwd)
        self.afterwards: list[Job] = []
        """Work that the command's user need not wait for."""
        self._shared = shared

    @cached_property
    def store(self) -> Store:
        from memctl.api.store import Store

        return self._shared.for_caller(self.caller) if self._shared else Store.opened_by(self.caller)

    def hand_over_intake(self) -> None:
        """After adding turns: have the resident process run their automatic intake when it falls due."""
        env = self.caller.env
        if daemon_allowed(env) and not self.caller.read_only and self.store.intake.next_due():
            from memctl.relay.start import start_resident

            start_resident(self.places)
            ask(self.places, "intake", (env, self.caller.cwd), patience=0.01)

    def finish(self) -> None:
        for job in self.afterwards:
            job()

    def close(self) -> None:
        if "store" in vars(self) and not self._shared:
            self.store.close()

    def show(self, result: object, lines: Iterable[Line]) -> None:
        """Print `result` under --json, and otherwise `lines`. A generator is then never run in vain."""
        if self.json:
            self.show_json(result)
        else:
            self.write(lines)

    def write(self, lines: Iterable[Line]) -> None:
        """Plain on a pipe. On a terminal in colour, and paged if it is more than a screen."""
        terminal = self.terminal
        if terminal.size is None:
            write_plain(terminal.stdout, lines)
            return
        columns, rows = terminal.size
        parts = drawn(lines, columns, terminal.env, rows)
        start = list(islice(parts, 2))
        if len(start) > 1 and terminal.interactive:
            self.page(chain(start, parts))
        else:
            terminal.stdout.writelines(part.encode() for part in chain(start, parts))
            terminal.stdout.flush()

    def page(self, drawn: Iterable[str]) -> None:
        # As git does: show colours, and leave the text on the screen.
        os.environ.setdefault("LESS", "FRX")
        click.echo_via_pager(iter(drawn), color=True)

    def show_json(self, result: object) -> None:
        write_json(self.terminal.stdout, result)

    def notice(self, message: str) -> None:
        write_plain(self.terminal.stderr, [message])

    @contextmanager
    def progress(self, label: str, total: int) -> Iterator[Callable[[int], None]]:
        if total < _WORTH_A_BAR or not self.terminal.stderr.isatty():
            yield lambda amount: None
            return
        from rich.console import Console
        from rich.progress import Progress

        with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
            task = bar.add_task(label, total=total)
            yield lambda amount: bar.advance(task, amount)

    def leave_resident(self) -> None:
        """Call it before slow work: a relayed command then starts over in its own process."""

    def confirm(self, question: str, preview: Iterable[Line] = ()) -> None:
        """Show the preview and ask. Skip it under --yes. Anything but a yes ends the command."""
        write_plain(self.terminal.stderr, () if self.json and not self.terminal.interactive else preview)
        if not self.terminal.interactive:
            raise WrongUsage(f"there is no terminal to ask: {question}", hint="Pass --yes to go ahead.")
        self.terminal.stderr.write(f"{question} [y/N] ".encode())
        self.terminal.stderr.flush()
        if self.terminal.stdin.readline().strip().lower() not in (b"y", b"yes"):
            raise WrongUsage("not confirmed", hint="Nothing was changed.")

    def approve(self, question: str, plan: object, plan_hash: str, lines: Iterable[Line]) -> None:
        """`confirm`, but a script is shown the plan and told how to approve just that one."""
        if self.terminal.interactive:
            self.confirm(question, lines)
            return
        self.show(plan, lines)
        raise WrongUsage(
            "the plan needs approval", hint=f"Run it again with --approve {plan_hash}, or with --yes."
        )

    def text_argument(self, given: str, what: str, limit: int) -> str:
        """The argument itself, or for `-` standard input without its last line break."""
        if given != "-":
            return given
        # Room for a byte-order mark and a line break, and one more byte to see that it is too long.
        text = self.terminal.stdin.read(limit + 6).decode("utf-8-sig", "surrogateescape")
        text = text.removesuffix("\n").removesuffix("\r")
        limits.check_text(text, what, limit)
        return text

    @contextmanager
    def open_input(self, given: str) -> Iterator[BinaryIO]:
        """A file, or for `-` standard input."""
        if given == "-":
            yield self.terminal.stdin
            return
        try:
            file = self.caller.path(given).open("rb")
        except OSError as error:
            raise unreadable(given, error) from None
        with file:
            yield file
