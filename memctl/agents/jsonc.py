"""Changing a JSON settings file while keeping its comments and layout."""

import json
import re
from typing import Any, NamedTuple

_STRING = r'"(?:[^"\\]|\\.)*"'
_COMMENT = re.compile(rf"{_STRING}|(//[^\r\n]*|/\*.*?\*/)", re.DOTALL)
_LAST_COMMA = re.compile(rf"{_STRING}|(,)(?=\s*[}}\]])")
_GAP = re.compile(r"[\s,:]*")
_INDENT = re.compile(r"^([ \t]+)\S", re.MULTILINE)
_DECODER = json.JSONDecoder()


class _Child(NamedTuple):
    key: str | None
    value: Any
    start: int
    value_start: int
    end: int


def loads(text: str) -> Any:
    """Raises `json.JSONDecodeError`, with the place in `text`."""
    return json.loads(_blanked(_LAST_COMMA, _blanked(_COMMENT, text)))


def changed_to(text: str, wanted: Any) -> str:
    """`text`, with as little changed as makes it say `wanted`."""
    while (found := loads(text)) != wanted:
        text = _Document(text).step(None, found, wanted)
    return text


def _blanked(pattern: re.Pattern[str], text: str) -> str:
    """Every character keeps its place."""
    return pattern.sub(lambda found: re.sub(r"[^\r\n]", " ", found[0]) if found[1] else found[0], text)


class _Document:
    def __init__(self, text: str) -> None:
        self.text = text
        self.uncommented = _blanked(_COMMENT, text)
        self.bare = _blanked(_LAST_COMMA, self.uncommented)
        self.newline = "\r\n" if "\r\n" in text else "\n"
        self.unit = found[1] if (found := _INDENT.search(self.bare)) else "  "

    def step(self, start: int | None, found: Any, wanted: Any, depth: int = 0) -> str:
        """The text after one change towards `wanted`, within the value at `start`."""
        start = self._skip(0) if start is None else start
        end = _DECODER.raw_decode(self.bare, start)[1]
        if type(found) is not type(wanted) or not isinstance(found, dict | list):
            return self.text[:start] + self._written(wanted, depth) + self.text[end:]
        children = self._children(start)
        if isinstance(found, dict):
            # Where a key is repeated, its last value counts.
            for child in {child.key: child for child in children}.values():
                if child.key not in wanted:
                    return self._without(child, start, end)
                if child.value != wanted[child.key]:
                    return self.step(child.value_start, child.value, wanted[child.key], depth + 1)
            key = next(key for key in wanted if key not in found)
            member = f"{json.dumps(key)}: {self._written(wanted[key], depth + 1)}"
            return self._with(member, children, end, depth)
        for index, child in enumerate(children):
            if wanted[index : index + 1] != [child.value]:
                if index == len(wanted) or (len(children) > len(wanted) and wanted[index] in found[index:]):
                    return self._without(child, start, end)
                return self.step(child.value_start, child.value, wanted[index], depth + 1)
        return self._with(self._written(wanted[len(children)], depth + 1), children, end, depth)

    def _skip(self, position: int) -> int:
        gap = _GAP.match(self.bare, position)
        return gap.end() if gap else position

    def _children(self, start: int) -> list[_Child]:
        children, position = [], self._skip(start + 1)
        while self.bare[position] not in "]}":
            key, value_start = None, position
            if self.bare[start] == "{":
                key, after_key = _DECODER.raw_decode(self.bare, position)
                value_start = self._skip(after_key)
            value, end = _DECODER.raw_decode(self.bare, value_start)
            children.append(_Child(key, value, position, value_start, end))
            position = self._skip(end)
        return children

    def _written(self, value: Any, depth: int) -> str:
        return json.dumps(value, indent=self.unit, ensure_ascii=False).replace("\n", self._line(depth))

    def _line(self, depth: int) -> str:
        return self.newline + self.unit * depth

    def _with(self, addition: str, children: list[_Child], end: int, depth: int) -> str:
        """It goes after the last child and any comments that follow that."""
        text, spot = self.text, len(self.text[: end - 1].rstrip())
        closing = "" if children or "\n" in text[spot:end] else self._line(depth)
        addition = self._line(depth + 1) + addition + closing
        if children and "," in self.uncommented[children[-1].end : end]:
            return f"{text[:spot]}{addition},{text[spot:]}"
        last = children[-1].end if children else spot
        return text[:last] + "," * bool(children) + text[last:spot] + addition + text[spot:]

    def _without(self, child: _Child, start: int, end: int) -> str:
        characters = list(self.text[start:end])
        first = len(self.text[: child.start].rstrip())
        # The line break that ends a comment stays, if what follows would otherwise join the comment.
        if self.text[first - 1] != self.uncommented[first - 1] and self.text[child.end] not in ",\r\n":
            first = child.start
        after, before = self.uncommented[child.end : end].lstrip(), self.uncommented[: child.start].rstrip()
        comma = [end - len(after)] if after[0] == "," else [len(before) - 1] if before[-1] == "," else []
        for position in (*range(first, child.end), *comma):
            characters[position - start] = ""
        left = "".join(characters)
        return self.text[:start] + (left if left[1:-1].strip() else left[0] + left[-1]) + self.text[end:]
