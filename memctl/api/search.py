"""Recall."""

from collections.abc import Iterable, Iterator
from typing import get_args

from memctl.api.group import Group
from memctl.history.mount_states import mark_verified
from memctl.history.resolve import views_to_read
from memctl.model.errors import WrongUsage
from memctl.model.filters import EVERYTHING, Filter
from memctl.model.hits import Hit, Mode, RecallOptions
from memctl.recall.counting import count_recall
from memctl.recall.indexing import ready_embedder
from memctl.recall.search import Searcher


class Search(Group):
    def recall(
        self,
        query: str,
        *,
        k: int | None = None,
        where: Filter = EVERYTHING,
        at: str | None = None,
        min_score: float | None = None,
        mode: Mode = "hybrid",
        explain: bool = False,
    ) -> list[Hit]:
        """The memories that answer a query, best first. Any text is a valid query."""
        options = RecallOptions(k=k, where=where, at=at, min_score=min_score, mode=mode, explain=explain)
        [hits] = self.recall_each([query], options)
        count_recall(self._access, [hit.id for hit in hits])
        return hits

    def recall_each(self, queries: Iterable[str], options: RecallOptions) -> Iterator[list[Hit]]:
        """The hits for each query in turn, all from one state of the store. Counts no usage."""
        _check(options)
        embedder = ready_embedder(self._access, options.mode)
        with self._access.reading() as tx:
            views = views_to_read(self._access, tx, options.at, options.where.session)
            searcher = Searcher(self._access, tx, views, options, embedder)
            for count, hits in enumerate(map(searcher.search, queries)):
                if not count and options.at is None:
                    mark_verified(self._access, tx, options.where.session)
                yield hits


def _check(options: RecallOptions) -> None:
    if options.k is not None and options.k < 1:
        raise WrongUsage(f"k is {options.k}", hint="Ask for at least one hit.")
    if options.min_score is not None and not 0 <= options.min_score <= 1:
        raise WrongUsage(f"the lowest score is {options.min_score}", hint="Give one from 0 to 1.")
    if options.mode not in get_args(Mode):
        raise WrongUsage(f"there is no mode {options.mode!r}", hint="Use hybrid, keyword or vector.")
