"""Nudges from a memory's standing and use. They settle near-ties, and cannot bury a clearly better match."""

import math
from datetime import datetime, timedelta

from memctl.model.items import Memory
from memctl.model.usage import Use

MOST = 1.0
"""In log-odds, all nudges together, either way."""
LINKED = 1.0
"""For a memory that an edge ties to something that the query names."""
_HALF_LIFE = timedelta(days=90)


def nudges(memory: Memory, use: Use, degree: int, now: datetime) -> dict[str, float]:
    each = {
        "importance": 0.8 * importance(memory),
        "recency": 0.1 * recency(memory.created_at, now),
        "use": 0.04 * usefulness(use),
        "feedback": 1.2 * approval(use),
        "graph": 0.15 * connectedness(degree),
    }
    excess = max(abs(sum(each.values())) / MOST, 1)
    return {name: amount / excess for name, amount in each.items()}


def importance(memory: Memory) -> float:
    """0 for the default. A pinned memory counts as most important."""
    return (1.0 if memory.pinned else memory.importance) - 0.5


def recency(created_at: datetime, now: datetime) -> float:
    """1 for today, halving with each half-life. It counts whole days, so one import has one recency."""
    age = now.date() - created_at.date()
    return float(0.5 ** (max(age, timedelta(0)) / _HALF_LIFE))


def usefulness(use: Use) -> float:
    """Recalls count only once the memory is approved of, or being recalled would feed on itself."""
    return use.recalls / (use.recalls + 5) if use.up > use.down else 0.0


def approval(use: Use) -> float:
    return (use.up - use.down) / (use.up + use.down + 1)


def connectedness(degree: int) -> float:
    return 1 - 1 / math.sqrt(1 + degree)
