"""How a head and its mount look."""

from datetime import datetime

from rich.text import Text

from memctl.console.overview import HeadRow
from memctl.console.text import cell, columns, facts, line, stacked, tick, version_number
from memctl.console.words import retold, say
from memctl.model.phrases import local_time

_STYLES = {"verified": "green", "pending": "yellow", "stale": "red"}
_BESIDE_THE_NAME = 56
_WIDEST_NAME = 40
_GLINT_CELLS = 3
_GLINT_PERIOD = 32


def header(width: int) -> Text:
    titles = ("", say("Head"), say("Version"), say("Memories"), say("Mount"), say("Receives"))
    return _laid_out(width, *(line(title, "dim") for title in titles))


def head_line(row: HeadRow, width: int, *, ticked: bool, by_default: bool, frame: int | None) -> Text:
    """`frame` counts the steps of the moving highlight, and is None where nothing may move."""
    changed = ticked != bool(row.mount)
    if changed:
        state = line(say("+ to mount") if ticked else say("- to unmount"), "bold cyan")
    else:
        state = _state(row, by_default, frame)
    head = row.head
    receives = [say("writes")] * bool(head and head.current) + [say("intake")] * row.takes_intake
    return _laid_out(
        width,
        tick(ticked, "bold cyan" if changed else "green"),
        line(row.name, "bold" if head else "strike"),
        line(version_number(head.version) if head else ""),
        line(f"{head.memories:,}" if head else ""),
        state,
        line(" + ".join(receives), "magenta"),
    )


def details(row: HeadRow, now: datetime, *, by_default: bool) -> Text:
    head, mount = row.head, row.mount
    about = facts(
        say("changed {time}", time=local_time(head.time, now)) if head else None,
        say("forked from {version}", version=head.forked_from) if head and head.forked_from else None,
    )
    if mount is None and by_default:
        meaning = say("No mounts are chosen, so recall reads this head, the current one.")
    elif mount is None:
        meaning = say("Not mounted: recall does not read it.")
    elif mount.state == "stale":
        meaning = say("Stale: {reason}.", reason=retold(mount.reason or ""))
    elif mount.state == "pending":
        meaning = say("Pending: mounted, and no recall has read it yet.")
    else:
        meaning = say("Verified: a recall has read {version}.", version=mount.version)
    return stacked(columns(line(head.version if head else row.name, "bold"), about), line(meaning, "dim"))


def _state(row: HeadRow, by_default: bool, frame: int | None) -> Text:
    mount = row.mount
    if mount is None:
        return line(say("read by default") if by_default else "", "dim")
    word = {"verified": say("● verified"), "pending": say("○ pending"), "stale": say("! stale")}[mount.state]
    state = line(word, _STYLES[mount.state])
    if mount.state == "verified" and frame is not None:
        end = frame % _GLINT_PERIOD
        state.stylize("#d9ffe0", max(end - _GLINT_CELLS, 0), end)
    return state + line(f" @{version_number(mount.version)}", "cyan") if mount.pinned else state


def _laid_out(width: int, *parts: Text) -> Text:
    mark, name, version, memories, state, receives = parts
    return columns(
        cell(mark, 3) + Text(" ") + cell(name, min(max(width - _BESIDE_THE_NAME - 2, 8), _WIDEST_NAME)),
        cell(version, 7, right=True),
        cell(memories, 8, right=True),
        cell(state, 16),
        receives,
    )
