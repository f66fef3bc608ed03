"""Edges and neighbourhoods."""

from msgspec import Struct

from memctl.api.remote.client import Client
from memctl.model.neighbourhood import Node
from memctl.server.loop_memory.memories import MOST, Limit


class EdgeRow(Struct):
    src: str
    dst: str
    kind: str
    weight: float
    evidence_id: str | None


class Subgraph(Struct):
    nodes: list[Node]
    edges: list[EdgeRow]
    memory_ids: list[str]
    node_count: int
    edge_count: int


class Mentions(Struct):
    entity_mentions: int


def add_edge(
    client: Client,
    src: str,
    dst: str,
    kind: str = "relates_to",
    weight: float = 0.5,
    evidence_id: str | None = None,
) -> EdgeRow:
    """Relate two entities. The weight is kept between 0 and 1."""
    weight = min(max(weight, 0), 1)
    client.graph.edge(src, dst, kind=kind, weight=weight, evidence=evidence_id)
    return EdgeRow(src, dst, kind, weight, evidence_id)


def subgraph(client: Client, q: str, max_nodes: Limit = 32, max_edges: Limit = 64) -> Subgraph:
    """The entities that `q` names, their neighbours, and the memories about them."""
    found = client.graph.show(q, limit=min(max_nodes, MOST))
    nodes = found.entities[:max_nodes]
    edges = [
        *(EdgeRow(each.src, each.dst, each.kind, each.weight, each.evidence) for each in found.edges),
        *(EdgeRow(each.src, each.dst, "co_occurs_with", each.count, None) for each in found.together),
    ]
    names = {node.name for node in nodes}
    edges = [edge for edge in edges if {edge.src, edge.dst} <= names][:max_edges]
    return Subgraph(nodes, edges, [memory.id for memory in found.memories], len(nodes), len(edges))


def rebuild_graph(client: Client) -> Mentions:
    """Extract the entities of every memory again."""
    return Mentions(client.graph.rebuild().mentions)
