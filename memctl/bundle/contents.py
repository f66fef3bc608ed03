"""What a bundle says now, with the edits made to it by hand."""

import codecs
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime

import msgspec
from msgspec import Struct

from memctl.bundle import layout
from memctl.bundle.briefs import item_of
from memctl.bundle.bullets import Bullet, BulletEdits, bullet_edits
from memctl.bundle.formats.conventions import line_fields
from memctl.bundle.graph_file import Graph
from memctl.bundle.layout import Files, Meta
from memctl.bundle.page_file import read_page
from memctl.bundle.summary import checksum
from memctl.model import limits
from memctl.model.encoding import canonical, fingerprint, json_line
from memctl.model.errors import BadInput, NotFound
from memctl.model.fields import Given, new_memory
from memctl.model.items import Item, MemoryId
from memctl.model.json_lines import json_object
from memctl.model.markdown import as_markdown


class Duplicate(BadInput):
    """One id in two places."""


class _Identified(Struct, gc=False):
    id: MemoryId


_ID_OF = msgspec.json.Decoder(_Identified)
Problem = Callable[[str, BadInput], None]
"""Is given the place, as `file:line`, and what is wrong there."""


def _refuse(place: str, error: BadInput) -> None:
    raise error.at(place) from None


@dataclass
class Contents:
    """Lines are kept as they stand, so that only those which differ from something are ever decoded."""

    files: Files
    meta: Meta = field(default_factory=Meta)
    bodies: dict[str, bytes] = field(default_factory=dict)
    places: dict[str, int | str] = field(default_factory=dict)
    """The line in memories.jsonl, or else the place in another file."""
    unnamed: set[str] = field(default_factory=set)
    """The ids made up for lines and bullets that have none."""
    edits: BulletEdits = field(default_factory=BulletEdits)

    def place(self, item_id: str) -> str:
        where = self.places[item_id]
        return where if isinstance(where, str) else f"{self.files.shown(layout.MEMORIES)}:{where}"

    def item(self, item_id: str, now: datetime) -> Item:
        """`now` stands in for a time that is not given."""
        try:
            return parsed_item(item_id, self.bodies[item_id], now)
        except BadInput as error:
            raise error.at(self.place(item_id)) from None


def parsed_item(item_id: str, line: bytes, now: datetime) -> Item:
    if ":" in item_id:
        return item_of(item_id, line)
    record = _record(line)
    try:
        # As exported, nothing is to be interpreted: a tag may hold a comma, and a text may end in a space.
        return new_memory(record, now)
    except BadInput:
        return new_memory(line_fields(record, now), now)


def read_contents(files: Files, problem: Problem = _refuse, *, partial: bool = False) -> Contents:
    """A line with a problem is left out, unless `problem` raises. A `partial` bundle may lack files."""
    if not layout.is_bundle(files):
        heads = layout.bundles_within(files)
        raise NotFound(
            f"there is no bundle in {files.shown()}",
            hint=f"Name one head's folder, such as {files.shown(heads[0])}."
            if heads
            else "Check the path, or make one with `memctl export`.",
        )
    contents = Contents(files, layout.read_meta(files))
    add_lines(contents, _file(files, layout.MEMORIES, b"" if partial else None), problem)
    contents.edits = bullet_edits(files, contents.meta)
    _apply_bullets(contents, problem)
    if _file(files, layout.GRAPH, b"" if partial else None):
        add_edges(contents, layout.read_text(files, layout.GRAPH) or "", problem)
    for name in files.markdown_in(layout.PAGES):
        shown = files.shown(name)
        try:
            page = read_page(name, layout.decoded(files.read(name) or b"", shown), shown)
        except BadInput as error:
            problem(*placed(error, shown))
        else:
            _add(contents, page.id, canonical(page), f"{shown}:1", problem)
    return contents


def placed(error: BadInput, otherwise: str) -> tuple[str, BadInput]:
    """Splits an error into the `file:line` that it starts with, and the rest."""
    found = re.match(r"(.*?:[0-9]+): (.*)", error.message, re.DOTALL)
    return (found[1], BadInput(found[2], hint=error.hint)) if found else (f"{otherwise}:1", error)


def _file(files: Files, name: str, default: bytes | None) -> bytes:
    data = files.read(name)
    if data is not None:
        return data
    if default is None:
        raise BadInput(
            f"{files.shown(name)}:1: the file is missing",
            hint="Restore it from git, or write it again with `memctl export`.",
        )
    return default


def add_lines(contents: Contents, data: bytes, problem: Problem = _refuse) -> None:
    bodies, places = contents.bodies, contents.places
    unnamed = []
    for number, line in enumerate(data.removeprefix(codecs.BOM_UTF8).splitlines(), 1):
        line = line.strip()
        try:
            if len(line) > limits.MEMORIES_LINE_BYTES:
                raise limits.too_long("the line", limits.MEMORIES_LINE_BYTES)
            try:
                memory_id = _ID_OF.decode(line).id
            except msgspec.DecodeError, RecursionError, UnicodeDecodeError:
                if line:
                    unnamed.append((number, _without_id(_record(line))))
                continue
        except BadInput as error:
            problem(f"{contents.files.shown(layout.MEMORIES)}:{number}", error)
            continue
        if memory_id in bodies:
            _add(contents, memory_id, line, f"{contents.files.shown(layout.MEMORIES)}:{number}", problem)
        else:
            bodies[memory_id], places[memory_id] = line, number
    for number, record in unnamed:
        _add_unnamed(contents, record, number)


