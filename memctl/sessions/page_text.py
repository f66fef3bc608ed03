"""The compiled lines of a page, and telling them from what a person wrote among them.

A page's `meta` lists a short hash of each compiled line. Every other line is the person's, also a
compiled one that they have changed.
"""

import re
from collections.abc import Collection, Iterable, Sequence
from itertools import groupby

from memctl.model.encoding import fingerprint
from memctl.model.items import Memory, Page
from memctl.model.markdown import as_markdown
from memctl.storage.care import PURGED

COMPILED = "compiled"
_HEADINGS = {
    "profile": "## Preferences",
    "procedural": "## How things are done",
    "fact": "## Facts",
    "episodic": "## What happened",
}
_CITATION = re.compile(r"- .* \(\d{4}-\d\d-\d\d, `([\w.-]+)`\)")


def compiled_lines(memories: Iterable[Memory]) -> list[str]:
    def section(memory: Memory) -> int:
        kind = memory.kind.casefold()
        return list(_HEADINGS).index(kind if kind in _HEADINGS else "fact")

    ordered = sorted(memories, key=lambda each: (section(each), each.created_at, each.id))
    lines: list[str] = []
    for index, group in groupby(ordered, section):
        lines += ["", list(_HEADINGS.values())[index], "", *map(_bullet, group)]
    return lines[1:]


def hashes(lines: Iterable[str]) -> str:
    return " ".join(_hash(line) for line in lines if _CITATION.fullmatch(line))


def recompiled(page: Page, compiled: Sequence[str]) -> str:
    """The page's text with these lines where its compiled ones began. The person's lines stay."""
    lines = page.text.split("\n")
    ours = _with_headings(lines, set(_bullets(page, lines, compiled)))
    start = min(ours, default=len(lines))
    after = [line for index, line in enumerate(lines) if index > start and index not in ours]
    parts = ("\n".join(part).strip("\n") for part in (lines[:start], compiled, after))
    return "\n\n".join(filter(None, parts))


def without(page: Page, memory_ids: Collection[str]) -> str:
    """The page's text without the compiled lines that cite these memories."""
    lines = page.text.split("\n")
    bullets = _bullets(page, lines, ())
    going = {index for index, memory_id in bullets.items() if memory_id in memory_ids}
    going = _with_headings(lines, set(bullets)) - _with_headings(lines, bullets.keys() - going)
    return "\n".join(line for index, line in enumerate(lines) if index not in going).strip("\n")


def _bullet(memory: Memory) -> str:
    return f"- {as_markdown(memory.text)} ({memory.created_at.date()}, `{memory.id}`)"


def _hash(line: str) -> str:
    return fingerprint(line.rstrip())[:8]


def _bullets(page: Page, lines: Sequence[str], compiled: Sequence[str]) -> dict[int, str]:
    """The index of each compiled line, and the memory that it cites."""
    known = {*str(page.meta.get(COMPILED, "")).split(), *hashes(compiled).split()}
    return {
        index: found[1]
        for index, line in enumerate(lines)
        if (found := _CITATION.fullmatch(line.rstrip())) and (_hash(line) in known or PURGED in line)
    }


def _with_headings(lines: Sequence[str], bullets: set[int]) -> set[int]:
    """Those lines, with each of our headings over one of them and the empty lines around it."""
    found, heading = set(bullets), None
    for index, line in enumerate(lines):
        if line.startswith("#"):
            heading = index if line in _HEADINGS.values() else None
        elif index in bullets and heading is not None:
            found |= {heading, *(n for n in (heading - 1, heading + 1) if n >= 0 and not lines[n])}
    return found
