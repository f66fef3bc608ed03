"""Making room at a path in a workspace, without ever passing through a symbolic link."""

import os
import stat
from collections.abc import Container, Iterable, Mapping
from contextlib import suppress

from memctl.model.workspace import folders_of


class Folders:
    def __init__(self, root: bytes) -> None:
        self.root = root

    def at(self, path: bytes) -> bytes:
        return os.path.join(self.root, path)

    def is_folder(self, path: bytes) -> bool:
        try:
            found = os.lstat(self.at(path))
        except FileNotFoundError, NotADirectoryError:
            return False
        # The tag marks a junction, on Windows.
        return stat.S_ISDIR(found.st_mode) and not getattr(found, "st_reparse_tag", 0)

    def reaches(self, path: bytes) -> bool:
        """Whether all that leads to the path are real folders."""
        return all(map(self.is_folder, folders_of(path)))

    def has_file(self, path: bytes) -> bool:
        return self.reaches(path) and os.path.lexists(self.at(path)) and not self.is_folder(path)

    def obstacle(self, path: bytes, leaving: Container[bytes] = ()) -> bytes | None:
        """What keeps a file from being put at the path, once the files in `leaving` have gone."""
        for each in reversed([path, *folders_of(path)]):
            if not self.is_folder(each):
                return each if os.path.lexists(self.at(each)) and each not in leaving else None
        inside = (path + b"/" + name for name in sorted(os.listdir(self.at(path))))
        return next(filter(None, (self.obstacle(each, leaving) for each in inside)), None)

    def place(self, source: bytes, path: bytes, modes: Mapping[bytes, int]) -> bytes | None:
        """Move a file to the path, making folders with these modes; or else return the obstacle."""
        if obstacle := self.obstacle(path):
            return obstacle
        for folder in reversed(list(folders_of(path))):
            if not self.is_folder(folder):
                mode = modes.get(folder, 0o755) | stat.S_IRWXU
                os.mkdir(self.at(folder), mode)
                os.chmod(self.at(folder), mode)
        if self.is_folder(path):
            for empty, _, _ in os.walk(self.at(path), topdown=False):
                os.rmdir(empty)
        os.rename(source, self.at(path))
        return None

    def remove_if_empty(self, folders: Iterable[bytes]) -> None:
        for folder in sorted(folders, reverse=True):
            if self.reaches(folder):
                with suppress(OSError):
                    os.rmdir(self.at(folder))

    def sync(self, folders: Iterable[bytes]) -> None:
        for folder in folders if os.name == "posix" else ():
            if self.is_folder(folder):
                descriptor = os.open(self.at(folder), os.O_RDONLY)
                try:
                    os.fsync(descriptor)
                finally:
                    os.close(descriptor)
