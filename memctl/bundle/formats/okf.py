"""The Open Knowledge Format, v0.2: a tree of Markdown files, each a concept with a `type`.

What OKF has no key for is written as JSON under the key `memctl`, from which it is read back.
"""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from urllib.parse import quote, unquote

import msgspec

from memctl import __version__
from memctl.bundle.formats.fields import Record, listed, memory_fields
from memctl.bundle.formats.front_matter import with_front_matter
from memctl.bundle.formats.json_records import records_of
from memctl.bundle.formats.notes import Note
from memctl.model import limits
from memctl.model.encoding import canonical, fingerprint, json_line
from memctl.model.errors import BadInput
from memctl.model.escaping import shortened
from memctl.model.fields import Given
from memctl.model.items import Edge, Memory, Page

RESERVED = ("index.md", "log.md")
# The types of basic-memory's notes and of Claude Code's topic files, which are notes.
_NOTE_TYPES = ("note", "user", "feedback", "project", "reference")
_LINK = re.compile(r"\]\(([^()\s:#]{1,500})\.md(?:#[^()\s]{0,200})?\)")
_SAFE_NAME = re.compile(r"(?!(?:index|log|con|prn|aux|nul|com\d|lpt\d)\Z)[a-z0-9_][a-z0-9_-]{0,63}")
_TITLE_LENGTH = 80


def is_concept(note: Note, *, declared: bool) -> bool:
    """`declared` says that the folder's index names an OKF version."""
    kind = note.keys.get("type")
    return bool(kind) and (
        declared or "memctl" in note.keys or not ("permalink" in note.keys or kind in _NOTE_TYPES)
    )


def read_concept(note: Note) -> Iterator[Record]:
    place = f"{note.name}:1"
    try:
        if "memctl" in note.keys:
            values = _own_values(note)
        else:
            yield from ((place, entry) for entry in _foreign(note))
            return
    except BadInput as error:
        raise error.at(place) from None
    yield from records_of((place, value) for value in values)


def _own_values(note: Note) -> list[Given]:
    try:
        fields = msgspec.json.decode(str(note.keys["memctl"]), type=Given | list[Given])
    except msgspec.DecodeError, RecursionError:
        raise BadInput("the key `memctl` is not as it was exported", hint="Restore or remove it.") from None
    if isinstance(fields, list):
        return fields
    body = note.body.strip()
    # An edit to the body wins over the exact text that was kept beside it.
    if _body(str(fields.get("text", "")), is_page="slug" in fields) != body:
        fields["text"] = body
    fields["tags"] = note.keys.get("tags", [])
    return [fields | ({"title": note.title} if "slug" in fields else {"turn": fields.get("turn")})]


def _foreign(note: Note) -> Iterator[Given | Edge | Page]:
    """A concept is one memory, and a page that keeps its document. Its links are edges."""
    keys = {key: value for key, value in note.keys.items() if value}
    concept, body = str(note.path.with_suffix("")), note.body.strip()
    kind, tags = str(keys.pop("type")), listed(keys.pop("tags", []), "tags")
    lead = ": ".join(str(keys[key]) for key in ("title", "description") if key in keys)
    text = f"{lead}\n\n{body}".strip() or note.title
    if len(text.encode()) > limits.TEXT_BYTES:
        text = lead or note.title
    generated = keys.get("generated")
    fields = memory_fields(
        {
            "text": text,
            "kind": kind,
            "tags": tags,
            "external_id": concept,
            "created_at": generated.get("at") if isinstance(generated, dict) else keys.get("timestamp"),
            "meta": keys,
        }
    )
    if keys.get("status") in ("draft", "deprecated") and isinstance(tags, list):
        fields["tags"] = [*tags, keys["status"]]
    yield fields
    if body:
        yield Page(slug=concept, title=note.title, text=body, tags=tuple(fields["tags"]))
    for link in _LINK.findall(body):
        target = posixpath.normpath(posixpath.join("/", posixpath.dirname(concept), unquote(link))).lstrip(
            "/"
        )
        if target != concept and f"{posixpath.basename(target)}.md" not in RESERVED:
            yield Edge(src=concept, dst=target, kind="links_to")


def write_okf(
    memories: Sequence[Memory], edges: Sequence[Edge], pages: Sequence[Page]
) -> Iterator[tuple[str, bytes]]:
    """Each file's path and content."""
    by_entity: dict[str, list[Edge]] = defaultdict(list)
    for edge in edges:
        by_entity[edge.src].append(edge)
    folders = {
        "memories": ((memory.id, *_memory_concept(memory)) for memory in memories),
        "pages": ((page.slug, *_page_concept(page)) for page in pages),
        "entities": ((name, *_entity_concept(name, each)) for name, each in by_entity.items()),
    }
    filled = []
    for folder, concepts in folders.items():
        bullets = []
        for name, keys, body in concepts:
            file_name = _file_name(name)
            bullets.append(f"* [{_inline(keys['title'])}]({quote(file_name)}) - {_inline(keys['type'])}\n")
            yield f"{folder}/{file_name}", with_front_matter(keys, body)
        if bullets:
            filled.append(f"* [{folder}]({folder}/index.md) - {len(bullets):,} in all")
            yield f"{folder}/index.md", f"# {folder.title()}\n\n{''.join(bullets)}".encode()
    yield "index.md", with_front_matter({"okf_version": "0.2"}, "\n".join(["# Contents", "", *filled]))


def _memory_concept(memory: Memory) -> tuple[Given, str]:
    keys = {
        "type": memory.kind.strip() or "memory",
        "title": shortened(" ".join(memory.text.split()), _TITLE_LENGTH),
        "generated": {"by": f"memctl/{__version__}", "at": memory.created_at.isoformat()},
    }
    return _concept(
        memory, keys | ({"stale_after": memory.expires_at.isoformat()} if memory.expires_at else {})
    )


def _page_concept(page: Page) -> tuple[Given, str]:
    return _concept(page, {"type": "Page", "title": page.title})


def _concept(item: Memory | Page, keys: Given) -> tuple[Given, str]:
    body = _body(item.text, is_page=isinstance(item, Page))
    shown = ("title", "tags", "text") if body == item.text else ("title", "tags")
    rest = {name: each for name, each in msgspec.json.decode(canonical(item)).items() if name not in shown}
    tags = {"tags": list(item.tags)} if item.tags else {}
    return keys | tags | {"memctl": json_line(rest).decode()}, body


def _entity_concept(name: str, edges: list[Edge]) -> tuple[Given, str]:
    keys = {"type": "Entity", "title": name, "memctl": json_line(edges).decode()}
    return keys, "\n".join(f"* {_inline(edge.kind)}: {_inline(edge.dst)}" for edge in edges)


def _body(text: str, *, is_page: bool) -> str:
    """A page is Markdown. A memory is not, so it may load no image and hold no HTML."""
    plain = re.sub(r"\r\n?", "\n", text).strip()
    return plain if is_page else re.sub(r"[\\<\[]|^>(?=>{6})", r"\\\g<0>", plain, flags=re.MULTILINE)


def _inline(text: str) -> str:
    return re.sub(r"[\\<\[\]`*]", r"\\\g<0>", " ".join(text.split()))


def _file_name(name: str) -> str:
    """One part of a path, which no other name shares on any file system."""
    if _SAFE_NAME.fullmatch(name):
        return f"{name}.md"
    readable = re.sub(r"\W+", "-", name.casefold())[:40].strip("-")
    return f"{readable}-{fingerprint(name)[:12]}.md".lstrip("-")
