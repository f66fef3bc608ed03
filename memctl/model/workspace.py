"""A workspace's files at one moment. Paths are bytes, relative to its root, with `/` between folders."""

import stat
from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

IGNORED = "ignored"
LINK = stat.S_IFLNK | 0o777


class Content(Struct, frozen=True, array_like=True, gc=False):
    """A file, or a symbolic link whose bytes are its target."""

    mode: int
    size: int
    hash: bytes
    """The SHA-256 of all its bytes, which is also that of its chunk if it has only one."""
    index: bytes | None = None
    """Otherwise, the chunk that lists its chunks."""
    stamp: int | None = None
    """Sums up its times and inode, unless it was so new that another edit could have left them the same."""

    def same_as(self, other: Content | None) -> bool:
        return other is not None and (self.mode, self.hash) == (other.mode, other.hash)


class Tree(Struct, frozen=True):
    files: dict[bytes, Content] = {}
    folders: dict[bytes, int] = {}
    """The permissions of those that hold the files."""
    left_out: dict[bytes, str] = {}
    """Why each was. A folder stands for all that is in it."""

    def why_left_out(self, path: bytes) -> str | None:
        return next(filter(None, map(self.left_out.get, (path, *folders_of(path)))), None)


class Swap(Struct, frozen=True, array_like=True):
    """What is at one path, and what is to be there."""

    path: bytes
    before: Content | None
    after: Content | None


class FileChange(Struct, frozen=True):
    path: str
    change: Literal["added", "removed", "changed"]
    patch: str | None = None
    """A unified diff, where one was asked for."""


class LeftOut(Struct, frozen=True):
    path: str
    reason: str


class File(Struct, frozen=True):
    path: str
    mode: str
    """In octal, as git writes it."""
    size: int
    sha256: str


def mode_of(found: int) -> int:
    """The part of `st_mode` that is recorded."""
    return LINK if stat.S_ISLNK(found) else stat.S_IFMT(found) | (found & 0o777)


def folders_of(path: bytes) -> Iterator[bytes]:
    """Those that hold the path, innermost first, without the root."""
    while path := path.rpartition(b"/")[0]:
        yield path


def shown(path: bytes) -> str:
    """A file's name need not be UTF-8, and JSON must be."""
    return path.decode(errors="backslashreplace")


def left_out_of(reasons: dict[bytes, str]) -> list[LeftOut]:
    return [LeftOut(shown(path), reason) for path, reason in sorted(reasons.items())]
