"""Recall."""

from collections.abc import Iterable, Iterator

from memctl.api.group import Group
from memctl.history.resolve import views_to_read
from memctl.model.filters import EVERYTHING, Filter
from memctl.model.hits import Hit, Mode, RecallOptions
from memctl.recall.search import Searcher, ready_embedder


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
    ) -> list[Hit]:
        """The memories that answer a query, best first. Any text is a valid query."""
        [hits] = self.recall_each(
            [query], RecallOptions(k=k, where=where, at=at, min_score=min_score, mode=mode)
        )
        return hits

    def recall_each(self, queries: Iterable[str], options: RecallOptions) -> Iterator[list[Hit]]:
        """The hits for each query in turn, all from one state of the store. Counts no usage."""
        embedder = ready_embedder(self._access, options.mode)
        with self._access.reading() as tx:
            views = views_to_read(self._access, tx, options.at, options.where.session)
            searcher = Searcher(self._access, tx, views, options, embedder)
            yield from map(searcher.search, queries)
