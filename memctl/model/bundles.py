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


FindingKind = Literal["schema", "duplicate", "dangling", "stale", "credential", "injection"]


class Finding(Struct, frozen=True, kw_only=True):
    file: str
    line: int
    kind: FindingKind
    message: str


class Checked(Struct, frozen=True, kw_only=True):
    ok: bool
    findings: list[Finding]
    fixed: list[str] = []
    """The files that were written afresh."""
