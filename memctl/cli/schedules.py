"""A nightly job, written for cron, systemd or launchd. They start it with almost no environment."""

import os
import plistlib
import shlex
import shutil
from collections.abc import Callable
from datetime import time
from typing import NamedTuple

from memctl.agents.install import launcher_for
from memctl.model.caller import Caller
from memctl.model.errors import BadInput
from memctl.places import Places

_NAME = "memctl-sleep"


class Job(NamedTuple):
    command: list[str]
    env: dict[str, str]
    folder: str | None
    at: time


def job_for(caller: Caller, arguments: list[str], at: time, *, in_project: bool) -> Job:
    """`in_project` is for a job that depends on the folder: on its current head, or on a relative path."""
    launcher = launcher_for(caller.env, Places(caller.env, caller.cwd))
    env = dict(launcher.env)
    if in_project and (git := shutil.which("git", path=caller.env.get("PATH"))):
        env["PATH"] = os.pathsep.join(dict.fromkeys((os.path.dirname(git), "/usr/bin", "/bin")))
    job = Job([*launcher.command, *arguments], env, caller.cwd if in_project else None, at)
    if not all(each.isprintable() for each in (*job.command, *env.values(), job.folder or "")):
        raise BadInput(
            "a path or argument holds a control character", hint="No scheduler takes that: rename it."
        )
    return job


def _cron(job: Job) -> str:
    words = [*(f"{name}={shlex.quote(value)}" for name, value in job.env.items()), shlex.join(job.command)]
    line = " ".join([f"cd {shlex.quote(job.folder)} &&", *words] if job.folder else words)
    # To cron, a bare percent sign starts the command's input.
    return f"{job.at.minute} {job.at.hour} * * * " + line.replace("%", r"\%")


def _systemd(job: Job) -> str:
    def quoted(word: str) -> str:
        return '"' + word.replace("\\", "\\\\").replace('"', '\\"').replace("%", "%%") + '"'

    return "\n".join(
        [
            f"# ~/.config/systemd/user/{_NAME}.service",
            *("[Unit]", "Description=memctl cognitive-sleep", "", "[Service]", "Type=oneshot"),
            *([f"WorkingDirectory={job.folder.replace('%', '%%')}"] if job.folder else []),
            *(f"Environment={quoted(f'{name}={value}')}" for name, value in job.env.items()),
            "ExecStart=" + " ".join(quoted(word).replace("$", "$$") for word in job.command),
            "",
            f"# ~/.config/systemd/user/{_NAME}.timer",
            f"# Start it with: systemctl --user enable --now {_NAME}.timer",
            *("[Timer]", f"OnCalendar=*-*-* {job.at:%H:%M}:00", "Persistent=true"),
            *("", "[Install]", "WantedBy=timers.target"),
        ]
    )


def _launchd(job: Job) -> str:
    fields = {
        "Label": _NAME,
        "ProgramArguments": job.command,
        "EnvironmentVariables": job.env,
        "StartCalendarInterval": {"Hour": job.at.hour, "Minute": job.at.minute},
        **({"WorkingDirectory": job.folder} if job.folder else {}),
    }
    return plistlib.dumps(fields).decode().rstrip()


WRITERS: dict[str, Callable[[Job], str]] = {"cron": _cron, "systemd": _systemd, "launchd": _launchd}
