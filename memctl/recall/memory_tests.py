"""Running memory tests. They judge recall as it normally is, so without the model they do not run."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from pyroaring import FrozenBitMap

from memctl.access import Access
from memctl.history.draft import Draft
from memctl.history.views import View, memories_in
from memctl.model.errors import BadInput
from memctl.model.filters import Filter
from memctl.model.hits import RecallOptions
from memctl.model.memory_tests import MemoryTest, Report, judged
from memctl.recall.embedder import embedder_for
from memctl.recall.indexing import fill_vectors, fill_within
from memctl.recall.search import Searcher
from memctl.storage import vectors
from memctl.storage.transaction import Transaction


def get_ready(access: Access) -> None:
    """Call it before a write transaction that will run tests, so that the slow part holds no lock."""
    embedder_for(access)
    if not access.caller.read_only:
        fill_vectors(access)


@contextmanager
def testing(access: Access) -> Iterator[Transaction]:
    """A transaction to test stored versions in."""
    get_ready(access)
    with access.reading() as tx:
        if not vectors.awaiting(tx):
            yield tx
            return
    with access.writing(dry_run=True) as tx:
        yield tx


def run_on_draft(draft: Draft, tests: Sequence[MemoryTest]) -> Report:
    """Test what the draft would commit."""
    view = replace(draft.base, live=FrozenBitMap(draft.live))
    return run_tests(draft.access, draft.tx, [view], tests)


def run_tests(access: Access, tx: Transaction, views: Sequence[View], tests: Sequence[MemoryTest]) -> Report:
    """`tx` comes from `testing`, or is a write transaction: missing vectors are made within it."""
    if not tests:
        raise BadInput("there is no test to run", hint="Give at least one.")
    embedder = embedder_for(access)
    fill_within(tx, embedder, memories_in(tx, views))
    searchers: dict[tuple[int, Filter], Searcher] = {}
    verdicts = []
    for test in tests:
        if (key := (test.within, test.where)) not in searchers:
            options = RecallOptions(k=test.within, where=test.where)
            searchers[key] = Searcher(access, tx, views, options, embedder)
        verdicts.append(judged(test, searchers[key].search(test.query)))
    passed = sum(each.passed for each in verdicts)
    return Report(
        versions=[view.label for view in views], passed=passed, failed=len(verdicts) - passed, tests=verdicts
    )
