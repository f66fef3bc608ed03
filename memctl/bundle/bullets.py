"""What a person did to the bullets of MEMORY.md and of the files beside it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from memctl.bundle.layout import BY_TAG, SUMMARY, Files, Meta, is_generated, read_text
from memctl.bundle.summary import checksum, file_for
from memctl.model.markdown import from_markdown

_MARKER = re.compile(r"<!-- ([\w.-]{1,64}) ([0-9a-f]{8}) -->")
_COMMENT = re.compile(r"(?<!\\)<!--(?:(?!<!--).)*?-->")
_ITEM = re.compile(r"(?:[-*+•]|[0-9]{1,9}[.)])(?:\s+|\Z)")
_HEADING = re.compile(r"(#{1,6})(?:\s+(.*))?")
_RULE = re.compile(r"[-*_= ]{3,}")
_FRONT_MATTER = re.compile(r"\A\s*---[ \t]*\n(?:(?:\w| +\S).*\n)*?---[ \t]*\n")


@dataclass(slots=True)
class Bullet:
    place: str
    tag: str
    text: str
    id: str = ""
    checksum: str = ""
    edited: bool = True


@dataclass
class BulletEdits:
    changed: list[Bullet] = field(default_factory=list)
    """Those with another text, or under another heading, than they were written with."""
    added: list[Bullet] = field(default_factory=list)
    missing: set[str] = field(default_factory=set)
    """The ids of bullets that were written to a file which is still there, and are in no file now."""

    def __bool__(self) -> bool:
        return bool(self.changed or self.added or self.missing)


def marked(line: str) -> tuple[str, bool]:
    """A bullet's id, and whether its text was edited."""
    bullet = _bullet("", "", line.removeprefix("- "))
    return bullet.id, bullet.edited


def bullet_edits(files: Files, meta: Meta) -> BulletEdits:
    edits = BulletEdits()
    untouched: set[str] = set()
    touched: list[Bullet] = []
    intact: set[str] = set()
    for name in (SUMMARY, *files.markdown_in(BY_TAG)):
        text = read_text(files, name) or ""
        generated = is_generated(text[:200].encode())
        if generated:
            intact.add(name)
        elif name != SUMMARY:
            continue
        headings, others = (meta.bullets, meta.by_tag) if name == SUMMARY else (meta.by_tag, meta.bullets)
        for number, tag, shown in _blocks(text):
            # Nearly all are as they were written, which is seen without a pattern.
            words, _, marker = shown.rpartition(" <!-- ")
            memory_id = marker[:-13]
            if (
                marker[-12:-4] == checksum(words)
                and headings.get(memory_id, others.get(memory_id, tag)) == tag
            ):
                untouched.add(memory_id)
            elif (bullet := _bullet(f"{files.shown(name)}:{number}", tag, shown)).text:
                touched.append(bullet)
    tags = {tag for tag in set(meta.by_tag.values()) if file_for(tag) in intact}
    edits.missing = {each for each in meta.by_tag.keys() - untouched if meta.by_tag[each] in tags}
    if SUMMARY in intact:
        edits.missing |= meta.bullets.keys() - untouched
    for bullet in touched:
        if bullet.id and bullet.id not in untouched:
            edits.changed.append(bullet)
            edits.missing.discard(bullet.id)
            untouched.add(bullet.id)
        elif bullet.edited:
            # With an id, it is a copy of a bullet that was then written over.
            edits.added.append(bullet)
    return edits


def _bullet(place: str, tag: str, shown: str) -> Bullet:
    marker = _MARKER.search(shown)
    words = " ".join(filter(None, map(str.strip, _COMMENT.split(shown))))
    if marker is None:
        return Bullet(place, tag, from_markdown(words))
    return Bullet(place, tag, from_markdown(words), marker[1], marker[2], marker[2] != checksum(words))


def _blocks(text: str) -> Iterator[tuple[int, str, str]]:
    """Each bullet or paragraph: its line, the heading above it, and its wrapped lines joined."""
    text = _FRONT_MATTER.sub(lambda found: "\n" * found[0].count("\n"), text)
    tag, start, block = "", 0, list[str]()
    for number, line in enumerate([*text.split("\n"), ""], 1):
        line = line.strip()
        opens_at = 2 if line.startswith("- ") else item.end() if (item := _ITEM.match(line)) else 0
        heading = not opens_at and _HEADING.fullmatch(line)
        is_text = not opens_at and line and not (heading or line[0] == ">" or _RULE.fullmatch(line))
        if block and not (is_text and not block[-1].endswith("-->")):
            yield start, tag, " ".join(block)
            block = []
        if heading:
            tag = "" if heading[1] == "#" else from_markdown(heading[2] or "")
        elif opens_at or is_text:
            start = start if block else number
            block.append(line[opens_at:])
