"""What a recall asks for, and what it finds."""

from typing import Literal

from msgspec import Struct

from memctl.model.filters import EVERYTHING, Filter
from memctl.model.items import Memory

Mode = Literal["hybrid", "keyword", "vector"]


class RecallOptions(Struct, frozen=True, kw_only=True):
    """`k` and `min_score` default to the settings."""

    k: int | None = None
    min_score: float | None = None
    mode: Mode = "hybrid"
    at: str | None = None
    where: Filter = EVERYTHING


class Hit(Memory, frozen=True, kw_only=True):
    head: str
    score: float
    why: tuple[str, ...]