def add_edges(contents: Contents, text: str, problem: Problem = _refuse) -> None:
    shown = contents.files.shown(layout.GRAPH)
    try:
        edges = msgspec.json.decode(text, type=Graph).edges
    except (msgspec.DecodeError, RecursionError) as error:
        problem(
            f"{shown}:1", BadInput(f"not a valid graph: {error}", hint="Correct it, or restore it from git.")
        )
        return
    for number, edge in enumerate(edges, 2):
        _add(contents, edge.id, canonical(edge), f"{shown}:{number}", problem)


def _record(line: bytes) -> Given:
    try:
        return json_object(line.decode())
    except UnicodeDecodeError:
        raise BadInput("not UTF-8 text", hint="Save the file as UTF-8.") from None


def _without_id(record: Given) -> Given:
    if record.get("id") not in (None, ""):
        raise BadInput(
            "an id is text of up to 64 letters, digits, `_`, `.` and `-`", hint="Correct it, or leave it out."
        )
    return {name: value for name, value in record.items() if name != "id"}


def _add(contents: Contents, item_id: str, body: bytes, place: str, problem: Problem) -> None:
    if item_id in contents.bodies:
        message = f"{item_id} is also at {contents.place(item_id)}"
        problem(place, Duplicate(message, hint="Remove one, or take the `id` out of a line that is new."))
    else:
        contents.bodies[item_id], contents.places[item_id] = body, place


def _add_unnamed(contents: Contents, record: Given, place: int | str) -> None:
    # Not random, so that everyone who imports it gets the same memory.
    memory_id = fingerprint(record)[:16]
    while memory_id in contents.bodies and memory_id not in contents.unnamed:
        memory_id = fingerprint(memory_id)[:16]
    contents.bodies[memory_id], contents.places[memory_id] = json_line({"id": memory_id, **record}), place
    contents.unnamed.add(memory_id)


def _apply_bullets(contents: Contents, problem: Problem) -> None:
    edits, selection = contents.edits, contents.meta.selection
    missing = {each: _record(contents.bodies[each]) for each in edits.missing if each in contents.bodies}
    for bullet in edits.changed:
        try:
            _change(contents, bullet)
        except BadInput as error:
            problem(bullet.place, error)
    for bullet in edits.added:
        # An editor may have dropped the comment that holds the id.
        if same := [each for each, record in missing.items() if record.get("text") == bullet.text]:
            del missing[same[0]]
            continue
        # It gets what the selection asks for, or the next export would leave it out.
        tags = sorted({*selection.tags, bullet.tag} - {""})
        given = {"tags": tags, "user": selection.user, "agent": selection.agent}
        given_importance = {"importance": selection.min_importance} if selection.min_importance > 0.5 else {}
        record = {"text": bullet.text, **{name: v for name, v in given.items() if v}, **given_importance}
        _add_unnamed(contents, record, bullet.place)
    for memory_id in missing.keys() - _superseded(contents) if missing else ():
        del contents.bodies[memory_id]


def _superseded(contents: Contents) -> set[str]:
    """They have no bullet, though nobody deleted it."""
    lists = (_record(body).get("supersedes") for body in contents.bodies.values() if b'"supersedes"' in body)
    return {str(each) for ids in lists if isinstance(ids, list) for each in ids}


def _change(contents: Contents, bullet: Bullet) -> None:
    hint = "Make the two agree, or take one of the changes back."
    if bullet.id not in contents.bodies:
        if bullet.edited:
            raise BadInput(f"this bullet was edited, and its line in {layout.MEMORIES} deleted", hint=hint)
        return
    record = _record(contents.bodies[bullet.id])
    if bullet.edited and record.get("text") != bullet.text:
        if checksum(as_markdown(str(record.get("text")))) != bullet.checksum:
            raise BadInput(f"this bullet was edited, and so was {contents.place(bullet.id)}", hint=hint)
        record["text"] = bullet.text
    old_tag = contents.meta.bullets.get(bullet.id, contents.meta.by_tag.get(bullet.id, bullet.tag))
    tags = record.get("tags") or []
    if old_tag != bullet.tag and isinstance(tags, list):
        record["tags"] = [tag for tag in (*tags, bullet.tag) if tag not in (old_tag, "")]
    contents.bodies[bullet.id], contents.places[bullet.id] = json_line(record), bullet.place


def bodies_in(files: Files) -> dict[str, bytes]:
    """What can be read of a bundle's earlier state, which nobody can correct any more."""
    try:
        return read_contents(files, lambda place, error: None, partial=True).bodies
    except NotFound, BadInput:
        return {}
