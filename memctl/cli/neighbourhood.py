"""A neighbourhood of the graph, drawn as a tree or written as Mermaid."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from memctl.cli.output import Line, Piece
from memctl.cli.render import short_id, shortened
from memctl.model.escaping import escaped
from memctl.model.neighbourhood import Neighbourhood, Node
from memctl.model.phrases import counted

_MEMORY_WIDTH = 100
_MERMAID_SYNTAX = re.compile(r"[^\w .,/?!'+@=-]|(?<![^\W_])_|_(?![^\W_])")


class _Branch(NamedTuple):
    label: list[Piece]
    children: list[_Branch]


def tree_lines(found: Neighbourhood) -> Iterator[Line]:
    for node in found.entities:
        if node.matched:
            yield [(node.name, "bold"), (f"  {node.kind}, {counted(node.mentions, 'memory')}", "dim")]
            yield from _drawn(list(_branches(found, node)), "")
    if found.left_out:
        yield f"… and {found.left_out:,} more; raise --limit to see them", "dim"


def _branches(found: Neighbourhood, node: Node) -> Iterator[_Branch]:
    nodes = {each.name: each for each in found.entities}
    texts = {memory.id: memory.text for memory in found.memories}

    def leaves(ids: list[str]) -> list[_Branch]:
        return [
            _Branch([short_id(each), "  ", shortened(texts[each], _MEMORY_WIDTH)], [])
            for each in dict.fromkeys(ids)
        ]

    yield from leaves(node.memories)
    if node.mentions > len(node.memories):
        yield _Branch([(f"… and {node.mentions - len(node.memories):,} older", "dim")], [])
    for edge in found.edges:
        if node.name in (edge.src, edge.dst):
            relation = f"[{edge.kind} {edge.weight:g}]"
            arrow, other = (
                (f"-{relation}-> ", edge.dst) if edge.src == node.name else (f"<-{relation}- ", edge.src)
            )
            evidence = [edge.evidence] if edge.evidence else []
            yield _Branch([(arrow, "cyan"), (other, "bold")], leaves(evidence + nodes[other].memories))
    for pair in found.together:
        if node.name in (pair.src, pair.dst):
            other = pair.dst if pair.src == node.name else pair.src
            label: list[Piece] = [
                ("with ", "cyan"),
                (other, "bold"),
                (f" in {counted(pair.count, 'memory')}", "dim"),
            ]
            yield _Branch(
                label, leaves([each for each in nodes[other].memories if each not in node.memories])
            )


def _drawn(branches: list[_Branch], indent: str) -> Iterator[Line]:
    for branch in branches:
        last = branch is branches[-1]
        yield [(indent + ("└── " if last else "├── "), "dim"), *branch.label]
        yield from _drawn(branch.children, indent + ("    " if last else "│   "))


def mermaid_lines(found: Neighbourhood) -> Iterator[str]:
    nodes = {node.name: f"e{number}" for number, node in enumerate(found.entities)}
    memories = {memory.id: f"m{number}" for number, memory in enumerate(found.memories)}
    yield "flowchart LR"
    for name, node_id in nodes.items():
        yield f"    {node_id}([{_label(name)}])"
    for memory in found.memories:
        yield f"    {memories[memory.id]}[{_label(shortened(memory.text, _MEMORY_WIDTH))}]"
    for edge in found.edges:
        yield f"    {nodes[edge.src]} -->|{_label(f'{edge.kind} {edge.weight:g}')}| {nodes[edge.dst]}"
    for pair in found.together:
        yield f"    {nodes[pair.src]} ---|{_label(f'together {pair.count}')}| {nodes[pair.dst]}"
    attached = [(node.name, each) for node in found.entities for each in node.memories]
    attached += [(edge.src, edge.evidence) for edge in found.edges if edge.evidence]
    for name, memory_id in dict.fromkeys(attached):
        yield f"    {nodes[name]} -.- {memories[memory_id]}"


def _label(text: str) -> str:
    """Whatever Mermaid, Markdown or HTML could read as syntax becomes an entity code."""
    return '"' + _MERMAID_SYNTAX.sub(lambda found: f"#{ord(found[0])};", escaped(text)) + '"'
