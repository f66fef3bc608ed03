"""Markdown as a tree of elements and text, which a screen can draw without parsing any markup."""

import re
from collections.abc import Iterable, Iterator

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode
from msgspec import Struct

_LINE_BREAK = re.compile(r"<br ?/?>")


class Element(Struct, frozen=True, omit_defaults=True):
    tag: str
    children: list[Element | str] = []
    href: str | None = None
    start: int | None = None
    """The first number of a numbered list."""


def markdown_tree(text: str) -> list[Element | str]:
    """HTML stays text, an image gives its description, and only web addresses are linked."""
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"]).disable("html_block")
    return list(_parts(SyntaxTreeNode(parser.parse(text)).children))


def _parts(nodes: Iterable[SyntaxTreeNode]) -> Iterator[Element | str]:
    for node in nodes:
        inner = list(_parts(node.children))
        if node.type in ("fence", "code_block"):
            yield Element("pre", [node.content])
        elif node.type == "code_inline":
            yield Element("code", [node.content])
        elif node.type in ("hardbreak", "softbreak"):
            yield Element("br")
        elif node.type in ("text", "html_inline"):
            is_break = node.type == "html_inline" and _LINE_BREAK.fullmatch(node.content)
            yield Element("br") if is_break else node.content
        elif node.type == "link" and re.match(r"https?://", href := str(node.attrs["href"])):
            yield Element("a", inner, href)
        elif node.type in ("inline", "image", "link") or node.hidden:
            yield from inner
        else:
            yield Element(node.tag, inner, start=int(node.attrs["start"]) if "start" in node.attrs else None)
