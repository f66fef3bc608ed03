"""Memory tests: what a query must and must not find."""

import re
from collections.abc import Sequence

from msgspec import Struct

from memctl.model.filters import EVERYTHING, Filter
from memctl.model.hits import Hit
from memctl.model.items import SHORTEST_PREFIX, Memory
from memctl.model.refs import folded


class MemoryTest(Struct, frozen=True, kw_only=True):
    """Each of `finds` and `avoids` is an ID, or a piece of a memory's text."""

    query: str
    finds: tuple[str, ...] = ()
    avoids: tuple[str, ...] = ()
    within: int = 5
    name: str | None = None
    where: Filter = EVERYTHING


class Verdict(Struct, frozen=True, kw_only=True):
    query: str
    name: str | None
    passed: bool
    problems: list[str]
    hits: list[Hit]


class Report(Struct, frozen=True, kw_only=True):
    versions: list[str]
    passed: int
    failed: int
    tests: list[Verdict]

    def summary(self) -> str:
        """One line on a report with failures."""
        first = next(each for each in self.tests if not each.passed)
        return f"{self.failed} of {len(self.tests)} tests failed; {first.query!r} {first.problems[0]}"


class Bisected(Struct, frozen=True, kw_only=True):
    """The first version whose answer differs from GOOD's, and the answers just before it and at it."""

    version: str
    before: Report
    after: Report
    tested: int
    """How many versions were tried."""


def judged(test: MemoryTest, hits: Sequence[Hit]) -> Verdict:
    problems = [
        f"does not find {wanted!r} in the top {test.within}"
        for wanted in test.finds
        if not any(names(wanted, hit) for hit in hits)
    ] + [
        f"finds {unwanted!r}, which it must avoid"
        for unwanted in test.avoids
        if any(names(unwanted, hit) for hit in hits)
    ]
    return Verdict(query=test.query, name=test.name, passed=not problems, problems=problems, hits=list(hits))


def names(given: str, memory: Memory) -> bool:
    """Text matches in any letter case and spacing, but not within a number: 80 is not in 8080."""
    if given in (memory.id, memory.external_id):
        return True
    if len(given) >= SHORTEST_PREFIX and memory.id.startswith(given.lower()):
        return True
    piece, text = (" ".join(folded(each).split()) for each in (given, memory.text))
    inside_number = r"(?<=\d)\d"
    return piece in text and bool(
        re.search(f"(?!{inside_number}){re.escape(piece)}(?!{inside_number})", text)
    )
