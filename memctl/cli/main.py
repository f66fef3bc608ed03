"""Running one command line, and turning whatever goes wrong into two lines and an exit code."""

import os
import sys
from contextlib import suppress
from typing import TYPE_CHECKING

import click

from memctl.cli.root import root
from memctl.model.errors import MemctlError, WrongUsage, as_memctl_error
from memctl.relay.client import COMPLETING, daemon_allowed

if TYPE_CHECKING:
    from memctl.api.store import Store
    from memctl.cli.app import App


def run_here(argv: list[str], stdin: bytes | None = None, request: str | None = None) -> int:
    if COMPLETING in os.environ:
        from memctl.cli.completion import answer

        sys.stdout.buffer.write(answer(os.environ, _store_for_completion).encode())
        return 0
    if not argv or argv[0] in ("-h", "--help", "--version"):
        # These need no store, so they load none of it.
        return int(root.main(argv or ["--help"], "memctl", windows_expand_args=False, standalone_mode=False))

    from memctl.cli.app import App
    from memctl.cli.terminal import Terminal

    return run(argv, App(Terminal.of_this_process(stdin), request=request))


def report_here(error: OSError, argv: list[str]) -> int:
    """For output that could not be written after the command had run."""
    from memctl.cli.app import App
    from memctl.cli.terminal import Terminal

    app = App(Terminal.of_this_process())
    app.json = "--json" in argv
    return _report(app, as_memctl_error(error))


def _store_for_completion() -> Store:
    """Opening the store takes longer than a Tab should, so the next one goes to the resident process."""
    from memctl.cli.app import App
    from memctl.cli.terminal import Terminal

    app = App(Terminal.of_this_process())
    if daemon_allowed():
        from memctl.relay.start import start_resident

        start_resident(app.places)
    return app.store


def run(argv: list[str], app: App) -> int:
    try:
        with root.make_context("memctl", list(argv), obj=app) as context:
            root.invoke(context)
        app.finish()
    except click.exceptions.Exit as stop:
        return stop.exit_code
    except click.UsageError as error:
        app.json = app.json or "--json" in argv
        return _report(app, _as_wrong_usage(error))
    except MemctlError as error:
        return _report(app, error)
    except BrokenPipeError:
        raise
    except (OSError, UnicodeEncodeError) as error:
        return _report(app, as_memctl_error(error))
    finally:
        app.close()
    return app.exit_code


def _as_wrong_usage(error: click.UsageError) -> WrongUsage:
    from memctl.model.urls import without_password

    hint = f"See `{error.ctx.command_path if error.ctx else 'memctl'} --help`."
    if isinstance(error, click.exceptions.NoArgsIsHelpError) and isinstance(error.ctx.command, click.Group):
        return WrongUsage(f"name one of: {', '.join(error.ctx.command.list_commands(error.ctx))}", hint=hint)
    if isinstance(error, click.NoSuchOption):
        hint += " Put `--` before text that starts with a dash."
    return WrongUsage(without_password(" ".join(error.format_message().split())), hint=hint)


def _report(app: App, error: MemctlError) -> int:
    from memctl.cli.output import write_json, write_plain

    # The exit code still tells the cause if stderr is on the disk that is full.
    with suppress(OSError):
        if app.json:
            fields = {"code": error.code, "message": error.message, "hint": error.hint}
            details = {} if error.details is None else {"details": error.details}
            write_json(app.terminal.stderr, {"error": fields | details})
        else:
            write_plain(app.terminal.stderr, [f"error: {error.message}", f"hint: {error.hint}"])
    return error.exit_code
