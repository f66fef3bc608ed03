"""Starting the resident process: one for each store, however many commands race to do it."""

import fcntl
import os
import subprocess
import sys
from contextlib import closing, suppress
from pathlib import Path

from memctl.places import Places
from memctl.relay import wire


def start_resident(places: Places) -> None:
    """Does nothing where one is running or cannot run: commands then work in their own process."""
    with suppress(OSError):
        if places.may_be_on_a_server(dict(os.environ)):
            Path(places.data).mkdir(mode=0o700, parents=True, exist_ok=True)
        if os.stat(places.data).st_uid == os.getuid():
            Path(places.run).mkdir(mode=0o700, exist_ok=True)
            _start(places)


def _start(places: Places) -> None:
    with open(Path(places.run, "lock"), "wb") as lock:
        # The resident process inherits the lock, and holds it for as long as it lives.
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        Path(places.run, wire.SOCKET).unlink(missing_ok=True)
        # Listening before it starts lets the next command wait for it instead of loading the model too.
        with closing(wire.open_socket(places.run, listen=True)) as listener:
            subprocess.Popen(
                [sys.executable, "-P", "-m", "memctl.resident", str(listener.fileno())],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                pass_fds=(listener.fileno(), lock.fileno()),
                start_new_session=True,
                cwd="/",
                env=_environment(places),
            )


def _environment(places: Places) -> dict[str, str]:
    """The starter's store, credentials, head and mode stay behind; each request brings its own."""
    env = {name: value for name, value in os.environ.items() if not name.startswith(("MEMCTL_", "PG"))}
    if os.environ.get("MEMCTL_HOME"):
        env["MEMCTL_HOME"] = os.path.dirname(places.key)
    # glibc would keep a heap for each thread that has served a request.
    return {**env, "MALLOC_ARENA_MAX": "2"}
