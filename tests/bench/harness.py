"""What the benchmarks share: a scratch store, timing, and a table."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from tests.driver import Memctl

MEMCTL = str(Path(sys.executable).with_name("memctl"))
FLOOR = [sys.executable, "-c", "import click"]


@contextmanager
def scratch_store(**env):
    """A driver for an empty store, with the resident process allowed as it is for users."""
    with tempfile.TemporaryDirectory(prefix="memctl-bench-") as folder:
        memctl = Memctl(Path(folder, "home"), Path(folder, "work"), **{"MEMCTL_NO_DAEMON": "0", **env})
        try:
            yield memctl
        finally:
            memctl.run("daemon", "stop")


def milliseconds(call, *arguments):
    start = time.perf_counter()
    call(*arguments)
    return (time.perf_counter() - start) * 1000


def median_ms(call, inputs):
    """The median time of `call(each)`."""
    return statistics.median(milliseconds(call, each) for each in inputs)


def medians_ms(calls, rounds):
    """Each `call(round)` is timed in turn, so that a slow spell of the machine falls on all alike."""
    times = [[milliseconds(call, n) for call in calls.values()] for n in range(rounds)]
    return dict(zip(calls, map(statistics.median, zip(*times, strict=True)), strict=True))


def run_process(command, env=None, cwd=None, stdin=b""):
    """Runs a whole command as a user's shell would: with bytecode cached."""
    env = {name: value for name, value in (env or os.environ).items() if name != "PYTHONDONTWRITEBYTECODE"}
    done = subprocess.run(list(map(str, command)), env=env, cwd=cwd, input=stdin, capture_output=True)
    if done.returncode:
        raise RuntimeError(f"{command} failed: {done.stderr.decode()[-2000:]}")
    return done.stdout.decode()


def run_memctl(memctl, *arguments, stdin=b""):
    return run_process([MEMCTL, *arguments], memctl.env, memctl.cwd, stdin)


def print_table(header, rows):
    """As Markdown."""

    def cell(value):
        return (
            f"{value:,.{0 if value >= 100 else 1 if value >= 10 else 2}f}"
            if isinstance(value, float)
            else str(value)
        )

    for row in (header, ["---"] * len(header), *rows):
        print(f"| {' | '.join(map(cell, row))} |", flush=True)
