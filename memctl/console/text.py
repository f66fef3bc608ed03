"""Laying text out in terminal cells. Whatever comes from the store passes through here, and stays text."""

import re
from collections.abc import Iterator

from rich.cells import cell_len
from rich.text import Text

from memctl.model.escaping import escaped, shortened

_LONGEST_LINE = 1000
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
_HAS_UNSPACED = re.compile(f"[{_UNSPACED}]")
_UNBROKEN = re.compile(rf"(?:[（“「]?[{_UNSPACED}]|[^\s{_UNSPACED}，。；]{{1,30}})[，。、；：！？）”」]*\s*")


def line(text: str, style: str = "") -> Text:
    """On one line, with control characters spelled out. A `Text` is never read as markup."""
    return Text.assemble((escaped(shortened(text, _LONGEST_LINE)), style), end="")


def gist(text: str, style: str = "") -> Text:
    """The start of a text that may have many lines."""
    return line(" ".join(text[: 2 * _LONGEST_LINE].split()), style)


def paragraph(text: str) -> Text:
    """In full, with its line breaks."""
    return Text("\n".join(map(escaped, text.replace("\r\n", "\n").expandtabs(4).split("\n"))))


def wrapped(text: Text, width: int) -> Text:
    """Textual breaks lines at spaces alone, which Chinese and Japanese do not have."""
    if not _HAS_UNSPACED.search(text.plain):
        return text
    lines = text.split(allow_blank=True)
    return stacked(*(part for each in lines for part in each.divide(list(_breaks(each.plain, width)))))


def _breaks(plain: str, width: int) -> Iterator[int]:
    start = 0
    for word in _UNBROKEN.finditer(plain):
        if word.start() > start and cell_len(plain[start : word.end()]) > width:
            start = word.start()
            yield start


def cell(text: Text, width: int, *, right: bool = False) -> Text:
    """Exactly `width` cells, of which a CJK character takes two."""
    fitted = text.copy()
    fitted.truncate(max(width, 1), overflow="ellipsis")
    fitted.align("right" if right else "left", max(width, 1))
    return fitted


def columns(*cells: Text) -> Text:
    return Text("  ", end="").join(cells)


def facts(*parts: str | None) -> Text:
    return line(" · ".join(filter(None, parts)), "dim")


def stacked(*lines: Text) -> Text:
    return Text("\n").join(lines)


def tick(ticked: bool, style: str = "green") -> Text:
    return line("[x]", style) if ticked else line("[ ]", "dim")


def version_number(label: str) -> str:
    """`v4` of `work@v4`."""
    return label.rpartition("@")[2]
