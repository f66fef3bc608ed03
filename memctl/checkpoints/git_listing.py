"""Asking git what it tracks and what it would ignore. `ls-files` writes nothing to a repository."""

import os
import re
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from memctl.history.projects import is_checkout
from memctl.model.errors import BadInput, NotFound
from memctl.model.workspace import IGNORED, folders_of, shown

_UNREADABLE = re.compile(rb"^warning: could not open directory '(.*?)/?': ([^:\n]*)$", re.M | re.S)
# Inside a git hook these would point every listing at the repository that runs it.
_REPOSITORY_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX")


@dataclass(frozen=True)
class Listing:
    """Two runs of git that go on while the caller does other work."""

    folder: bytes
    _wanted: subprocess.Popen[bytes]
    _ignored: subprocess.Popen[bytes]

    def wanted(self) -> tuple[list[bytes], dict[bytes, str]]:
        """What is tracked or not ignored, a repository within as one path; and the unreadable folders."""
        paths, warnings = self._output(self._wanted)
        unreadable = {path: shown(cause).lower() for path, cause in _UNREADABLE.findall(warnings)}
        if b"." in unreadable or b"" in unreadable:
            raise BadInput(f"cannot read {shown(self.folder)}", hint="Check its permissions.")
        return paths, unreadable

    def ignored(self) -> dict[bytes, str]:
        paths = self._output(self._ignored)[0]
        # Git also lists a folder that merely holds nothing but ignored files.
        holding = {folder for path in paths for folder in folders_of(path)}
        return {path: IGNORED for path in paths if path not in holding}

    def _output(self, run: subprocess.Popen[bytes]) -> tuple[list[bytes], bytes]:
        out, err = run.communicate()
        if run.returncode:
            cause = shown(err).strip().partition("\n")[0]
            raise BadInput(
                f"git cannot list {shown(self.folder)}: {cause}", hint="See what `git status` says there."
            )
        return out.replace(b"/\0", b"\0").split(b"\0")[:-1], err


@contextmanager
def listing(folder: bytes, env: dict[str, str]) -> Iterator[Listing]:
    git = shutil.which("git", path=f"{env.get('PATH', '')}{os.pathsep}{os.defpath}".lstrip(os.pathsep))
    if git is None:
        raise NotFound("checkpoints need git, which is not on the PATH", hint="Install git.")
    top = os.fsdecode(folder)
    env = {name: value for name, value in env.items() if name not in _REPOSITORY_VARIABLES}
    env |= {"LC_ALL": "C", "GIT_OPTIONAL_LOCKS": "0", "GIT_CEILING_DIRECTORIES": os.path.dirname(top)}
    with ExitStack() as stack:
        if not is_checkout(top):
            env |= {"GIT_DIR": stack.enter_context(_empty_repository()), "GIT_WORK_TREE": top}

        def start(*flags: str) -> subprocess.Popen[bytes]:
            command = [
                git,
                "-c",
                "core.fsmonitor=",
                "ls-files",
                "-z",
                "--others",
                "--exclude-standard",
                *flags,
            ]
            pipe, nothing = subprocess.PIPE, subprocess.DEVNULL
            run = subprocess.Popen(command, cwd=top, env=env, stdin=nothing, stdout=pipe, stderr=pipe)
            stack.enter_context(run)
            stack.callback(run.kill)
            return run

        yield Listing(folder, start("--cached"), start("--ignored", "--directory"))


@contextmanager
def _empty_repository() -> Iterator[str]:
    """So that ignore rules are git's own outside a repository too."""
    from tempfile import TemporaryDirectory

    with TemporaryDirectory(prefix="memctl-") as folder:
        Path(folder, "HEAD").write_bytes(b"ref: refs/heads/main\n")
        Path(folder, "objects").mkdir()
        Path(folder, "refs").mkdir()
        yield folder
