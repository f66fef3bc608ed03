"""Which project a folder belongs to. Every recall asks, so git's files are read and git is not run."""

import os
from collections.abc import Iterator


def repository_of(folder: str) -> str | None:
    """The one folder that stands for all worktrees and subfolders of the repository around `folder`."""
    for each in upwards(os.path.realpath(folder)):
        marker = os.path.join(each, ".git")
        if os.path.isdir(marker):
            return each
        if private := _path_in(marker, b"gitdir: "):
            common = _path_in(os.path.join(private, "commondir")) or private
            return os.path.dirname(common) if os.path.basename(common) == ".git" else common
    return None


def upwards(folder: str) -> Iterator[str]:
    """The folder, then each that holds it."""
    yield folder
    while (parent := os.path.dirname(folder)) != folder:
        yield (folder := parent)


def _path_in(file: str, prefix: bytes = b"") -> str | None:
    """The path that one of git's pointer files holds, which is relative to the file's folder."""
    try:
        with open(file, "rb") as opened:
            line = opened.readline(8192).rstrip(b"\r\n")
    except (FileNotFoundError, NotADirectoryError, PermissionError):
        return None
    if not line.startswith(prefix) or b"\0" in line:
        return None
    return os.path.realpath(os.path.join(os.path.dirname(file), os.fsdecode(line.removeprefix(prefix))))
