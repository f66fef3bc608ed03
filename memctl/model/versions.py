"""Heads, versions and operations."""

from datetime import datetime

from msgspec import Struct


class Head(Struct, frozen=True):
    """`n` stays the same across renames. `version` and `base` (where a fork began) are versions' `n`."""

    n: int
    name: str
    version: int
    base: int | None


class Tag(Struct, frozen=True):
    """A fixed name for a version. `head` and `version` are their `n`."""

    name: str
    head: int
    version: int


class VersionObject(Struct, frozen=True, kw_only=True):
    """A version as it is hashed. All hashes are in hexadecimal."""

    number: int
    time: datetime
    author: str
    via: str
    action: str
    message: str
    """The message's SHA-256, so that its text can be erased without changing the version's hash."""
    parents: tuple[str, ...] = ()
    """The version before this one, then the one merged in, if any."""
    restores: str | None = None
    """The version whose whole state this one returns to."""
    reverts: str | None = None
    """The version whose changes this one takes out."""
    stepped: bool = False
    """Made by a rollback without a REF; the next one goes on from `restores`."""
    nonce: str | None = None
    """Tells apart empty heads made at the same moment."""
    changes: tuple[tuple[str, str | None, str | None], ...] = ()
    """An item's id, its old revision and its new one, sorted by id."""


class Version(Struct, frozen=True):
    """A version without its changes. `n` is its place in the store, and `line` the head that made it."""

    n: int
    hash: bytes
    line: int
    number: int
    parent: int | None
    merged: int | None
    restores: int | None
    reverts: int | None
    stepped: bool
    time: datetime
    author: str
    via: str
    action: str
    message: str
    added: int
    changed: int
    removed: int

    @property
    def dropped(self) -> bool:
        """`gc` has taken its content; its place in history stays."""
        return not self.message


HEAD_VERSION = "head"
"""The subject of a move from one version to the next. Its key and values are their `n`."""


class Move(Struct, frozen=True):
    """One thing that an operation moved, in a form from which it can be moved back."""

    subject: str
    key: str
    before: str | None
    after: str | None


class Operation(Struct, frozen=True):
    """One entry in the store-wide log. It never holds memory text."""

    n: int
    time: datetime
    kind: str
    author: str
    via: str
    undoes: int | None
    moves: tuple[Move, ...]
    session: str | None = None


class Write(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """How to change a head."""

    expect: str | None = None
    """Fail with a conflict unless the head is at this REF."""
    message: str | None = None
    dry_run: bool = False


PLAIN_WRITE = Write()
