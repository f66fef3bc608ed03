"""How much a memory is worth keeping, from 0 to 1."""

from datetime import datetime, timedelta
from typing import NamedTuple

from pyroaring import AbstractBitMap

from memctl.model.items import Memory
from memctl.model.usage import UNUSED, Use
from memctl.settings.sleep import SleepSettings
from memctl.storage import revisions, usage
from memctl.storage.transaction import Transaction

_IMPORTANCE, _RECENCY, _USE, _APPROVAL = 0.4, 0.3, 0.3, 0.6
_WORST_FEEDBACK = 0.5
LEAST_SHARE = _IMPORTANCE * _WORST_FEEDBACK
"""A score is never less than this share of the importance."""


class Scored(NamedTuple):
    revision: int
    memory: Memory
    use: Use
    score: float
    days_old: float


def score(memory: Memory, use: Use, now: datetime, half_life: timedelta) -> float:
    idle = max(now - max(memory.created_at, use.last_recalled or memory.created_at), timedelta(0))
    recency: float = 0.5 ** (idle / half_life)
    earned = _IMPORTANCE * memory.importance + _RECENCY * recency + _USE * use.recalls / (use.recalls + 2)
    approval = (use.up - use.down) / (use.up + use.down + 1)
    return (
        min(earned + _APPROVAL * approval, 1) if approval > 0 else earned * (1 + _WORST_FEEDBACK * approval)
    )


def scored(tx: Transaction, numbers: AbstractBitMap, settings: SleepSettings, now: datetime) -> list[Scored]:
    memories = revisions.memories(tx, numbers)
    uses = usage.of(tx, [memory.id for memory in memories.values()])
    half_life = timedelta(days=settings.half_life_days)
    return [
        Scored(
            n, memory, use, score(memory, use, now, half_life), (now - memory.created_at) / timedelta(days=1)
        )
        for n, memory in sorted(memories.items())
        for use in [uses.get(memory.id, UNUSED)]
    ]
