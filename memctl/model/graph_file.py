"""The content of a bundle's `graph.json`.

Each record has a line of its own, in sorted order, and no line counts or lists what other memories say.
A change to one memory thus touches few lines, and git can merge two people's changes.
"""

from collections.abc import Iterable

from memctl.model.encoding import canonical, json_line
from memctl.model.entities import Entity, entities_in, entity_key
from memctl.model.items import Edge, Memory


def graph_json(memories: Iterable[Memory], edges: Iterable[Edge]) -> bytes:
    """The same bytes for the same items, in whatever order they come."""
    mentions = {memory.id: found for memory in memories if (found := entities_in(memory.text))}
    by_ends = sorted(edges, key=lambda edge: (entity_key(edge.src), entity_key(edge.dst), edge.id))
    entities: dict[str, Entity] = {}
    for found in mentions.values():
        for key, entity in found.items():
            entities[key] = min(entity, entities.get(key, entity))
    for name in sorted({end for edge in by_ends for end in (edge.src, edge.dst)}):
        entities.setdefault(entity_key(name), Entity(name, "name"))
    sections = {
        b"edges": map(canonical, by_ends),
        b"entities": (json_line(entities[key]._asdict()) for key in sorted(entities)),
        b"mentions": (
            json_line({"memory": memory_id, "entities": [each.name for each in mentions[memory_id].values()]})
            for memory_id in sorted(mentions)
        ),
    }
    return b"{\n%s\n}\n" % b",\n".join(_section(name, lines) for name, lines in sections.items())


def _section(name: bytes, lines: Iterable[bytes]) -> bytes:
    return b'"%s": [%s\n]' % (name, b",".join(b"\n  " + line for line in lines))
