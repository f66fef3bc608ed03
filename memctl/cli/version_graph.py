"""Drawing forks and merges beside a list of versions."""

from collections.abc import Iterable, Iterator

from memctl.model.log import LogEntry


def drawn(entries: Iterable[LogEntry]) -> Iterator[tuple[str, LogEntry | None]]:
    """Each row of the drawing, with the version that it stands for, if any."""
    # Each lane holds the id of the version that it leads down to.
    lanes: list[str | None] = []
    for entry in entries:
        own, *joining = [n for n, awaited in enumerate(lanes) if awaited == entry.id] or [_free(lanes, 0)]
        if joining:
            yield _link(lanes, own, joining, "╯", "┴"), None
        for lane in joining:
            lanes[lane] = None
        while len(lanes) > own + 1 and lanes[-1] is None:
            lanes.pop()
        yield " ".join("●" if n == own else "│" if each else " " for n, each in enumerate(lanes)), entry
        lanes[own] = entry.parents[0] if entry.parents else None
        for merged in entry.parents[1:]:
            lane = _free(lanes, own + 1)
            lanes[lane] = merged
            yield _link(lanes, own, [lane], "╮", "┬"), None


def _free(lanes: list[str | None], start: int) -> int:
    if None not in lanes[start:]:
        lanes.append(None)
    return lanes.index(None, start)


def _link(lanes: list[str | None], own: int, others: list[int], corner: str, tee: str) -> str:
    marks = dict.fromkeys(others, tee) | {own: "├", others[-1]: corner}
    row = ""
    for n, awaited in enumerate(lanes):
        filler = "─" if own <= n < others[-1] else " "
        row += marks.get(n, "│" if awaited else filler) + filler
    return row.rstrip()
