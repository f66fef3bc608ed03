"""Entities and the edges between them."""

from collections.abc import Iterator
from contextlib import contextmanager

from pyroaring import BitMap

from memctl.api.group import Group
from memctl.history import edges
from memctl.history.resolve import views_to_read
from memctl.history.views import recallable
from memctl.history.write import change_head
from memctl.model import limits
from memctl.model.diff import Outcome
from memctl.model.entities import entity_key
from memctl.model.errors import WrongUsage
from memctl.model.filters import EVERYTHING, Filter
from memctl.model.neighbourhood import Neighbourhood, Node
from memctl.model.versions import PLAIN_WRITE, Write
from memctl.recall.entity_index import Rebuilt, mend
from memctl.recall.graph import VisibleGraph
from memctl.recall.neighbourhood import named_nodes, neighbourhood, overview
from memctl.storage import facets, tenancy


class Graph(Group):
    def edge(
        self,
        src: str,
        dst: str,
        *,
        kind: str = "relates_to",
        weight: float | None = None,
        evidence: str | None = None,
        write: Write = PLAIN_WRITE,
    ) -> Outcome:
        """Relate two entities. With the same ends and kind it is an update, which keeps what is not given."""
        edge = tenancy.claimed_item(self._access.caller.tenant, edges.checked_edge(src, dst, kind, weight))
        return change_head(
            self._access,
            "edge",
            write,
            lambda draft: edges.put_edge(draft, edge, weight, evidence),
            create=not evidence,
        )

    def remove_edge(
        self, src: str, dst: str, *, kind: str = "relates_to", write: Write = PLAIN_WRITE
    ) -> Outcome:
        """Take an edge out of the head. It stays in its history."""
        edge = tenancy.claimed_item(self._access.caller.tenant, edges.checked_edge(src, dst, kind))
        return change_head(self._access, "edge", write, lambda draft: edges.remove_edge(draft, edge))

    def show(
        self, query: str, *, where: Filter = EVERYTHING, at: str | None = None, limit: int = 10
    ) -> Neighbourhood:
        """The entities that the query names, their neighbours and their memories, as recall sees them."""
        limits.check_text(query, "the query", limits.QUERY_BYTES)
        if not entity_key(query):
            raise WrongUsage("the query is empty", hint="Name an entity, or a part of its name.")
        if limit < 1:
            raise WrongUsage(f"the limit is {limit}", hint="Give 1 or more.")
        with self._visible(where, at) as graph:
            return neighbourhood(graph, query, limit)

    def overview(
        self, *, where: Filter = EVERYTHING, at: str | None = None, limit: int = 10
    ) -> Neighbourhood:
        """`show` for the entities that are mentioned most."""
        with self._visible(where, at) as graph:
            return overview(graph, limit)

    def named_in(self, text: str, *, where: Filter = EVERYTHING, at: str | None = None) -> list[Node]:
        """The known entities that a text names."""
        limits.check_text(text, "the text", limits.QUERY_BYTES)
        with self._visible(where, at) as graph:
            return named_nodes(graph, text)

    @contextmanager
    def _visible(self, where: Filter, at: str | None) -> Iterator[VisibleGraph]:
        with self._access.reading() as tx:
            views = views_to_read(self._access, tx, at, where.session)
            yield VisibleGraph(tx, views, recallable(tx, views, where, self._access.now()))

    def rebuild(self, *, dry_run: bool = False) -> Rebuilt:
        """Extract the entities of every revision again. It makes no version, and edges stay as they are."""
        with self._access.reading() as tx:
            numbers = BitMap(range(1, facets.latest_revision(tx) + 1))
        return mend(self._access, numbers, dry_run=dry_run)
