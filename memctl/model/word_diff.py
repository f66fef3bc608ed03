"""What changed within an item: its text word by word, and its other fields."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import groupby
from typing import Literal

import msgspec

from memctl.model.encoding import json_line
from memctl.model.escaping import shortened
from memctl.model.items import Item

Run = tuple[Literal["same", "removed", "added"], str]

_LINES = re.compile(r"[^\n]*\n|[^\n]+")
# Scripts without spaces are compared character by character.
_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff"
_WORDS = re.compile(rf"\d+(?:[.,:/-]\d+)+|[^\W{_UNSPACED}]+|\s+|.")
_MOST_PAIRS = 4_000_000
"""Past this, a stretch is shown as replaced whole, since aligning it takes quadratic time."""
_CONTEXT = 120
_VALUE_LENGTH = 400


def word_runs(before: str, after: str) -> list[Run]:
    """Both texts in one, with long unchanged stretches cut short."""
    runs = list(_aligned(before, after, (_LINES, _WORDS)))
    joined = ((kind, "".join(text for _, text in same)) for kind, same in groupby(runs, lambda run: run[0]))
    return [(kind, _cut(text) if kind == "same" else text) for kind, text in joined if text]


def field_changes(before: Item, after: Item) -> Iterator[tuple[str, str, str]]:
    """Each field besides the text that differs, with its two values."""
    for name in before.__struct_fields__:
        if name != "text" and getattr(before, name) != getattr(after, name):
            yield name, field_value(before, name), field_value(after, name)


def field_value(item: Item, name: str) -> str:
    """`name` is a field, or `meta.KEY`."""
    field, _, key = name.partition(".")
    value = msgspec.to_builtins(getattr(item, field))
    value = value.get(key) if key else value
    return shortened(value if isinstance(value, str) else json_line(value).decode(), _VALUE_LENGTH)


def _aligned(before: str, after: str, units: tuple[re.Pattern[str], ...]) -> Iterator[Run]:
    if not (units and before and after):
        yield from (("removed", before), ("added", after))
        return
    old, new = units[0].findall(before), units[0].findall(after)
    start = _shared_start(old, new)
    end = _shared_start(old[start:][::-1], new[start:][::-1])
    yield "same", "".join(old[:start])
    tail, old, new = old[len(old) - end :], old[start : len(old) - end], new[start : len(new) - end]
    for equal, removed, added in _stretches(old, new):
        if equal:
            yield "same", added
        else:
            yield from _aligned(removed, added, units[1:])
    yield "same", "".join(tail)


def _shared_start(old: list[str], new: list[str]) -> int:
    differing = (n for n, (a, b) in enumerate(zip(old, new, strict=False)) if a != b)
    return next(differing, min(len(old), len(new)))


def _stretches(old: list[str], new: list[str]) -> Iterator[tuple[bool, str, str]]:
    if len(old) * len(new) > _MOST_PAIRS:
        yield False, "".join(old), "".join(new)
        return
    # A space alone is no common ground: it would chop one rewritten phrase into many.
    steps = [
        (tag == "equal" and not "".join(old[a:b]).isspace(), "".join(old[a:b]), "".join(new[c:d]))
        for tag, a, b, c, d in SequenceMatcher(None, old, new).get_opcodes()
    ]
    for equal, run in groupby(steps, lambda step: step[0]):
        _, removed, added = zip(*run, strict=True)
        yield equal, "".join(removed), "".join(added)


def _cut(text: str) -> str:
    return text if len(text) <= 3 * _CONTEXT else f"{text[:_CONTEXT]} … {text[-_CONTEXT:]}"
