"""Which project a folder belongs to. Every recall asks, so git's files are read and git is not run."""

import os
from collections.abc import Iterator
from typing import AnyStr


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


def checkout_of(folder: str) -> str | None:
    """The top of the worktree around `folder`. A submodule is part of the checkout that holds it."""
    checkouts = [each for each in upwards(folder) if is_checkout(each)]
    whole = (each for each in checkouts if os.path.isdir(f"{each}/.git") or is_linked_worktree(each))
    return next(whole, checkouts[0] if checkouts else None)


def is_checkout(folder: str) -> bool:
    return os.path.exists(os.path.join(private_folder(folder), "HEAD"))


def is_linked_worktree(folder: str) -> bool:
    return os.path.exists(os.path.join(private_folder(folder), "commondir"))


def private_folder(checkout: str) -> str:
    """Where git keeps the checkout's own HEAD and index."""
    marker = os.path.join(checkout, ".git")
    return marker if os.path.isdir(marker) else _path_in(marker, b"gitdir: ") or marker


def upwards[AnyStr: (bytes, str)](folder: AnyStr) -> Iterator[AnyStr]:
    """The folder, then each that holds it."""
    yield folder
    while (parent := os.path.dirname(folder)) != folder:
        yield (folder := parent)


def _path_in(file: str, prefix: bytes = b"") -> str | None:
    """The path that one of git's pointer files holds, which is relative to the file's folder."""
    try:
        with open(file, "rb") as opened:
            line = opened.readline(8192).rstrip(b"\r\n")
    except FileNotFoundError, NotADirectoryError, PermissionError:
        return None
    if not line.startswith(prefix) or b"\0" in line:
        return None
    return os.path.realpath(os.path.join(os.path.dirname(file), os.fsdecode(line.removeprefix(prefix))))
