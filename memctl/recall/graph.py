"""The entities and edges that one reader sees."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from pyroaring import AbstractBitMap, BitMap

from memctl.history.views import View
from memctl.model.entities import entities_in, entity_key, possible_keys
from memctl.model.items import Edge, Memory
from memctl.model.terms import query_terms
from memctl.storage import entities, facets, keywords, revisions
from memctl.storage.transaction import Transaction


class VisibleGraph:
    """An edge is seen only where its evidence is, so it cannot give away what a hidden memory says."""

    def __init__(self, tx: Transaction, views: Sequence[View], visible: AbstractBitMap) -> None:
        self.tx = tx
        self.visible = BitMap(visible)
        all_edges = facets.having(tx, "type", "edge")
        self.held_edges = BitMap().union(BitMap(), *(all_edges & view.live for view in views))

    def named_in(self, query: str) -> list[str]:
        """The keys of the entities that a query names."""
        return [
            key
            for key in sorted(entities.known(self.tx, possible_keys(query)))
            if self.mentioning(key) or self.edges_at(key)
        ]

    def mentioning(self, key: str) -> BitMap:
        """The memories in which the entity was found."""
        return self.visible & facets.having(self.tx, "entity", key)

    def about(self, key: str) -> BitMap:
        """Also those that hold its words. An edge may name what spelling does not mark: `billing`, `张三`."""
        postings = [keywords.postings(self.tx, term) for term in query_terms(key)]
        return self.mentioning(key) | (self.visible.intersection(*postings) if postings else BitMap())

    def edges_at(self, key: str) -> list[Edge]:
        return list(self._seen(self.held_edges & facets.having(self.tx, "entity", key)).values())

    def evidence(self, edges: Sequence[Edge]) -> BitMap:
        return self.visible & revisions.of_items(self.tx, {edge.evidence for edge in edges if edge.evidence})

    def linked(self, query: str) -> BitMap:
        """The memories one edge away from the entities that a query names, and those edges' evidence."""
        found = BitMap()
        for key in self.named_in(query) if self.held_edges else ():
            edges = self.edges_at(key)
            found |= self.evidence(edges)
            for edge in edges:
                found |= self.about(entity_key(other_end(edge, key)))
        return found

    def degrees(self, memories: Mapping[int, Memory]) -> dict[int, int]:
        """How many edges touch each memory's entities, or have it as their evidence."""
        if not self.held_edges:
            return dict.fromkeys(memories, 0)
        keys = {n: entities_in(memory.text) for n, memory in memories.items()}
        nearby = entities.citing(self.tx, [memory.id for memory in memories.values()])
        for key in set().union(*keys.values()):
            nearby |= facets.having(self.tx, "entity", key)
        by_end: defaultdict[str, set[int]] = defaultdict(set)
        by_evidence: defaultdict[str | None, set[int]] = defaultdict(set)
        for n, edge in self._seen(nearby & self.held_edges).items():
            for touching in (
                by_end[entity_key(edge.src)],
                by_end[entity_key(edge.dst)],
                by_evidence[edge.evidence],
            ):
                touching.add(n)
        return {
            n: len(by_evidence[memory.id].union(*(by_end[key] for key in keys[n])))
            for n, memory in memories.items()
        }

    def _seen(self, numbers: BitMap) -> dict[int, Edge]:
        if not numbers:
            return {}
        edges = {n: edge for n, edge in revisions.stream(self.tx, numbers) if isinstance(edge, Edge)}
        supported = {None, *revisions.ids(self.tx, self.evidence(list(edges.values()))).values()}
        return {n: edge for n, edge in edges.items() if edge.evidence in supported}


def other_end(edge: Edge, key: str) -> str:
    return edge.dst if entity_key(edge.src) == key else edge.src
