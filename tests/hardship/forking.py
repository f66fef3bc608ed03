"""Real memctl processes, forked from this one so that none pays for imports or for loading the model."""

import fcntl
import gc
import os
import pkgutil
import signal
import socket
import sys
import tempfile
import traceback
from contextlib import contextmanager, suppress
from functools import cache
from importlib import import_module

import memctl
from memctl.__main__ import main
from memctl.relay.wire import SOCKET, open_socket
from memctl.resident.server import Server
from tests.driver import Result

CRASHED = 70
_NOT_NEEDED = ("__main__", "console", "server", "mcp", "postgres", "torch")
_HUNG_SECONDS = 120


@cache
def import_everything():
    for module in pkgutil.walk_packages(memctl.__path__, "memctl."):
        if not any(word in module.name for word in _NOT_NEEDED):
            import_module(module.name)


class Forked:
    """`prepare` runs in the new process just before `work`, to make its life hard."""

    def __init__(self, driver, work, stdin=b"", prepare=None):
        import_everything()
        with tempfile.TemporaryFile() as given:
            given.write(stdin)
            given.seek(0)
            # Sockets hold more than pipes, and no limit on files applies to them.
            pairs = socket.socketpair(), socket.socketpair()
            self.pid = os.fork()
            if not self.pid:
                _become(driver, work, prepare, [given, *(theirs for _, theirs in pairs)])
        self._outputs = [ours for ours, _ in pairs]
        for _, theirs in pairs:
            theirs.close()

    def result(self):
        texts = []
        for output in self._outputs:
            with output, output.makefile("rb") as stream:
                texts.append(stream.read().decode())
        return Result(os.waitstatus_to_exitcode(os.waitpid(self.pid, 0)[1]), *texts)


def _become(driver, work, prepare, streams):
    code = CRASHED
    try:
        gc.freeze()
        os.setsid()
        signal.signal(signal.SIGINT, signal.default_int_handler)
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
        signal.alarm(_HUNG_SECONDS)
        for number, stream in enumerate(streams):
            os.dup2(stream.fileno(), number)
        sys.stdin, sys.stdout, sys.stderr = (
            open(number, mode, encoding="utf-8", errors="backslashreplace")  # noqa: SIM115
            for number, mode in enumerate("rww")
        )
        os.chdir(driver.cwd)
        os.environ.clear()
        os.environ.update(driver.env)
        if prepare:
            prepare()
        work()
        code = 0
    except BaseException:  # noqa: BLE001  It stands for the traceback that Python would print.
        os.write(2, traceback.format_exc().encode(errors="backslashreplace"))
    finally:
        os._exit(code)


def forked(driver, *arguments, stdin=b"", prepare=None):
    """Runs the `memctl` command to its end."""

    def command():
        sys.argv = ["memctl", *map(str, arguments)]
        main()

    return Forked(driver, command, stdin, prepare).result()


@contextmanager
def resident(driver, prepare=None):
    """Gives a driver whose commands go to a resident process. No other takes its place if it dies."""
    folder = driver.home / "data" / "run"
    folder.mkdir(mode=0o700, exist_ok=True)
    (folder / SOCKET).unlink(missing_ok=True)
    with (folder / "lock").open("wb") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        with socket.socket(fileno=open_socket(str(folder), listen=True).detach()) as listener:
            process = Forked(driver, lambda: Server(listener).serve(), prepare=prepare)
        served = driver.using(MEMCTL_NO_DAEMON="0")
        try:
            yield served
        finally:
            with suppress(ProcessLookupError):
                os.kill(process.pid, signal.SIGKILL)
            served.resident_result = process.result()
