"""How a memory has been used."""

from datetime import datetime
from typing import Literal

from msgspec import Struct

Verdict = Literal["up", "down"]


class Use(Struct, frozen=True, kw_only=True):
    recalls: int = 0
    last_recalled: datetime | None = None
    up: int = 0
    down: int = 0


UNUSED = Use()


class Feedback(Struct, frozen=True):
    verdict: Verdict
    time: datetime
    author: str
    reason: str | None
