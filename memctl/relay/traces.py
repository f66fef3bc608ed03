"""When each agent was last seen, and how hooks have failed.

These are plain files with no memory text, since a hook must be able to leave them when the store is
what failed.
"""

import os
import time

from memctl.places import Places

_MOST_BYTES = 1 << 16
_RECENT_SECONDS = 7 * 24 * 3600


def append_line(path: str, line: str) -> None:
    """A trace that cannot be written is not worth failing for."""
    try:  # noqa: SIM105  contextlib takes too long to import.
        _append(path, line)
    except OSError:
        pass


def note_seen(places: Places, agent: str) -> None:
    path = f"{places.run}/seen/{agent}"
    try:
        os.utime(path)
    except OSError:
        append_line(path, "")


def last_seen(places: Places, agent: str) -> float | None:
    try:
        return os.stat(f"{places.run}/seen/{agent}").st_mtime
    except OSError:
        return None


def note_failure(places: Places, event: str, cause: str) -> None:
    path = _failures_file(places)
    if os.path.isfile(path) and os.path.getsize(path) > _MOST_BYTES:
        clear_failures(places)
    append_line(path, " ".join(f"{time.time():.0f} {event[:40] or 'hook'}: {cause[:300]}".split()))


def recent_failures(places: Places) -> list[tuple[int, str]]:
    """The time and cause of each in the last week, oldest first."""
    try:
        with open(_failures_file(places), encoding="utf-8", errors="replace") as file:
            lines = [line.rstrip("\n").partition(" ") for line in file]
    except OSError:
        return []
    since = time.time() - _RECENT_SECONDS
    return [(int(when), cause) for when, _, cause in lines if when.isdecimal() and int(when) > since]


def clear_failures(places: Places) -> None:
    try:  # noqa: SIM105
        os.unlink(_failures_file(places))
    except OSError:
        pass


def _failures_file(places: Places) -> str:
    return f"{places.run}/hook-failures"


def _append(path: str, line: str) -> None:
    if not os.path.isdir(folder := os.path.dirname(path)):
        _make_private(folder)
    with open(path, "a", encoding="utf-8", errors="backslashreplace") as file:
        file.write(f"{line}\n")


def _make_private(folder: str) -> None:
    """Unlike `os.makedirs`, this also keeps others out of the folders on the way."""
    if not os.path.isdir(parent := os.path.dirname(folder)):
        _make_private(parent)
    os.makedirs(folder, 0o700, exist_ok=True)
