"""Numbering the turns of a session that a file may repeat, extend or continue."""

from collections import defaultdict, deque
from collections.abc import Sequence
from datetime import datetime

from memctl.model.fields import Given
from memctl.model.items import Memory

Said = tuple[int, datetime | None]
"""A hash of who said what, and when if that is known."""
_WHO_AND_WHAT = ("text", "user", "agent", "source", "speaker")
# How many neighbours before and after must agree, from the surest match to the weakest.
_CONTEXTS = ((1, 1), (1, 0), (0, 1), (0, 0))


def said_in(given: Given) -> Said:
    time = given.get("created_at")
    return hash(tuple(map(given.get, _WHO_AND_WHAT))), time if isinstance(time, datetime) else None


class SessionTurns:
    """`held` is what the head has or once had of the session; `lines` are the file's unnamed turns."""

    def __init__(self, held: Sequence[Memory], lines: Sequence[Said]) -> None:
        timed = all(time for _, time in lines)
        said = sorted(
            {
                (
                    memory.turn,
                    _key(
                        hash(tuple(getattr(memory, name) for name in _WHO_AND_WHAT)), memory.created_at, timed
                    ),
                )
                for memory in held
                if memory.turn is not None
            }
        )
        matches = _align([key for _, key in said], [_key(*line, timed) for line in lines])
        self._known = (said[matches[index]][0] if index in matches else None for index in range(len(lines)))
        self.next = said[-1][0] + 1 if said else 0

    def of_unnamed_line(self) -> int:
        """Call it once for each of `lines`, in order."""
        known = next(self._known)
        return self.next if known is None else known

    def taken(self, turn: int) -> None:
        self.next = max(self.next, turn + 1)


def _key(words: int, time: datetime | None, timed: bool) -> int:
    return hash((words, time)) if timed else words


def _align(held: list[int], lines: list[int]) -> dict[int, int]:
    """For each line that is a held turn again, that turn's index.

    People say "ok" more than once. So a file counts as the same conversation only if it shares most
    of its turns, or of the held ones. Otherwise it continues it, perhaps after some overlap.
    """
    matches: dict[int, int] = {}
    for before, after in _CONTEXTS if held else ():
        claimed = set(matches.values())
        free: dict[tuple[int, ...], deque[int]] = defaultdict(deque)
        for index in range(before, len(held) - after):
            if index not in claimed:
                free[tuple(held[index - before : index + after + 1])].append(index)
        for index in range(before, len(lines) - after):
            if index not in matches and (found := free.get(tuple(lines[index - before : index + after + 1]))):
                matches[index] = found.popleft()
    if 2 * len(matches) > min(len(held), len(lines)):
        return matches
    start = matches.get(0, len(held))
    overlap = len(held) - start
    return {index: start + index for index in range(overlap)} if held[start:] == lines[:overlap] else {}
