"""The resident process's life: accepting requests, and knowing when to exit."""

import gc
import os
import resource
import select
import signal
import socket
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import Any, cast

from memctl import __version__
from memctl.api.store import Store
from memctl.model.errors import BadInput
from memctl.places import Places
from memctl.relay import wire
from memctl.relay.client import HOOKS, command_in
from memctl.resident.background import Background
from memctl.resident.commands import run_relayed, watch_intake
from memctl.settings import read_section
from memctl.settings.daemon import DaemonSettings

_CHECK_SECONDS = 0.5


class Server:
    def __init__(self, listener: socket.socket) -> None:
        self._listener = listener
        self._places = Places(dict(os.environ), "/")
        self._socket_path = Path(self._places.run, wire.SOCKET)
        self._installation = wire.installation()
        self._started_with = self._surroundings()
        self._store = Store.open()
        self._background = Background()
        self._stopping = threading.Event()
        self._last_request = time.monotonic()
        self._requests = 0

    def serve(self) -> None:
        signal.signal(signal.SIGTERM, lambda *_: self._stopping.set())
        try:
            self._warm_up()
            self._accept_until_done()
        finally:
            self._stop_listening()
            self._background.close()
        # Python waits here for the requests under way.

    def _accept_until_done(self) -> None:
        idle_seconds = self._idle_seconds()
        self._listener.settimeout(_CHECK_SECONDS)
        while not self._stopping.is_set():
            try:
                connection, _ = self._listener.accept()
            except TimeoutError:
                idle = time.monotonic() - self._last_request > idle_seconds
                if self._outdated() or (idle and not self._background.is_busy()):
                    return
            except OSError:
                if not self._stopping.is_set():
                    raise
            else:
                self._last_request = time.monotonic()
                threading.Thread(target=self._answer, args=(connection,)).start()

    def _idle_seconds(self) -> float:
        try:
            return read_section(self._places.config, DaemonSettings).idle_seconds
        except BadInput:
            # Each command reports a broken config itself.
            return DaemonSettings().idle_seconds

    def _warm_up(self) -> None:
        """A read-only recall loads the model and the indexes. If it fails, callers see why."""
        env = {**os.environ, "MEMCTL_READ_ONLY": "1", "HF_HUB_OFFLINE": "1"}
        run_relayed(self._store, self._background, ["recall", "warm up"], env, "/", b"", None, False, None)
        # What is loaded by now stays, so later collections need not walk it.
        gc.freeze()

    def _answer(self, connection: socket.socket) -> None:
        # After any failure here the client runs the command itself, where its user sees what is wrong.
        with connection, suppress(ConnectionError, TimeoutError):
            connection.settimeout(10)
            action, installation, details = cast("tuple[str, str, Any]", wire.receive(connection))
            if action == "status":
                wire.send(connection, self._status())
            elif action == "stop" or installation != self._installation or self._outdated():
                self._stop_listening()
                wire.send(connection, self._status() if action == "stop" else None)
            elif action == "intake":
                watch_intake(self._store, self._background, *details)
            elif command_in(details[0]) in HOOKS or not _hung_up(connection):
                self._requests += 1
                wire.send(connection, run_relayed(self._store, self._background, *details))

    def _stop_listening(self) -> None:
        self._stopping.set()
        # In a folder that was made afresh, the socket is another process's.
        if _identity(self._socket_path) == self._started_with["socket"]:
            self._socket_path.unlink(missing_ok=True)
        with suppress(OSError):
            self._listener.shutdown(socket.SHUT_RDWR)

    def _surroundings(self) -> dict[str, object]:
        return {
            "socket": _identity(self._socket_path),
            "store": _identity(Path(self._places.store)),
            "config": _identity(Path(self._places.config), changes=True),
            "code": _identity(Path(wire.__file__), changes=True),
        }

    def _outdated(self) -> bool:
        return self._surroundings() != self._started_with or self._started_with["socket"] is None

    def _status(self) -> dict[str, object]:
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        return {
            "pid": os.getpid(),
            "version": __version__,
            "requests": self._requests,
            "peak_memory_bytes": peak if sys.platform == "darwin" else peak * 1024,
        }


def _identity(path: Path, *, changes: bool = False) -> tuple[int, ...] | None:
    try:
        found = path.stat()
    except OSError:
        return None
    return (found.st_ino, found.st_mtime_ns, found.st_size) if changes else (found.st_ino,)


def _hung_up(connection: socket.socket) -> bool:
    """A client that has given up waiting has run the command itself, unless it is a hook."""
    return bool(select.select([connection], [], [], 0)[0])
