"""From a record as some tool or person wrote it to a memory's fields. Nothing here is lost: a field
with no home goes to `meta`."""

import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import msgspec

from memctl.model import limits
from memctl.model.errors import BadInput
from memctl.model.fields import FIELD_NAMES, LABELS, LISTS, Given
from memctl.model.items import Edge, MemoryId, Page

Entry = Given | Edge | Page
Record = tuple[str, Entry]
"""What a reader yields: a place such as `notes.md:12`, and what stands there."""

_OTHER_NAMES = {
    "text": ("memory", "content", "fact", "note"),
    "tags": ("tag", "categories", "labels"),
    "user": ("userid",),
    "agent": ("agentid",),
    "session": ("sessionid", "runid"),
    "created_at": ("created", "timestamp", "date"),
    "expires_at": ("expires", "expirationdate"),
    "meta": ("metadata",),
}
# Each name without case and separators, with its field and its rank among that field's names.
_FIELDS = {
    name: (field, rank)
    for field in FIELD_NAMES
    for rank, name in enumerate((field.replace("_", ""), *_OTHER_NAMES.get(field, ())))
}
_TRUTHS = dict.fromkeys(("true", "yes", "y", "1", "x", "on"), True) | dict.fromkeys(
    ("false", "no", "n", "0", "off"), False
)
LIST_SEPARATOR = re.compile(r"[,;|\n，；、]")


def field_named(name: str) -> str | None:
    """The field that a key or a column heading stands for."""
    return _FIELDS.get(_bare(name), (None,))[0]


def memory_fields(record: Given) -> Given:
    """Importance and times are left to `Conventions`, since their reading depends on the whole file."""
    given: Given = {}
    others: Given = {}
    for (name, field), value in zip(_homes(tuple(record)), record.values(), strict=True):
        if value is None:
            # An explicit null says that a memory in a session is not one of its turns.
            if field == "turn":
                given["turn"] = None
        elif field is None or (field == "meta" and name != "meta" and not _is_object(value)):
            others[name] = value
        elif field == "text" or value != "" or field in LABELS:
            given[field] = _COERCIONS[field](value, field) if field in _COERCIONS else value
    if "text" not in given:
        raise BadInput(
            "there is no `text`",
            hint="Give each memory a `text`. For an agent's transcript, use `memctl ingest`.",
        )
    if "id" in given and not _is_id(given["id"]):
        home = others if "external_id" in given else given
        home["id" if home is others else "external_id"] = given.pop("id")
    if others:
        given["meta"] = {**others, **given.get("meta", {})}
    return given


def _bare(name: str) -> str:
    return re.sub(r"[\s_-]", "", name).casefold()


@lru_cache(maxsize=256)
def _homes(names: tuple[str, ...]) -> list[tuple[str, str | None]]:
    """Each name with its field. Of several names for one field, the nearest to memctl's own gets it."""
    best: dict[str, tuple[int, bool, str]] = {}
    for name in names:
        if known := _FIELDS.get(_bare(name)):
            field, rank = known
            best[field] = min(best.get(field, (rank, name != field, name)), (rank, name != field, name))
    fields = {name: field for field, (_, _, name) in best.items()}
    return [(name, fields.get(name)) for name in names]


def _is_id(value: object) -> bool:
    try:
        msgspec.convert(value, MemoryId)
    except msgspec.ValidationError:
        return False
    return True


def _is_object(value: object) -> bool:
    return isinstance(value, dict) or (isinstance(value, str) and value.startswith("{"))


def _label(value: Any, field: str) -> Any:
    return str(value) if type(value) is int else value


def _embedded_json(text: str, field: str) -> Any:
    try:
        return msgspec.json.decode(text)
    except RecursionError:
        raise limits.too_deep() from None
    except msgspec.DecodeError as error:
        raise BadInput(f"`{field}` is not JSON: {error}", hint="Correct that field.") from None


def listed(value: Any, field: str) -> Any:
    """A list, or one written as `a, b`, `#a #b`, `['a', 'b']` or JSON."""
    value = _label(value, field)
    if isinstance(value, str) and value.startswith('["'):
        value = _embedded_json(value, field)
    elif isinstance(value, str):
        parts = LIST_SEPARATOR.split(value[1:-1] if value[:1] + value[-1:] == "[]" else value)
        words = (word for part in parts for word in (part.split() if part.lstrip()[:1] == "#" else [part]))
        return [label for word in words if (label := word.strip().strip("'").removeprefix("#"))]
    return [_label(each, field) for each in value] if isinstance(value, list) else value


def number(value: Any, field: str) -> float:
    """A number, or one written as `0.8`, `0,8`, `80%` or `8/10`."""
    if type(value) in (int, float):
        return value  # type: ignore[no-any-return]
    text = unicodedata.normalize("NFKC", str(value)[:60]).replace(",", ".").replace("%", "/100")
    parts = re.fullmatch(r"\s*([+-]?\d*\.?\d+(?:[eE][+-]?\d\d?)?)\s*(?:/\s*([1-9]\d*))?\s*", text)
    if not parts:
        raise BadInput(f"the {field} {str(value)[:60]!r} is not a number", hint="Write it in digits.")
    return round(float(parts[1]) / int(parts[2]), 12) if parts[2] else float(parts[1])


def _whole_number(value: Any, field: str) -> float:
    found = number(value, field)
    return int(found) if found % 1 == 0 else found


def _truth(value: Any, field: str) -> Any:
    return _TRUTHS.get(str(value).strip().lower(), value)


def _object(value: Any, field: str) -> Given:
    found = _embedded_json(value, field) if isinstance(value, str) else value
    if not isinstance(found, dict):
        raise BadInput("`meta` is not a JSON object", hint='Write it as {"name": "value"}.')
    return found


_COERCIONS: dict[str, Callable[[Any, str], Any]] = {
    **dict.fromkeys(("id", *LABELS), _label),
    **dict.fromkeys(LISTS, listed),
    "turn": _whole_number,
    "scope": lambda value, _: value.strip().lower() if isinstance(value, str) else value,
    "pinned": _truth,
    "captured": _truth,
    "meta": _object,
}
