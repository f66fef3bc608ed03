"""MemPalace's export: a Markdown file for each room, in which each drawer is a quotation and a table."""

import re
from collections.abc import Iterable, Iterator

from memctl.bundle.formats.fields import Record
from memctl.model.errors import BadInput
from memctl.model.fields import Given

_ROOM = re.compile(r"\s*# [^\n]{1,400}\n\s*## \S+[ \t]*\n\s*>")
_ROW = re.compile(r"\| *(Source|Filed|Added by) *\|(.*)\|")
_FIELDS = {"Source": "source", "Filed": "created_at", "Added by": "agent"}


def is_room(head: str) -> bool:
    return bool(_ROOM.match(head)) and ("\n## drawer_" in head or "\n| Filed |" in head)


def read_room(lines: Iterable[str], name: str) -> Iterator[Record]:
    tags: list[str] = []
    place, drawer, quoted = name, Given(), list[str]()
    for number, line in enumerate((line.rstrip() for line in lines), 1):
        if line.startswith(">"):
            quoted.append(line[1:].removeprefix(" "))
        elif line.startswith("## "):
            yield from _drawer(place, drawer, quoted)
            place, drawer, quoted = f"{name}:{number}", {"external_id": line[3:].strip(), "tags": tags}, []
        elif line.startswith("# "):
            tags = [part.strip() for part in line[2:].split(" / ")]
        elif row := _ROW.match(line):
            if row[2].strip() != "unknown":
                drawer[_FIELDS[row[1]]] = row[2].strip()
        elif line.strip() and not line.startswith(("|", "---")):
            raise BadInput(
                f"{name}:{number}: this line belongs to no MemPalace drawer",
                hint="Start each line of a drawer's text with `> `.",
            )
    yield from _drawer(place, drawer, quoted)


def _drawer(place: str, drawer: Given, quoted: list[str]) -> Iterator[Record]:
    if text := "\n".join(quoted).strip():
        yield place, {**drawer, "text": text}
