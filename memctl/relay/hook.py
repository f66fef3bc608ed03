"""Running a hook so that it ends with exit code 0 within its deadline, whatever happens.

To an agent, exit code 2 means "erase the prompt", and a hook that hangs holds the prompt up.
"""

import _thread
import os
import sys
import time

from memctl.places import is_on
from memctl.relay.client import Relay, daemon_allowed
from memctl.relay.traces import note_failure

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    RunHere = Callable[[list[str], bytes | None, str | None], int]

DEADLINE_SECONDS = 5.0
_LEAVING_SECONDS = 0.8
"""Agents give a session's last hook about a second. The resident process goes on without it."""
_MOST_INPUT = 64 << 20
_PAUSE_SECONDS = 0.05


def run_hook(argv: list[str], run_here: RunHere) -> None:
    """Never returns."""
    relay = Relay(argv, b"")
    event = next((word for word in argv[1:2] if word.isalpha()), argv[0])

    def fail(cause: str) -> None:
        if not is_on(relay.env.get("MEMCTL_READ_ONLY")):
            note_failure(relay.places, event, cause)

    try:
        deadline = float(relay.env.get("MEMCTL_HOOK_SECONDS") or DEADLINE_SECONDS)

        def watch() -> None:
            time.sleep(deadline)
            fail(f"it did not finish within {deadline:g} seconds")
            os._exit(0)

        _thread.start_new_thread(watch, ())
        relay.stdin = _read_input()
        if _run(relay, run_here, _LEAVING_SECONDS if event.lower() == "sessionend" else deadline + 1):
            fail("wrong usage; run `memctl install-hooks` again")
    finally:
        if error := sys.exception():
            # Its message could quote a prompt.
            fail(f"it stopped with {type(error).__name__}")
        os._exit(0)


def _run(relay: Relay, run_here: RunHere, patience: float) -> int:
    if daemon_allowed():
        code = relay.run(patience)
        if code is None and not relay.delivered and _has_store(relay):
            from memctl.relay.start import start_resident

            # Not here first, as other commands do: work that outlasts the deadline goes on there.
            start_resident(relay.places)
            code = relay.run(patience)
        if code is not None or relay.delivered:
            return code or 0
    return run_here(relay.argv, relay.stdin, relay.request)


def _has_store(relay: Relay) -> bool:
    return os.path.exists(relay.places.store) or relay.places.may_be_on_a_server(relay.env)


def _read_input() -> bytes:
    """To the end, or to a pause after a closing brace, since an agent may leave the pipe open."""
    if sys.stdin is None or os.isatty(0):
        return b""
    received = bytearray()
    while len(received) <= _MOST_INPUT and (more := os.read(0, 1 << 20)):
        received += more
        if more.rstrip().endswith(b"}") and sys.platform != "win32":
            import select

            if not select.select([0], [], [], _PAUSE_SECONDS)[0]:
                break
    return bytes(received)
