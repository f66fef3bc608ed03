"""The git merge driver. git hands it one file at a time, and each is merged record by record.

The summary files come out consistent but perhaps not up to date; `driver_setup.finish_merge` sees to that.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping
from datetime import datetime
from pathlib import Path, PurePosixPath

import msgspec

from memctl.bundle import layout
from memctl.bundle.bullets import marked
from memctl.bundle.contents import Contents, add_lines
from memctl.bundle.folder import Folder
from memctl.bundle.git import Repository
from memctl.bundle.graph_file import Graph, graph_file
from memctl.model.caller import Caller
from memctl.model.encoding import canonical, json_line
from memctl.model.errors import BadInput, NotFound
from memctl.model.facets import spelled
from memctl.model.items import Edge
from memctl.model.merging import three_way
from memctl.model.times import with_offset

Sides = list[bytes]
"""The file as the base, ours and theirs have it."""


class _Unmergeable(Exception):
    """Left to git's merge of lines."""


def merge_file(caller: Caller, base: str, ours: str, theirs: str, name: str) -> bool:
    paths = [caller.path(each) for each in (base, ours, theirs)]
    try:
        sides = [path.read_bytes() for path in paths]
    except OSError as error:
        raise NotFound(
            f"cannot read {error.filename}: {error.strerror}", hint="git runs this command."
        ) from None
    try:
        merged, clean = _merged(PurePosixPath(name).name, sides, with_offset(caller.now(), None))
    except _Unmergeable, BadInput, msgspec.DecodeError, UnicodeDecodeError:
        labels = ("-L", "ours", "-L", "base", "-L", "theirs")
        git = Repository(Path(caller.cwd), caller)
        return git.attempt("merge-file", *labels, "--", ours, base, theirs).code == 0
    paths[1].write_bytes(merged)
    return clean


def _merged(name: str, sides: Sides, now: datetime) -> tuple[bytes, bool]:
    if name == layout.MEMORIES:
        return _memories(sides, now)
    if name.endswith(".md") and all(layout.is_generated(side) for side in sides if side):
        return _bullets(sides), True
    others: dict[str, Callable[[Sides], bytes]] = {
        layout.GRAPH: _graph,
        layout.META: _meta,
        layout.SESSIONS: _sessions,
        layout.INDEX: lambda sides: sides[1],
    }
    if name not in others:
        raise _Unmergeable
    return others[name](sides), True


def _memories(sides: Sides, now: datetime) -> tuple[bytes, bool]:
    """A conflict leaves markers around just that memory."""
    states = [Contents(Folder(Path(), "")) for _ in sides]
    for state, data in zip(states, sides, strict=True):
        add_lines(state, data)
    base, ours, theirs = (state.bodies for state in states)
    same = {key: line for key, line in ours.items() if base.get(key) == line == theirs.get(key)}
    old, mine, other = ([state.item(key, now) for key in state.bodies.keys() - same] for state in states)
    merged = three_way(old, mine, other)
    lines = same | {key: canonical(item) for key, item in merged.items.items()}
    their_way = three_way(old, mine, other, lambda clash: "theirs").items if merged.conflicts else {}
    for key in (clash.id for clash in merged.conflicts):
        halves = (canonical(side[key]) + b"\n" if key in side else b"" for side in (merged.items, their_way))
        lines[key] = b"<<<<<<< ours\n%s=======\n%s>>>>>>> theirs" % tuple(halves)
    return b"".join(lines[key] + b"\n" for key in sorted(lines)), not merged.conflicts


def _graph(sides: Sides) -> bytes:
    base, ours, theirs = (msgspec.json.decode(side or b'{"edges": []}', type=Graph) for side in sides)
    merged = three_way(base.edges, ours.edges, theirs.edges)
    if merged.conflicts:
        raise _Unmergeable
    old, mine, other = (set(graph.entities) for graph in (base, ours, theirs))
    spellings = (spelled(each.name, each.kind) for each in (mine & other) | ((mine | other) - old))
    return graph_file([each for each in merged.items.values() if isinstance(each, Edge)], spellings)


def _meta(sides: Sides) -> bytes:
    base, ours, theirs = (msgspec.json.decode(side or b"{}", type=layout.Meta) for side in sides)
    if (ours.selection, ours.format_version) != (theirs.selection, theirs.format_version):
        raise _Unmergeable
    bullets = dict(sorted(_by_key(base.bullets, ours.bullets, theirs.bullets).items()))
    by_tag = dict(sorted(_by_key(base.by_tag, ours.by_tag, theirs.by_tag).items()))
    left = dict(sorted(_by_key(base.left_filter, ours.left_filter, theirs.left_filter).items()))
    elsewhere = tuple(sorted({*ours.elsewhere, *theirs.elsewhere}))
    return layout.meta_file(
        msgspec.structs.replace(ours, bullets=bullets, by_tag=by_tag, elsewhere=elsewhere, left_filter=left)
    )


def _sessions(sides: Sides) -> bytes:
    files = (msgspec.json.decode(side or b"{}", type=dict[str, list[dict[str, object]]]) for side in sides)
    base, ours, theirs = ({str(each.get("id")): each for each in file.get("sessions", [])} for file in files)
    merged = _by_key(base, ours, theirs)
    return b"{%s}\n" % layout.listing(b"sessions", (json_line(merged[key]) for key in sorted(merged)))


def _bullets(sides: Sides) -> bytes:
    """A bullet that was edited by hand wins over one that was merely written again."""

    def either(ours: tuple[str, str], theirs: tuple[str, str]) -> tuple[str, str]:
        edited = [each for each in (ours, theirs) if marked(each[1])[1]]
        if len(edited) == 2:
            raise _Unmergeable
        return edited[0] if edited else ours

    (_, base), (start, ours), (_, theirs) = map(_entries, sides)
    sections: dict[str, list[str]] = defaultdict(list)
    for _, (heading, line) in sorted(_by_key(base, ours, theirs, either).items()):
        sections[heading].append(f"{line}\n")
    headings = sorted(sections, key=lambda heading: (heading.casefold(), heading))
    parts = ((f"\n{heading}\n\n" if heading else "\n") + "".join(sections[heading]) for heading in headings)
    return "".join([start, *parts]).encode()


def _entries(data: bytes) -> tuple[str, dict[str, tuple[str, str]]]:
    """The text above the bullets, and each bullet's heading and line by its id, or else by its text."""
    start, heading, entries = "", "", dict[str, tuple[str, str]]()
    for line in data.decode("utf-8-sig").replace("\r\n", "\n").split("\n"):
        if line.startswith("## "):
            heading = line
        elif line.startswith("- "):
            key = marked(line)[0] or f"~{line}"
            if key in entries:
                raise _Unmergeable
            entries[key] = heading, line
        elif not (heading or entries):
            start += f"{line}\n"
        elif line.strip():
            raise _Unmergeable
    return start.rstrip("\n") + "\n", entries


def _by_key[K, V](
    base: Mapping[K, V],
    ours: Mapping[K, V],
    theirs: Mapping[K, V],
    either: Callable[[V, V], V] = lambda ours, _: ours,
) -> dict[K, V]:
    """A change wins over a removal."""
    merged = {}
    for key in ours.keys() | theirs:
        old, mine, other = base.get(key), ours.get(key), theirs.get(key)
        if other in (old, mine) or mine == old:
            value = other if mine == old else mine
        else:
            value = other if mine is None else mine if other is None else either(mine, other)
        if value is not None:
            merged[key] = value
    return merged
