"""Mounts, and the places that choose them."""

from typing import Literal, cast

from msgspec import Struct

MountScope = Literal["session", "project", "user"]
MountState = Literal["pending", "verified", "stale"]


class Place(Struct, frozen=True):
    """A session, project or user. `name` is the session's id, or the project's folder."""

    scope: MountScope
    owner: str = ""
    name: str = ""

    @property
    def key(self) -> str:
        return f"{self.scope}:{self.owner}:{self.name}"

    @classmethod
    def of_key(cls, key: str) -> Place:
        scope, owner, name = key.split(":", 2)
        return cls(cast("MountScope", scope), owner, name)

    @property
    def label(self) -> str:
        return f"{self.scope} {self.name}".rstrip()


class Mount(Struct, frozen=True):
    """A head's `n`, and the `n` of the version that it is pinned to, if any."""

    head: int
    pinned: int | None = None


class MountStatus(Struct, frozen=True, kw_only=True):
    head: str
    version: str
    pinned: bool
    state: MountState
    reason: str | None = None
    """Why it is stale."""


class Selection(Struct, frozen=True, kw_only=True):
    """The head that is written to, and the heads that are read."""

    head: str | None
    """None if the current head was deleted."""
    scope: MountScope | None
    """Whose list `mounts` is. None where nobody has one, so that the current head is read."""
    place: str | None
    mounts: list[MountStatus]
