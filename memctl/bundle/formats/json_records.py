"""What one JSON value stands for: a memory, or the MCP memory server's entity or relation, or an edge
or a page."""

from collections.abc import Iterable, Iterator
from typing import Any, BinaryIO

import msgspec

from memctl.bundle.formats.fields import Entry, Record, field_named, memory_fields
from memctl.bundle.formats.mem0 import replay_history
from memctl.model.encoding import canonical, decode_item
from memctl.model.errors import BadInput
from memctl.model.fields import Given
from memctl.model.items import Edge, Page
from memctl.model.json_lines import json_lines, json_object

COLLECTIONS = ("memories", "results", "items", "data", "hits", "entities", "relations", "edges", "pages")
"""The keys under which an object may hold a list of records."""


def read_json_lines(file: BinaryIO, name: str) -> Iterator[Record]:
    return records_of(json_lines(file, name, _line))


def _line(text: str) -> Given:
    """A bundle's line leaves out a turn that its memory does not have, where others leave it to us."""
    record = json_object(text)
    if "turn" not in record and record.keys() >= {"id", "session", "created_at"} and _is_canonical(text):
        record["turn"] = None
    return record


def _is_canonical(text: str) -> bool:
    try:
        return canonical(decode_item("memory", text.encode())) == text.encode()
    except msgspec.ValidationError:
        return False


def records_of(values: Iterable[tuple[str, Any]]) -> Iterator[Record]:
    for place, value in replay_history(values):
        try:
            for entry in _entries(value):
                yield place, entry
        except msgspec.ValidationError as error:
            cause = str(error).replace("$.", "")
            raise BadInput(f"{place}: {cause}", hint="Correct that field.") from None
        except BadInput as error:
            raise error.at(place) from None


def _entries(value: Any) -> Iterable[Entry]:
    if isinstance(value, str):
        return [{"text": value}]
    if not isinstance(value, dict):
        raise BadInput("not a JSON object", hint='Write each memory as {"text": "..."}.')
    if "slug" in value and value.keys() >= {"title", "text"} and value.keys() <= set(Page.__struct_fields__):
        return [msgspec.convert(value, Page)]
    if "text" in value:
        return [memory_fields(value)]
    if "run_id" in value:
        # What mem0 learned in a run is not a turn of it.
        return [memory_fields({"turn": None, **value})]
    if "observations" in value or "entityType" in value:
        return _entity(value)
    if "relationType" in value:
        return [_edge({"src": value.get("from"), "dst": value.get("to"), "kind": value["relationType"]})]
    if "src" in value and "dst" in value:
        evidence = msgspec.convert(value.get("evidence_ids") or [None], list[str | None])
        return [_edge({"evidence": evidence[0], **value})]
    return [memory_fields(value)]


def _edge(fields: Given) -> Edge:
    return msgspec.convert(
        {name: each for name, each in fields.items() if each is not None}, Edge, strict=False
    )


class _Entity(msgspec.Struct, rename="camel"):
    name: str
    entity_type: str | None = None
    observations: list[str] | None = None


def _entity(value: Given) -> Iterator[Entry]:
    """An observation seldom names its subject, so the name is put before it."""
    entity = msgspec.convert(value, _Entity)
    known = ("type", "name", "entityType", "observations")
    rest = {name: each for name, each in value.items() if name not in known and field_named(name) != "id"}
    for observation in filter(str.strip, entity.observations or ()):
        yield memory_fields({**rest, "text": f"{entity.name}: {observation}", "entity": entity.name})
    if entity.entity_type:
        yield Edge(src=entity.name, dst=entity.entity_type, kind="is_a")
