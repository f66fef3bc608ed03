"""Intakes, their targets and their reviews."""

from datetime import datetime
from typing import Literal

from msgspec import Struct

from memctl.model.items import Memory

Kind = Literal["profile", "procedural", "episodic", "fact"]
Distiller = Literal["rules", "llm"]
State = Literal["pending", "completed", "noop", "review", "conflict", "failed", "abandoned"]
Action = Literal["added", "updated", "attached"]
UNFINISHED: tuple[State, ...] = ("pending", "conflict", "failed")
"""The states from which a target can be retried."""


class Candidate(Struct, frozen=True, kw_only=True):
    """A distilled memory, before it is compared with any head."""

    text: str
    kind: Kind
    turns: tuple[int, ...]
    importance: float = 0.5
    corrects: bool = False
    """It was said as a change to something earlier."""


class Range(Struct, frozen=True, kw_only=True):
    """The turns of an intake, and what distils them."""

    session: str
    first: int
    last: int
    turns: int
    tokens: int
    distiller: Distiller


class Plan(Range, frozen=True, kw_only=True):
    host: str | None
    """Where the turns would be sent."""
    large: bool
    """Whether a person should be asked before they are."""


class Change(Struct, frozen=True, kw_only=True):
    action: Action
    memory: Memory


class Target(Struct, frozen=True, kw_only=True):
    head: str
    state: State
    version: str | None
    changes: list[Change]
    skipped: int
    """Candidates that the head has already, or has forgotten."""
    reviews: list[int]
    attempts: int
    error: str | None


class IntakeReport(Range, frozen=True, kw_only=True):
    id: int
    time: datetime
    automatic: bool
    targets: list[Target]
    dry_run: bool = False


class Review(Struct, frozen=True, kw_only=True):
    """A candidate that waits for a person."""

    id: int
    intake: int
    head: str
    text: str
    kind: Kind
    cites: list[str]
    reason: str
    replaces: Memory | None


class Job(Struct, frozen=True, kw_only=True):
    """Turns of one session that automatic intake has yet to bring into one head."""

    session: str
    head: str
    position: int
    """The last turn that the head is finished with."""
    user_turns: int
    tokens: int
    due: datetime | None
    """None until there are enough turns."""
    intake: int | None
    """The intake that is under way, or waits to be tried again."""


class Automatic(Struct, frozen=True, kw_only=True):
    targets: list[str]
    """Those for the caller's folder."""
    place: str | None
    """Whose choice they are. None where nobody has chosen."""
    jobs: list[Job]
    """Of the whole store."""
