"""Finding the first version at which an answer changes."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from functools import cache
from itertools import takewhile

from pyroaring import BitMap

from memctl.access import Access
from memctl.history.views import View, view_of
from memctl.model.errors import WrongUsage
from memctl.model.items import Memory
from memctl.model.memory_tests import Bisected, MemoryTest, Report, names
from memctl.model.versions import Version
from memctl.recall.memory_tests import run_tests
from memctl.storage import lineage, revisions, versions
from memctl.storage.transaction import Transaction

ALL_TRIED_UP_TO = 64


def first_change(
    access: Access, tx: Transaction, good: View, bad: View, tests: Sequence[MemoryTest]
) -> Bisected:
    """A test's answer is whether it passes or, if it asks for nothing, the text of its best hit."""
    span = _span(tx, good, bad)

    @cache
    def report(index: int) -> Report:
        return run_tests(access, tx, [view_of(tx, bad.head, span[index])], tests)

    # A weak hit comes and goes with unrelated writes, so it counts only if neither end has a far better one.
    ends = (report(0), report(len(span) - 1))
    least = max((hit.score for end in ends for each in end.tests for hit in each.hits), default=0) / 2

    def differs(index: int) -> bool:
        return _answer(tests, report(index), least) != _answer(tests, report(0), least)

    def boundary(differing: int) -> int:
        return bisect_left(range(differing), True, lo=1, key=differs)

    if not differs(len(span) - 1):
        raise WrongUsage(
            f"{good.label} and {bad.label} give the same answer",
            hint="Choose two versions that differ; `memctl recall --at REF` shows what each finds.",
        )
    found = boundary(len(span) - 1)
    # An answer can change, change back and change again, and halving may have met the last of those.
    if found <= ALL_TRIED_UP_TO:
        suspects: Sequence[int] = range(1, found)
    else:
        suspects = _touching(tx, span[:found], _concerns(tests, report(0), report(found)))
    found = next(filter(differs, suspects), found)
    if differs(found - 1):
        found = boundary(found - 1)
    return Bisected(
        version=report(found).versions[0],
        before=report(found - 1),
        after=report(found),
        tested=report.cache_info().currsize,
    )


def _span(tx: Transaction, good: View, bad: View) -> list[Version]:
    """GOOD, and each version from there to BAD."""
    span = list(takewhile(lambda each: each.number >= good.version.number, lineage.walk(tx, bad.version)))
    if len(span) < 2 or span[-1].n != good.version.n:
        raise WrongUsage(
            f"{good.label} is not an earlier version of {bad.label}",
            hint=f"Give the older one first, and take both from `memctl log {bad.head.name}`.",
        )
    return span[::-1]


def _answer(tests: Sequence[MemoryTest], report: Report, least: float) -> list[object]:
    return [
        verdict.passed
        if test.finds or test.avoids
        else [hit.text for hit in verdict.hits[:1] if hit.score >= least]
        for test, verdict in zip(tests, report.tests, strict=True)
    ]


def _concerns(tests: Sequence[MemoryTest], *reports: Report) -> Callable[[Memory], bool]:
    """Whether a memory is named by a test, is among the hits, or replaces one that is."""
    named = [each for test in tests for each in (*test.finds, *test.avoids)]
    hits = {hit.id for report in reports for verdict in report.tests for hit in verdict.hits}
    return lambda memory: (
        not hits.isdisjoint((memory.id, *memory.supersedes)) or any(names(each, memory) for each in named)
    )


def _touching(tx: Transaction, span: Sequence[Version], concerns: Callable[[Memory], bool]) -> list[int]:
    """The places in the span, after its start, at which such a memory came or went."""
    toggled = [versions.toggled(tx, version.n) for version in span[1:]]
    changed = revisions.stream(tx, BitMap.union(*toggled))
    wanted = BitMap(n for n, item in changed if isinstance(item, Memory) and concerns(item))
    return [index for index, each in enumerate(toggled, 1) if each.intersect(wanted)]
