"""What a recall asks for, and what it finds."""

from typing import Literal

from msgspec import UNSET, Struct, UnsetType

from memctl.model.filters import EVERYTHING, Filter
from memctl.model.items import Memory

Mode = Literal["hybrid", "keyword", "vector"]
LOWEST_SHOWN = 0.03
"""The default floor. A memory that holds all of a query's words scores at least this."""
_ABSTRACT_LENGTH = 100


class RecallOptions(Struct, frozen=True, kw_only=True):
    """`k` and `min_score` default to the settings."""

    k: int | None = None
    min_score: float | None = None
    mode: Mode = "hybrid"
    at: str | None = None
    where: Filter = EVERYTHING
    explain: bool = False


class Share(Struct, frozen=True):
    """What one group of signals did for a hit."""

    log_odds: float
    share: float
    """Its part of all the pushes, up and down; negative for a push down."""


class Hit(Memory, frozen=True, kw_only=True):
    head: str
    score: float
    why: tuple[str, ...]
    explain: dict[str, Share] | UnsetType = UNSET


class Outline(Struct, frozen=True):
    """A hit in few words, for an agent to skim."""

    id: str
    abstract: str
    score: float
    why: tuple[str, ...]


def outline_of(hit: Hit) -> Outline:
    line = " ".join(hit.text.split())
    abstract = line if len(line) <= _ABSTRACT_LENGTH else f"{line[: _ABSTRACT_LENGTH - 1].rstrip()}…"
    return Outline(hit.id, abstract, hit.score, hit.why)
