"""What goes into a bundle, and what comes of working with one."""

from typing import Literal

from msgspec import Struct

from memctl.model.items import Importance


class Selection(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """Which of a head's memories a bundle holds. Every condition that is given must hold."""

    user: str | None = None
    agent: str | None = None
    tags: tuple[str, ...] = ()
    min_importance: Importance = 0.0
    captured: bool = False
    """Include captured chat."""
    session_scoped: bool = False
    """Include memories that only their own session sees."""

    def narrows(self) -> bool:
        return any((self.user, self.agent, self.tags, self.min_importance))


WHOLE = Selection()
Format = Literal["bundle", "okf", "jsonl", "json", "csv"]
Prefer = Literal["ours", "theirs", "both"]
"""What wins a conflict: the store, the bundle, or both, the store's text as a new memory."""


class Exported(Struct, frozen=True, kw_only=True):
    changed: bool
    commit: str | None = None
    """The git commit that was made, if one was."""
    versions: list[str]
    """The version that was written of each head."""
    tags: list[str] = []
    """The git tags that were made."""
    files: list[str] = []
    """Those that were written or removed."""
    dry_run: bool = False


class Synced(Exported, frozen=True, kw_only=True):
    created: int = 0
    updated: int = 0
    removed: int = 0
    conflicts: list[str] = []
    """The ids that were changed on both sides, and settled."""
    pushed: bool = False


class Finding(Struct, frozen=True, kw_only=True):
    file: str
    line: int
    kind: Literal["schema", "duplicate", "dangling", "stale", "credential", "injection"]
    message: str


class Checked(Struct, frozen=True, kw_only=True):
    ok: bool
    findings: list[Finding]
    fixed: list[str] = []
    """The files that were written afresh."""
