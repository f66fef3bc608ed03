"""From the scorer's log-odds to hits: the last adjustments, the score from 0 to 1, and the reasons."""

import math
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field

from memctl.model.hits import LOWEST_SHOWN, Share
from memctl.model.items import Memory
from memctl.recall.restatement import restates

# A memory far behind the best is less likely to be wanted than its own signals say.
_BEHIND = 0.2
_RESTATEMENTS_AMONG = 8
_RESTATEMENT_REACH = 10.0
_JUST_AHEAD = 0.05
_WORTH_SAYING = 0.15
_REASONS = {
    "keywords": "keywords",
    "meaning": "meaning",
    "words": "similar words",
    "context": "nearby turns",
    "occasion": "same occasion",
    "speaker": "speaker",
    "date": "date",
}


@dataclass
class Finalist:
    revision: int
    memory: Memory
    index: int
    """In the shortlist."""
    fitted: float
    literal: bool
    """It holds the query's words, so it is shown however poorly it scores."""
    adjustments: dict[str, float] = field(default_factory=dict)
    restated: bool = False
    """A newer finalist gives another value for the same fact."""

    @property
    def log_odds(self) -> float:
        return self.fitted + sum(self.adjustments.values())


def in_order(finalists: list[Finalist]) -> list[Finalist]:
    return sorted(finalists, key=lambda each: (-round(each.log_odds, 4), each.memory.text, each.memory.id))


def promote_restatements(
    finalists: list[Finalist], asked: Collection[str], alike: Callable[[Finalist, Finalist], float]
) -> None:
    """Oldest first, so that the last of several values ends up ahead of them all."""
    best = in_order(finalists)[:_RESTATEMENTS_AMONG]
    by_age = sorted(best, key=lambda each: each.memory.created_at)
    for at, newer in enumerate(by_age):
        for older in by_age[:at]:
            behind = older.log_odds - newer.log_odds
            if behind < _RESTATEMENT_REACH and restates(
                newer.memory, older.memory, asked, alike(newer, older)
            ):
                older.restated = True
                lift = max(behind + _JUST_AHEAD, 0)
                newer.adjustments["newer"] = newer.adjustments.get("newer", 0) + lift


def score_of(finalist: Finalist, best: float) -> float:
    odds = finalist.log_odds
    score = math.exp(_BEHIND * (odds - best)) * (1 + math.tanh(odds / 2)) / 2
    return round(max(score, LOWEST_SHOWN) if finalist.literal else score, 4)


def reasons(finalist: Finalist, contributions: Mapping[str, float], holds_terms: bool) -> tuple[str, ...]:
    """The strongest first. Holding a query's term is always worth saying."""
    pushes = {said: contributions.get(group, 0) for group, said in _REASONS.items()}
    enough = _WORTH_SAYING * sum(max(push, 0) for push in pushes.values())
    keywords = pushes.pop("keywords")
    strong = {said: push for said, push in pushes.items() if push > max(enough, 0)}
    if holds_terms:
        strong["keywords"] = keywords + max(strong.pop("similar words", 0), 0)
    found = sorted(strong, key=lambda said: -strong[said]) or [max(pushes, key=lambda said: pushes[said])]
    return (
        *found,
        *(name for name, amount in finalist.adjustments.items() if amount > 0.12 or name == "newer"),
        *(["restated"] if finalist.restated else []),
    )


def shares(pushes: Mapping[str, float]) -> dict[str, Share]:
    total = sum(map(abs, pushes.values())) or 1
    felt = sorted((name for name in pushes if abs(pushes[name]) >= 0.005), key=lambda name: -pushes[name])
    return {name: Share(round(pushes[name], 2), round(pushes[name] / total, 3)) for name in felt}
