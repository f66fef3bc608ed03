"""Markdown notes: a memory for each bullet, paragraph or table row, with its headings as tags.

basic-memory's notes are these, with a few marks of their own.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import PurePosixPath

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from memctl.bundle.formats.fields import Record, field_named, memory_fields
from memctl.model.errors import BadInput
from memctl.model.fields import Given
from memctl.model.items import Edge, Page

# Only blocks are parsed: a memory keeps its inline Markdown as it was typed.
_MARKDOWN = MarkdownIt("commonmark", {"maxNesting": 100}).enable("table").disable("inline")
_OBSERVATION = re.compile(r"\[(?P<kind>[^\[\]()]{2,60})\] +(?P<text>\S.*)", re.DOTALL)
_RELATION = re.compile(
    r'(?:"(?P<quoted>[^"]+)" +|(?P<word>\w+) +)?\[\[(?P<target>[^\[\]]+)\]\](?: +\([^()]*\))?'
)
_WIKI_LINK = re.compile(r"(?<!!)\[\[([^\[\]|#\n]{1,200})(?:[|#][^\[\]\n]{0,200})?\]\]")
_CODE = re.compile(r"```.*?(?:```|\Z)|`[^`\n]*`", re.DOTALL)
_TAG = re.compile(r"#[^\W\d][\w/-]*")
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_NOT_TAGS = {"observations", "relations"}


@dataclass(slots=True)
class _Block:
    line: int
    text: str
    is_bullet: bool = False


@dataclass(frozen=True, slots=True)
class Note:
    """A Markdown file. `path` leads to it from the imported folder, and `name` is for errors."""

    name: str
    path: PurePosixPath
    keys: Given
    body: str
    lines_before: int

    @property
    def title(self) -> str:
        return str(self.keys.get("title") or self.path.stem)


def read_note(note: Note) -> Iterator[Record]:
    from_basic_memory = "permalink" in note.keys or note.keys.get("type") == "note"
    shared = _shared_fields(note)
    for headings, block in _blocks_under_headings(note.body):
        place = f"{note.name}:{note.lines_before + block.line + 1}"
        relation = _RELATION.fullmatch(block.text) if block.is_bullet else None
        kind = relation and (relation["quoted"] or relation["word"])
        # Elsewhere "- Ask [[Ada]]" is a sentence, not a relation named Ask.
        typed = kind if kind and (from_basic_memory or "_" in kind) else None
        for target in _WIKI_LINK.findall(_CODE.sub("", block.text)):
            if target.strip() and target == target.lstrip():
                yield place, Edge(src=note.title, dst=target.strip(), kind=typed or "links_to")
        if relation and (typed or not kind):
            continue
        own = _observation(block.text) if block.is_bullet else {"text": block.text}
        topics = [each for each in headings if each.casefold() not in {*_NOT_TAGS, note.path.name.casefold()}]
        yield place, shared | own | {"tags": [*shared.get("tags", ()), *topics, *own.get("tags", ())]}
    if from_basic_memory and note.body.strip():
        slug = str(note.keys.get("permalink") or note.path.with_suffix(""))
        tags = tuple(shared.get("tags", ()))
        yield f"{note.name}:1", Page(slug=slug, title=note.title, text=note.body.strip(), tags=tags)


def _shared_fields(note: Note) -> Given:
    """What the front matter says of every memory in the note."""
    describing = ("kind", "importance", "tags", "user", "agent", "created_at", "expires_at", "pinned")
    keys = {key: value for key, value in note.keys.items() if value}
    own = {key: value for key, value in keys.items() if field_named(key) in describing}
    meta = {key: value for key, value in keys.items() if key not in own}
    source = str(note.path) if note.path.name != "-" else None
    try:
        fields = memory_fields({**own, "text": "", "source": source, "meta": meta or None})
        if not isinstance(fields.get("tags", []), list):
            raise BadInput("`tags` is not a list", hint="Write it as `tags: [one, two]`.")
    except BadInput as error:
        raise error.at(f"{note.name}:1") from None
    return fields


def _observation(text: str) -> Given:
    """`[kind] text #tag (context)`. The context stays in the text."""
    marked = _OBSERVATION.fullmatch(text)
    fields: Given = {"kind": marked["kind"].strip()} if marked else {}
    text = marked["text"] if marked else text
    start, bracket, context = text.rpartition(" (") if text.endswith(")") else (text, "", "")
    words = (start or text).split(" ")
    tags = []
    while len(words) > 1 and _TAG.fullmatch(words[-1]):
        tags.append(words.pop()[1:])
    # In a plain bullet, "ask in #support" needs its last word.
    if marked and start:
        text = " ".join(words) + bracket + context
    return {**fields, "text": text, "tags": tags}


def _blocks_under_headings(body: str) -> Iterator[tuple[list[str], _Block]]:
    headings: dict[str, str] = {}
    section: list[SyntaxTreeNode] = []
    lines = body.split("\n")
    for node in (*SyntaxTreeNode(_MARKDOWN.parse(body)).children, None):
        if node and node.type != "heading":
            section.append(node)
            continue
        for block in _blocks(section, lines):
            yield list(headings.values()), block
        section = []
        if node:
            headings = {level: each for level, each in headings.items() if level < node.tag}
            headings[node.tag] = re.sub(r"[`*]", "", _prose(node)).rstrip(":： ")


def _blocks(nodes: list[SyntaxTreeNode], lines: list[str]) -> list[_Block]:
    blocks: list[_Block] = []
    for node in nodes:
        line = node.map[0] if node.map else 0
        introduced = bool(blocks) and blocks[-1].text.endswith((":", "："))
        if node.type in ("fence", "code_block"):
            code = f"{node.markup or '```'}{node.info}\n{node.content}{node.markup or '```'}"
            if blocks and not blocks[-1].text.endswith(("```", "~~~")):
                blocks[-1].text += f"\n{code}"
            elif node.content.strip():
                blocks.append(_Block(line, code))
        elif node.type == "ordered_list" and introduced and node.map:
            # Steps make sense only together, and with what they are steps of.
            blocks[-1].text += "\n" + "\n".join(lines[slice(*node.map)]).rstrip()
        elif node.type == "list_item":
            blocks += _bullet(node, lines)
        elif node.type == "table":
            blocks += _table_rows(node)
        elif node.type in ("paragraph", "heading", "html_block"):
            text = _prose(node)
            if re.sub(r"<[^<>]*>", "", text).strip():
                blocks.append(_Block(line, text))
        else:
            blocks += _blocks(node.children, lines)
    return blocks


def _bullet(item: SyntaxTreeNode, lines: list[str]) -> list[_Block]:
    blocks = _blocks(item.children, lines)
    if not blocks:
        return []
    lead, *under = blocks
    lead.is_bullet = True
    if under and lead.text.rstrip("*_").endswith((":", "：")):
        # "Testing:" says nothing alone, and the bullets under it say little without it.
        return [_Block(each.line, f"{lead.text} {each.text}", each.is_bullet) for each in under]
    return blocks


def _table_rows(table: SyntaxTreeNode) -> Iterator[_Block]:
    header, *rows = (row for part in table.children for row in part.children)
    names = [_prose(cell) for cell in header.children]
    for row in rows:
        cells = zip(names, map(_prose, row.children), strict=False)
        if text := "; ".join(f"{name}: {cell}" if name else cell for name, cell in cells if cell):
            yield _Block(row.map[0] if row.map else 0, text)


def _prose(node: SyntaxTreeNode) -> str:
    """The text of a block on one line, since where a paragraph wraps means nothing."""
    content = _COMMENT.sub("", node.content) if node.type == "html_block" else node.children[0].content
    return " ".join(filter(None, map(str.strip, content.split("\n"))))
