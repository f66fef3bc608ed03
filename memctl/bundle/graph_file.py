"""`graph.json`. No line counts or lists what others say, so that git can merge two people's changes."""

from collections.abc import Iterable

import msgspec
from msgspec import Struct

from memctl.bundle.layout import listing
from memctl.model.encoding import canonical
from memctl.model.facets import spelled
from memctl.model.items import Edge

_ENCODER = msgspec.json.Encoder()


class Named(Struct, frozen=True, gc=False):
    name: str
    kind: str = "name"


class Graph(Struct):
    edges: list[Edge]
    entities: list[Named] = []


def entities_in_texts(texts: Iterable[str]) -> set[str]:
    """As the store keeps them: see `spelled`."""
    from memctl.model.entities import entities_in

    return {spelled(entity.name, entity.kind) for text in texts for entity in entities_in(text).values()}


def graph_file(edges: list[Edge], spellings: Iterable[str]) -> bytes:
    ends = {end for edge in edges for end in (edge.src, edge.dst)}
    entities: dict[str, Named] = {}
    for spelling in (*sorted(spellings), *(spelled(end, "name") for end in sorted(ends))):
        name, _, kind = spelling.rpartition("\t")
        entities.setdefault(name.casefold(), Named(name, kind))
    edge_lines = listing(b"edges", map(canonical, sorted(edges, key=lambda edge: edge.id)))
    entity_lines = listing(
        b"entities", _ENCODER.encode_lines([entities[key] for key in sorted(entities)]).splitlines()
    )
    return b"{%s,\n%s}\n" % (edge_lines, entity_lines)
