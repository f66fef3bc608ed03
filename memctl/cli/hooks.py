"""What the commands that agents run share."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from msgspec.structs import replace

from memctl.agents.dialects import Payload
from memctl.cli.app import App, Job
from memctl.model import limits
from memctl.model.errors import MemctlError
from memctl.relay.traces import note_failure


def payload_of(app: App) -> Payload:
    """Reads what the agent wrote, and makes its project the caller's."""
    payload = Payload(app.terminal.stdin.read(limits.TRANSCRIPT_LINE_BYTES + 1))
    folder = payload.folder if payload.folder and "\0" not in payload.folder else "."
    # The store stays where the caller's own folder put it.
    home = {"MEMCTL_HOME": os.path.dirname(app.places.key)} if app.caller.env.get("MEMCTL_HOME") else {}
    app.caller = replace(app.caller, env=app.caller.env | home, cwd=str(app.caller.path(folder)), via="hook")
    return payload


@contextmanager
def failures_noted(app: App, event: str) -> Iterator[None]:
    """A hook's failure goes to `status`, and not into its exit code."""
    try:
        yield
    except MemctlError as error:
        app.notice(f"error: {error.message}")
        app.notice(f"hint: {error.hint}")
        if not app.caller.read_only:
            note_failure(app.places, event, error.message)


def noting_failures(app: App, what: str, job: Job) -> Job:
    def noted() -> float | None:
        with failures_noted(app, what):
            return job()
        return None

    return noted
