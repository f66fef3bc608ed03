"""Memories as bullets: the most important in MEMORY.md, and the rest in a file for each tag."""

import heapq
from collections import defaultdict
from collections.abc import Iterable
from operator import attrgetter
from zlib import crc32

from memctl.bundle.briefs import Brief
from memctl.bundle.layout import BY_TAG, FORMAT, INDEX, MEMORIES, SUMMARY
from memctl.bundle.names import file_stem
from memctl.model.markdown import as_markdown

# All of MEMORY.md that Claude Code loads.
MOST_LINES = 200
MOST_BYTES = 25_000
_LONGEST_FEATURED = 2_000

MARK = f"---\nformat: {FORMAT}\n---\n"
_SUMMARY_START = f"""{MARK}
# Memory

> The most important memories, by tag. The rest are in `{BY_TAG}/`, listed in [{INDEX}]({INDEX}), and all are in `{MEMORIES}`.
> Bullets that are edited, added or deleted here arrive with `memctl import`.
"""  # noqa: E501
_BY_TAG_START = f"""{MARK}
> Memories that are not in {SUMMARY}. Bullets that are edited, added or deleted here arrive with `memctl import`.
"""  # noqa: E501


def summary_files(memories: list[Brief]) -> tuple[dict[str, bytes], dict[str, str], dict[str, str]]:
    """The files, and each memory's heading in MEMORY.md and in the others. `memories` are sorted by id."""
    superseded = {
        old for each in memories if each.supersedes and each.scope == "global" for old in each.supersedes
    }
    current = [each for each in memories if each.id not in superseded] if superseded else memories
    headings = {each.id: _heading(each) for each in _featured(reversed(current))}
    featured: dict[str, list[bytes]] = defaultdict(list)
    rest: dict[str, list[bytes]] = defaultdict(list)
    by_tag: dict[str, str] = {}
    for memory in current:
        if memory.id in headings:
            featured[headings[memory.id]].append(_bullet(memory))
        else:
            by_tag[memory.id] = tag = _heading(memory)
            rest[tag].append(_bullet(memory))
    by_file: dict[str, dict[str, list[bytes]]] = defaultdict(dict)
    for tag, bullets in rest.items():
        by_file[file_for(tag)][tag] = bullets
    files = {name: _document(_BY_TAG_START, by_file[name]) for name in sorted(by_file)}
    return {**files, SUMMARY: _document(_SUMMARY_START, featured)}, headings, by_tag


def file_for(tag: str) -> str:
    return f"{BY_TAG}/{file_stem(tag.casefold() or 'untagged')}.md"


def checksum(shown: str) -> str:
    """Stands beside a bullet, so that an edited bullet can be told from one that is out of date."""
    return f"{crc32(shown.encode()):08x}"


def _featured(memories: Iterable[Brief]) -> list[Brief]:
    """Quickest with the highest ids first, since those win ties."""
    # A bundle cannot depend on the clock, so what expires would be loaded by agents long after.
    lasting = (
        each
        for each in memories
        if not each.expires_at and each.scope == "global" and len(each.text) <= _LONGEST_FEATURED
    )
    lines, size = MOST_LINES - _SUMMARY_START.count("\n"), MOST_BYTES - len(_SUMMARY_START)
    chosen, opened = [], set()
    for memory in heapq.nlargest(MOST_LINES, lasting, attrgetter("pinned", "importance", "created_at", "id")):
        tag = _heading(memory)
        added = (b"" if tag in opened else _section_start(tag)) + _bullet(memory)
        if added.count(b"\n") <= lines and len(added) <= size:
            lines, size = lines - added.count(b"\n"), size - len(added)
            chosen.append(memory)
            opened.add(tag)
    return sorted(chosen, key=attrgetter("id"))


def _heading(memory: Brief) -> str:
    return memory.tags[0] if memory.tags else ""


def _document(start: str, sections: dict[str, list[bytes]]) -> bytes:
    tags = sorted(sections, key=lambda tag: (tag.casefold(), tag))
    return b"".join([start.encode(), *(_section_start(tag) + b"".join(sections[tag]) for tag in tags)])


def _section_start(tag: str) -> bytes:
    return f"\n## {as_markdown(tag)}\n\n".encode() if tag else b"\n"


def _bullet(memory: Brief) -> bytes:
    shown = as_markdown(memory.text).encode()
    return b"- %s <!-- %s %08x -->\n" % (shown, memory.id.encode(), crc32(shown))
