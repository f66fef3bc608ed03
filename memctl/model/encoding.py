"""Canonical JSON: the bytes that are hashed, stored and exported."""

from functools import cache
from hashlib import sha256

import msgspec

from memctl.model.items import ITEM_TYPES, Item

_ENCODER = msgspec.json.Encoder()
_DECODERS = {name: msgspec.json.Decoder(item_type) for name, item_type in ITEM_TYPES.items()}


def canonical(value: msgspec.Struct) -> bytes:
    """Fields in declared order, without those at their default; the keys of `meta` sorted."""
    fields = {
        name: field
        for (name, default), field in zip(_defaults(type(value)), msgspec.structs.astuple(value), strict=True)
        if field != default
    }
    if "meta" in fields:
        fields["meta"] = msgspec.to_builtins(fields["meta"], order="sorted")
    return json_line(fields)


def json_line(value: object) -> bytes:
    """JSON that is one line even to readers that also break at Unicode's line separators."""
    line = _ENCODER.encode(value)
    if not line.isascii():
        for separator in "\x85\u2028\u2029":
            line = line.replace(separator.encode(), b"\\u%04x" % ord(separator))
    return line


def decode_item(item_type: str, body: bytes) -> Item:
    item: Item = _DECODERS[item_type].decode(body)
    return item


def digest(body: bytes) -> bytes:
    return sha256(body).digest()


def fingerprint(*parts: object) -> str:
    """A short stand-in for some values, to look them up by."""
    return sha256(_ENCODER.encode(parts)).hexdigest()[:24]


@cache
def _defaults(struct: type[msgspec.Struct]) -> list[tuple[str, object]]:
    return [
        (field.name, field.default if field.default_factory is msgspec.NODEFAULT else field.default_factory())
        for field in msgspec.structs.fields(struct)
    ]
