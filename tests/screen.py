"""A real terminal, through tmux."""

import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.driver import eventually


class Screen:
    def __init__(self, socket):
        self._tmux = ["tmux", "-u", "-f", "/dev/null", "-S", socket]

    def tmux(self, *arguments, **how):
        return subprocess.run(
            [*self._tmux, *arguments], capture_output=True, check=True, **how
        ).stdout.decode()

    def type(self, text):
        self.tmux("send-keys", "-l", "--", text)

    def press(self, *keys):
        self.tmux("send-keys", *keys)

    def text(self):
        return self.tmux("capture-pane", "-p")

    def shows(self, wanted):
        try:
            eventually(lambda: wanted in self.text())
        except AssertionError:
            pytest.fail(f"{wanted!r} is not on the screen:\n{self.text()}")


@contextmanager
def screen_with(memctl, *command):
    """Runs the command at 80 by 24, with the driver's store and `memctl` on the PATH."""
    path = f"{Path(sys.executable).parent}:{memctl.env['PATH']}"
    for program in ("tmux", command[0]):
        if not shutil.which(program, path=path):
            pytest.skip(f"{program} is not installed")
    with tempfile.TemporaryDirectory() as folder:
        screen = Screen(f"{folder}/socket")
        env = {**memctl.env, "PATH": path, "LC_ALL": "C.UTF-8"}
        screen.tmux("new-session", "-d", "-x80", "-y24", "env", *command, env=env, cwd=memctl.cwd)
        try:
            yield screen
        finally:
            subprocess.run([*screen._tmux, "kill-server"], capture_output=True, check=False)
