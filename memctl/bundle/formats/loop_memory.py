"""loop-memory's bundles. Their MEMORY.md and INDEX.md only repeat the other files."""

import re
from collections.abc import Iterator
from typing import Any, BinaryIO

from memctl.bundle.formats.fields import Record, listed
from memctl.bundle.formats.json_document import json_document
from memctl.bundle.formats.json_records import records_of
from memctl.bundle.formats.notes import Note
from memctl.model.items import Page
from memctl.model.json_lines import json_lines

MARK = b'"loop-memory-bundle"'


def read_memories(file: BinaryIO, name: str) -> Iterator[Record]:
    # Its memories were learned in a session; they are not its turns.
    return records_of((place, {"turn": None, **line}) for place, line in json_lines(file, name))


def read_graph(file: BinaryIO, name: str) -> Iterator[Record]:
    """memctl keeps no entities apart from the edges and memories that name them."""
    values = json_document(file, name)
    return records_of(
        (place, _within_scale(each))
        for place, each in values
        if not (isinstance(each, dict) and "name" in each)
    )


def read_page(note: Note) -> Record:
    meta = {key: value for key, value in note.keys.items() if value and key not in ("slug", "title", "tags")}
    page = Page(
        slug=str(note.keys.get("slug") or note.path.stem),
        title=note.title,
        text=re.sub(r"\A# .*", "", note.body.strip()).strip(),
        tags=tuple(listed(note.keys.get("tags", []), "tags")),
        meta=meta,
    )
    return f"{note.name}:1", page


def _within_scale(relation: Any) -> Any:
    """Its weights go up to 1.5, and memctl's to 1."""
    weight = relation.get("weight") if isinstance(relation, dict) else None
    return relation | {"weight": 1} if isinstance(weight, int | float) and weight > 1 else relation
