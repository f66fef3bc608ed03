"""Replacing files so that a crash leaves the old one or the new one."""

import os
import secrets
from collections.abc import Iterable
from itertools import chain, count
from pathlib import Path


def partial_beside(path: Path) -> Path:
    """A hidden name under which to write what will become `path`."""
    return path.with_name(f".{path.name}.{secrets.token_hex(4)}.partial")


def partials_of(pattern: str) -> str:
    """The glob for those names, given one for the finished files."""
    return f".{pattern}.{'[0-9a-f]' * 8}.partial"


def write_atomically(path: Path, chunks: Iterable[bytes], *, mode: int = 0o666) -> None:
    partial = partial_beside(path)
    try:
        with open(partial, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.writelines(chunks)
            file.flush()
            os.fsync(file.fileno())
        move_into_place(partial, path)
    finally:
        partial.unlink(missing_ok=True)


def move_into_place(finished: Path, path: Path) -> None:
    finished.replace(path)
    if os.name == "posix":
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def unused_name(path: Path) -> Path:
    """The path, or else the same with a number before its ending."""
    numbered = (path.with_name(f"{path.stem}-{n}{path.suffix}") for n in count(2))
    return next(each for each in chain([path], numbered) if not each.exists())
