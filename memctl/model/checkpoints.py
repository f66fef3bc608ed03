"""Checkpoints, and rewinding to one."""

from datetime import datetime, timedelta
from typing import Literal

from msgspec import Struct

from memctl.model.diff import Diff, Outcome
from memctl.model.errors import StoreUnavailable
from memctl.model.workspace import File, FileChange, LeftOut

Cause = Literal["manual", "prompt", "late", "rewind"]
TRASH_TIME = timedelta(days=1)


class Record(Struct, frozen=True, kw_only=True):
    """A checkpoint as it is stored."""

    id: str
    name: str | None
    cause: Cause
    time: datetime
    author: str
    workspace: bytes
    session: str | None
    position: int | None
    prompt: str | None
    heads: dict[int, int]
    """The `n` of each head's version, by the head's `n`."""
    newest: int
    tree: bytes
    files: int
    size: int
    stored: int
    pinned: bool = False
    trashed: datetime | None = None
    rewound_to: str | None = None

    @property
    def label(self) -> str:
        return self.name or self.id

    def expiry(self, keep_days: int) -> datetime | None:
        return None if self.name or self.pinned else self.time + timedelta(days=keep_days)


class Checkpoint(Struct, frozen=True, kw_only=True):
    id: str
    name: str | None
    cause: Cause
    """Whether a person took it, a hook before a prompt or too late for one, or a rewind before it began."""
    time: datetime
    author: str
    workspace: str
    session: str | None
    turn: int | None
    """The conversation's position. None is before its first turn."""
    prompt: str | None
    """The start of the prompt that it was taken before, while that turn is kept."""
    versions: list[str]
    files: int
    size: int
    """Of the files, in bytes."""
    stored: int
    """What it added to the store, in bytes."""
    pinned: bool
    expires_at: datetime | None
    trashed_at: datetime | None


class Shown(Checkpoint, frozen=True, kw_only=True):
    left_out: list[LeftOut]
    contents: list[File] | None = None
    """Where they were asked for."""


class HeadDiff(Diff, frozen=True, kw_only=True):
    before: str
    after: str


class Compared(Struct, frozen=True, kw_only=True):
    """What happened between two checkpoints, or since one."""

    before: str
    after: str | None
    memory: list[HeadDiff]
    turns_added: int
    turns_removed: int
    files: list[FileChange]


class Parts(Struct, frozen=True, kw_only=True):
    """What a rewind puts back."""

    memory: bool = True
    conversation: bool = True
    files: bool = True
    summary: bool = False
    """Put a summary of the later turns in their place."""


ALL_PARTS = Parts()


class KeptWrite(Struct, frozen=True, kw_only=True):
    """A version since the checkpoint that a rewind leaves standing."""

    version: str
    author: str
    via: str
    session: str | None
    message: str
    reason: str


class Conversation(Struct, frozen=True, kw_only=True):
    session: str
    turn: int | None
    """The one that it goes back to."""
    turns_removed: int
    turns_restored: int
    summary: str | None


class Rewound(Struct, frozen=True, kw_only=True):
    """What a rewind changes or, in a dry run, would change."""

    checkpoint: str
    workspace: str
    plan: str
    """Pass it as `approve`, to have exactly this done or nothing."""
    memory: list[Outcome]
    others: list[KeptWrite]
    conflicts: list[str]
    """The ids of memories that stay as they are, because someone else changed them afterwards."""
    conversation: Conversation | None
    files: list[FileChange]
    untouched: list[LeftOut]
    """Files that differ or may differ, and stay because one side does not hold them."""
    saved: str | None = None
    """The checkpoint of how things were just before."""
    dry_run: bool

    def is_empty(self) -> bool:
        return not (self.memory or self.conversation or self.files)


class Pruned(Struct, frozen=True, kw_only=True):
    trashed: list[str]
    """The ids of those that have expired."""
    deleted: list[str]
    chunks: int
    freed: int
    """In bytes."""
    dry_run: bool


class Sizes(Struct, frozen=True, kw_only=True):
    """Of all checkpoints, those in the trash too."""

    count: int
    logical: int
    """The bytes of every file of every checkpoint."""
    stored: int


class Restorable(Struct, frozen=True, kw_only=True):
    id: str
    name: str | None
    restorable: bool
    problem: str | None


class ChunkDamaged(StoreUnavailable):
    def __init__(self, problem: str) -> None:
        super().__init__(
            f"a checkpoint is damaged: {problem}",
            hint="`memctl fsck` says which checkpoints can be restored.",
        )
        self.problem = problem


class OverBudget(StoreUnavailable):
    code = "over_budget"

    def __init__(self, budget_mib: int) -> None:
        super().__init__(
            f"this checkpoint does not fit in the {budget_mib:,} MiB that checkpoints may take",
            hint="Ignore large files in .gitignore, free some room with `memctl checkpoint drop ID --now`, "
            "or raise checkpoints.budget_mib.",
        )
