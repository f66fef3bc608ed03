"""The entities that a query names, what lies one hop from them, and the memories about each."""

from collections import Counter
from itertools import islice

from msgspec.structs import replace

from memctl.history.listing import newest_first
from memctl.model.entities import Entity, entities_in, entity_key
from memctl.model.items import Edge, Memory
from memctl.model.neighbourhood import Neighbourhood, Node, Together
from memctl.recall.graph import VisibleGraph, other_end
from memctl.storage import entities, revisions

NEIGHBOURS_MEMORIES = 3


def neighbourhood(graph: VisibleGraph, query: str, limit: int) -> Neighbourhood:
    """`limit` bounds the matches, and each one's edges, companions and memories."""
    return _around(graph, _matches(graph, query), limit)


def overview(graph: VisibleGraph, limit: int) -> Neighbourhood:
    """The neighbourhood of the entities that most memories and edges name."""
    counts = entities.value_counts(graph.tx, "entity", graph.visible | graph.held_edges)
    seen = (key for key, _ in _by_count(counts) if graph.mentioning(key) or graph.edges_at(key))
    return _around(graph, list(islice(seen, limit)), limit)


def named_nodes(graph: VisibleGraph, query: str) -> list[Node]:
    """Without their memories, which take most of the time."""
    spelled = {key: _spelled(graph, key) or Entity(key, "name") for key in graph.named_in(query)}
    return [
        Node(name=name, kind=kind, matched=True, mentions=len(graph.mentioning(key)), memories=[])
        for key, (name, kind) in spelled.items()
    ]


def _around(graph: VisibleGraph, matches: list[str], limit: int) -> Neighbourhood:
    left_out = len(matches[limit:])
    matches = matches[:limit]
    edges: dict[str, Edge] = {}
    together: dict[tuple[str, str], int] = {}
    keys = dict.fromkeys(matches)
    for key in matches:
        own = sorted(graph.edges_at(key), key=lambda edge: (-edge.weight, edge.src, edge.dst, edge.kind))
        ends = [entity_key(other_end(edge, key)) for edge in own]
        companions = _by_count(_companions(graph, key, {key, *ends}))
        left_out += len(own[limit:]) + len(companions[limit:])
        edges.update((edge.id, edge) for edge in own[:limit])
        together.update(((key, other), n) for other, n in companions[:limit] if (other, key) not in together)
        keys.update(dict.fromkeys([*ends[:limit], *(other for other, _ in companions[:limit])]))

    declared = {
        entity_key(end): Entity(end, "name") for edge in edges.values() for end in (edge.src, edge.dst)
    }
    memories = {each.id: each for each in newest_first(graph.tx, graph.evidence(list(edges.values())), None)}
    nodes = {}
    for key in keys:
        about = graph.about(key) if key in declared or key in matches else graph.mentioning(key)
        newest = newest_first(graph.tx, about, limit if key in matches else min(limit, NEIGHBOURS_MEMORIES))
        memories.update((memory.id, memory) for memory in newest)
        name, kind = _spelled(graph, key) or declared[key]
        ids = [memory.id for memory in newest]
        nodes[key] = Node(name=name, kind=kind, matched=key in matches, mentions=len(about), memories=ids)
    return Neighbourhood(
        entities=list(nodes.values()),
        edges=[
            replace(edge, src=nodes[entity_key(edge.src)].name, dst=nodes[entity_key(edge.dst)].name)
            for edge in edges.values()
        ],
        together=[Together(src=nodes[a].name, dst=nodes[b].name, count=n) for (a, b), n in together.items()],
        memories=list(memories.values()),
        left_out=left_out,
    )


def _matches(graph: VisibleGraph, query: str) -> list[str]:
    """The entity that the query is, else those that it names, else those that hold it."""
    whole = entity_key(query)
    if graph.mentioning(whole) or graph.edges_at(whole):
        return [whole]
    if named := graph.named_in(query):
        return named
    holding = entities.containing(graph.tx, whole, graph.visible | graph.held_edges)
    return [key for key, _ in _by_count(holding) if graph.mentioning(key) or graph.edges_at(key)]


def _companions(graph: VisibleGraph, key: str, without: set[str]) -> Counter[str]:
    counts = entities.value_counts(graph.tx, "entity", graph.about(key))
    return Counter({other: count for other, count in counts.items() if other not in without})


def _by_count(counts: Counter[str]) -> list[tuple[str, int]]:
    return sorted(counts.items(), key=lambda each: (-each[1], each[0]))


def _spelled(graph: VisibleGraph, key: str) -> Entity | None:
    """As the last memory written about it spells it."""
    mentioning = graph.mentioning(key)
    if not mentioning:
        return None
    memory: Memory = revisions.memories(graph.tx, [mentioning.max()])[mentioning.max()]
    # An index made by an older release may hold a key that is no longer found in the text.
    return entities_in(memory.text).get(key, Entity(key, "name"))
