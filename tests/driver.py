"""Runs memctl as a user would, against a real store in a temporary folder."""

import json
import os
import subprocess
import sys
import time
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path

from memctl import Store
from memctl.cli.app import App
from memctl.cli.main import run
from memctl.cli.terminal import Terminal

COMMAND = [sys.executable, "-m", "memctl"]
THOROUGH = bool(os.environ.get("MEMCTL_TEST_THOROUGH"))
"""Run the hardships on every command, and fuzz for minutes."""


def eventually(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found


@dataclass
class Result:
    code: int
    out: str
    err: str


class Memctl:
    url_for = None
    """Under `pytest --postgres`, gives the URL of the database that stands for a home."""

    def __init__(self, home, cwd, **env):
        self.home, self.cwd = Path(home), Path(cwd)
        self.cwd.mkdir(parents=True, exist_ok=True)
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("MEMCTL_")}
        self.env = {**inherited, "MEMCTL_HOME": str(home), "MEMCTL_NO_DAEMON": "1", "TZ": "UTC", **env}
        if Memctl.url_for is not None and "MEMCTL_STORE" not in env:
            self.env["MEMCTL_STORE"] = Memctl.url_for(self.home)

    def using(self, cwd=None, **env):
        """The same store, from another folder or with other variables."""
        return Memctl(self.home, cwd or self.cwd, **{**self.env, **env})

    def attempt(self, *arguments, stdin="", interactive=False):
        """Runs the command line within this process, which saves loading the model each time."""
        given = stdin if isinstance(stdin, bytes) else stdin.encode()
        out, err = BytesIO(), BytesIO()
        terminal = Terminal(self.env, str(self.cwd), BytesIO(given), out, err, None, interactive)
        code = run([str(each) for each in arguments], App(terminal))
        return Result(code, out.getvalue().decode(), err.getvalue().decode())

    def run(self, *arguments, **how):
        result = self.attempt(*arguments, **how)
        assert result.code == 0, result.err
        return result

    def json(self, *arguments, **how):
        return json.loads(self.run(*arguments, "--json", **how).out)

    def fails(self, code, *arguments, **how):
        """Checks the exit code and the two-line error, and returns the error."""
        result = self.attempt(*arguments, **how)
        assert result.code == code, result
        cause, hint = result.err.splitlines()[-2:]
        assert cause.startswith("error: ") and hint.startswith("hint: "), result.err
        return result.err

    def start(self, *arguments, **how):
        """Starts a real process with piped output."""
        streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **how}
        return subprocess.Popen([*COMMAND, *map(str, arguments)], env=self.env, cwd=self.cwd, **streams)

    def process(self, *arguments, stdin=""):
        """Runs a real process to its end."""
        started = self.start(*arguments, stdin=subprocess.PIPE)
        out, err = started.communicate(stdin.encode(), timeout=300)
        return Result(started.returncode, out.decode(), err.decode())

    def remember(self, text, *flags):
        return self.json("remember", text, *flags)["id"]

    def load(self, records, *flags):
        """Imports texts, or memories given as dictionaries."""
        lines = (json.dumps({"text": each} if isinstance(each, str) else each) for each in records)
        return self.json("import", "-", *flags, stdin="\n".join(lines))

    def texts(self, *flags):
        return sorted(memory["text"] for memory in self.json("list", *flags)["memories"])

    def recalled(self, query, *flags):
        return [hit["text"] for hit in self.json("recall", query, *flags)["hits"]]

    def open(self, **options):
        return Store.open(self.home, url=self.env.get("MEMCTL_STORE"), **options)
