"""Where a bundle is: its folder, and the repository and branch that the folder is in."""

import os
from contextlib import AbstractContextManager, nullcontext
from functools import cached_property
from pathlib import Path

from memctl.bundle.committed import Committed
from memctl.bundle.folder import Folder, locked
from memctl.bundle.git import Repository
from memctl.bundle.names import file_stem
from memctl.model.bundles import Selection
from memctl.model.caller import Caller
from memctl.model.encoding import fingerprint
from memctl.model.errors import GitFailed, WrongUsage
from memctl.model.versions import Head
from memctl.storage.bundles import BaseKey


class Site:
    def __init__(self, folder: Folder, repository: Repository | None) -> None:
        self.folder = folder
        self.repository = repository
        self.path = str(folder.path)
        self.branch = repository.branch() if repository else ""
        self.prefix = repository.prefix(folder.path) if repository else ""

    @classmethod
    def at(cls, caller: Caller, given: str | Path) -> Site:
        if not str(given):
            raise WrongUsage("the folder's name is empty", hint="Give a folder, or `.` for this one.")
        path = Path(os.path.realpath(caller.path(given)))
        return cls(Folder(path, os.fsencode(given).decode(errors="replace")), Repository.around(path, caller))

    def within(self, subfolder: str) -> Site:
        return Site(self.folder.within(subfolder), self.repository)

    def of_head(self, head: Head) -> Site:
        return self.within(file_stem(head.name))

    def key(self, head: Head, selection: Selection) -> BaseKey:
        return BaseKey(self.path, self.branch, head.n, fingerprint(selection))

    def lock(self) -> AbstractContextManager[None]:
        """One export, import or sync at a time in a repository, or else in the folder."""
        if self.repository and self.repository.is_held_by_parent():
            return nullcontext()
        return locked(self.repository.root if self.repository else self.folder.path)

    def as_of(self, commit: str | None) -> Committed:
        assert self.repository
        return Committed(self.repository, commit, self.prefix)

    @cached_property
    def commit(self) -> str | None:
        """None also where git is not installed, since a folder can be used without it."""
        try:
            return self.repository.commit_of() if self.repository else None
        except GitFailed:
            return None
