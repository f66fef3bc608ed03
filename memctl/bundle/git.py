"""Running git in the repository that a folder is in."""

import os
import subprocess
from collections.abc import Mapping
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from memctl.history.projects import private_folder
from memctl.model.caller import Caller
from memctl.model.credentials import redact
from memctl.model.errors import GitFailed

WITHIN = "MEMCTL_WITHIN_GIT"
"""Tells a memctl that one of git's hooks starts that its parent holds the repository's lock."""


class Ran(NamedTuple):
    code: int
    out: bytes
    err: bytes

    @property
    def text(self) -> str:
        return os.fsdecode(self.out).removesuffix("\n")

    @property
    def cause(self) -> str:
        lines = (self.err or self.out).decode(errors="replace").splitlines()
        said = [line.strip() for line in lines if line.strip() and not line.startswith(("hint:", "To "))]
        return redact(" ".join(said[:2]))[0][:400] or f"exit code {self.code}"


class Repository:
    def __init__(self, root: Path, caller: Caller) -> None:
        self.root = root
        self._caller = caller

    @classmethod
    def around(cls, path: Path, caller: Caller) -> Repository | None:
        roots = (each for each in (path, *path.parents) if os.path.exists(each / ".git"))
        return next((cls(root, caller) for root in roots), None)

    def is_held_by_parent(self) -> bool:
        return self._caller.env.get(WITHIN) == str(self.root)

    def attempt(self, *arguments: str, stdin: bytes = b"", env: Mapping[str, str] = {}) -> Ran:
        try:
            from git import Git
        except ImportError:
            raise GitFailed("git is not installed", hint="Install it, and put it on the PATH.") from None
        given = {
            **self._caller.env,
            "GIT_LITERAL_PATHSPECS": "1",
            "LC_ALL": "C",
            WITHIN: str(self.root),
            **env,
        }
        process = Git(self.root).execute(
            ["git", *arguments], istream=subprocess.PIPE, as_process=True, env=given
        )
        out, err = process.communicate(stdin)
        return Ran(process.returncode, out, err)

    def run(self, *arguments: str, stdin: bytes = b"", env: Mapping[str, str] = {}) -> Ran:
        ran = self.attempt(*arguments, stdin=stdin, env=env)
        if ran.code:
            raise GitFailed(
                f"git {arguments[0]} failed: {ran.cause}",
                hint=f"Put that right in {self.root}, and try again.",
            )
        return ran

    def value(self, *arguments: str) -> str | None:
        """For a question to which git may have no answer."""
        ran = self.attempt(*arguments)
        return None if ran.code else ran.text

    def names(self, *arguments: str) -> list[str]:
        """For a command that was given `-z`."""
        return self.run(*arguments).text.split("\0")[:-1]

    def commit_of(self, revision: str = "HEAD") -> str | None:
        return self.value("rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{commit}}")

    def branch(self) -> str:
        """`refs/heads/NAME`, or the commit where no branch is checked out. It starts no process."""
        head = self.own_folder / "HEAD"
        named = os.fsdecode(head.read_bytes()).strip().removeprefix("ref: ") if head.is_file() else ""
        # A repository in the reftable format has only a placeholder there.
        if named == "refs/heads/.invalid":
            return self.value("symbolic-ref", "--quiet", "HEAD") or self.commit_of() or ""
        return named

    def moved_since(self, moment: datetime) -> bool:
        """Whether there may have been a commit, switch, reset or stash."""
        log = self.own_folder / "logs" / "HEAD"
        return not log.is_file() or log.stat().st_mtime >= moment.timestamp()

    def is_at(self, commit: str | None) -> bool:
        """True only where that can be seen without starting git."""
        ref = self.own_folder / self.branch()
        return ref.is_file() and os.fsdecode(ref.read_bytes()).strip() == commit

    @cached_property
    def own_folder(self) -> Path:
        return Path(private_folder(str(self.root)))

    def under_way(self) -> str | None:
        """What git was doing and has not finished."""
        marks = {"MERGE_HEAD": "merge", "CHERRY_PICK_HEAD": "cherry-pick", "REVERT_HEAD": "revert"}
        marks |= {"rebase-merge": "rebase", "rebase-apply": "rebase"}
        return next((what for mark, what in marks.items() if (self.own_folder / mark).exists()), None)

    def is_ancestor(self, older: str, newer: str) -> bool:
        return self.attempt("merge-base", "--is-ancestor", older, newer).code == 0

    def prefix(self, folder: Path) -> str:
        """What goes before a file's name to make it a path in the repository."""
        return "" if folder == self.root else f"{folder.relative_to(self.root).as_posix()}/"

    def uncommitted(self, prefix: str) -> set[str]:
        """The paths under `prefix` that are changed, new or deleted. Ignored ones are not among them."""
        options = ("--porcelain", "-z", "--no-renames", "--untracked-files=all")
        return {
            entry[3:] for entry in self.names("--no-optional-locks", "status", *options, "--", prefix or ".")
        }

    @cached_property
    def identity(self) -> dict[str, str]:
        """Variables that let a commit be made where git has not been told who the user is."""
        name = self._caller.author
        return {
            f"GIT_{role}_{part}": value
            for role in ("AUTHOR", "COMMITTER")
            if self.value("var", f"GIT_{role}_IDENT") is None
            for part, value in (("NAME", name), ("EMAIL", f"{name}@localhost"))
        }
