"""A head's versions, what each changed, and going back to one."""

import re

from rich.text import Text
from textual.app import ComposeResult

from memctl.api.store import Store
from memctl.console.diff_lines import counts, diff_text, first_content, summary
from memctl.console.page import BROWSING, Keys, Page, bound
from memctl.console.pages.confirming import ConfirmingPage
from memctl.console.text import cell, columns, facts, gist, line, stacked, version_number
from memctl.console.widgets import Pane, Rows
from memctl.console.words import ago, retold, say
from memctl.model.diff import Diff, Outcome
from memctl.model.errors import MemctlError, NotFound
from memctl.model.items import short_id
from memctl.model.log import LogEntry
from memctl.model.phrases import local_time
from memctl.model.versions import Write

_AT_ONCE = 100
_FEW = 10
_LOADED_UNASKED = 2000
"""A version that changed more is compared only on request, so that passing over it costs nothing."""


class HistoryPage(Page):
    BINDINGS = bound(
        BROWSING
        | {"r": "roll_back(False)", "m": "roll_back(True)", "enter": "load", "u": "undo", "U": "redo"}
    )
    DEFAULT_CLASSES = "split"

    def __init__(self, head: str) -> None:
        super().__init__()
        self._head = head
        self.rows: Rows[LogEntry] = Rows(self._draw)
        self.pane = Pane()
        self._has_older = False
        self._widest_counts = 0
        self._gists: dict[str, str] = {}

    def body(self) -> ComposeResult:
        yield from (self.rows, self.pane)

    def heading(self) -> tuple[str, str]:
        return say("History of {head}", head=self._head), ""

    def keys(self) -> Keys:
        acting = [("r", say("roll back")), ("m", say("roll back and mount")), ("PgDn", say("scroll"))]
        return [*(acting if self.rows.items else []), ("u", say("undo")), ("Esc", say("back"))]

    def on_mount(self) -> None:
        self.reload()

    def reload(self) -> None:
        def show(entries: list[LogEntry]) -> None:
            self._list(entries, len(entries), 0)
            self._compare()
            self.draw_frame()

        self.read("list", lambda store: store.history.log(self._head, limit=_AT_ONCE), show)

    def on_rows_moved(self) -> None:
        self._compare()
        known = self.rows.items
        if self._has_older and self.rows.cursor >= len(known) - _AT_ONCE // 4:
            self._has_older = False
            self.read(
                "list", lambda store: store.history.log(known[-1].version, limit=_AT_ONCE), self._extend
            )

    def _extend(self, entries: list[LogEntry]) -> None:
        self._list([*self.rows.items, *entries[1:]], len(entries), self.rows.cursor)

    def _list(self, entries: list[LogEntry], last_read: int, cursor: int) -> None:
        self._has_older = last_read == _AT_ONCE
        self._widest_counts = max((_counts(each).cell_len for each in entries), default=0)
        self.rows.show(entries, cursor=cursor, if_empty=say("No versions yet. Each write makes one."))
        self._add_gists()

    def _add_gists(self) -> None:
        """A version holds no memory text, so what it was about is read from its diff."""
        small = [each for each in self.rows.items if _size(each) <= _FEW and each.id not in self._gists]

        def show(gists: dict[str, str]) -> None:
            self._gists |= gists
            self.rows.refresh()

        self.read("gists", lambda store: {each.id: _gist(store, each) for each in small}, show)

    def _draw(self, entry: LogEntry, width: int) -> Text:
        names = ", ".join([say("mounted")] * entry.mounted + entry.tags)
        return columns(
            cell(
                line(version_number(entry.version), "bold"), len(version_number(self.rows.items[0].version))
            ),
            cell(line(ago(entry.time, self.now()), "dim"), 10),
            cell(_counts(entry), self._widest_counts),
            gist(retold(_without_id(entry)), "blue") + line(names and f" ({names})", "cyan"),
            gist(self._gists.get(entry.id, "")),
        )

    def _compare(self, *, asked: bool = False) -> None:
        entry = self.rows.chosen
        if entry is None:
            self.pane.show(Text())
            return
        author = say("{author} via {via}", author=entry.author, via=entry.via)
        about = facts(local_time(entry.time, self.now()), author, short_id(entry.id))
        top = columns(line(entry.version, "bold"), about)
        changes = _size(entry)

        def failed(error: MemctlError) -> None:
            self.pane.show(top)
            self.fail(error)

        def drawn(store: Store) -> Text:
            if changes > _LOADED_UNASKED and not asked:
                return line(say("{n:,} changes. Enter shows them.", n=changes), "dim")
            return diff_text(_changes(store, entry))

        self.read("detail", drawn, lambda text: self.pane.show(stacked(top, text)), failed)

    def action_load(self) -> None:
        self._compare(asked=True)

    def action_turn(self, pages: int) -> None:
        self.pane.turn(pages)

    def action_undo(self) -> None:
        self.console.home.action_undo()

    def action_redo(self) -> None:
        self.console.home.action_redo()

    def action_roll_back(self, mount: bool) -> None:
        entry = self.rows.chosen
        if entry is None:
            return
        newest = self.rows.items[0]
        if entry is newest and not mount:
            self.tell(say("The head is at this version. Move down to an earlier one."))
            return

        def preview(store: Store) -> Text:
            return _preview(store.history.diff(newest.id, entry.id), mount)

        def ask(text: Text) -> None:
            verb = say("roll back and mount") if mount else say("roll back")
            title = say(
                "Roll {head} back to {version}?", head=self._head, version=version_number(entry.version)
            )
            if self.in_front is self:
                self.app.push_screen(ConfirmingPage(title, text, verb, confirmed))

        def confirmed() -> None:
            self._roll_back(entry, newest, mount)

        self.tell()
        self.read("preview", preview, ask)

    def _roll_back(self, entry: LogEntry, newest: LogEntry, mount: bool) -> None:
        def call(store: Store) -> Outcome:
            # What was written since the preview must not be rolled back unseen.
            history, write = store.on_head(self._head).history, Write(expect=newest.version)
            return (history.rollback_and_mount if mount else history.rollback)(entry.version, write=write)

        def done(outcome: Outcome) -> None:
            told = say("Now at {version}, and mounted. u undoes it.", version=outcome.version)
            told = told if mount else say("Now at {version}. u undoes it.", version=outcome.version)
            self.in_front.tell(told, "green")

        self.write(call, done)


def _counts(entry: LogEntry) -> Text:
    return counts(entry.added, entry.changed, entry.removed)


def _size(entry: LogEntry) -> int:
    return entry.added + entry.changed + entry.removed


def _changes(store: Store, entry: LogEntry) -> Diff:
    return store.history.diff(f"{entry.id}~1", entry.id)


def _gist(store: Store, entry: LogEntry) -> str:
    try:
        return first_content(_changes(store, entry))
    except NotFound:
        # `gc` has dropped the version before it, which the pane will say.
        return ""


def _without_id(entry: LogEntry) -> str:
    """An automatic message only repeats the action, with an id or a count."""
    rest = entry.message.removeprefix(entry.action)
    automatic = re.fullmatch(r" [0-9a-f]{8}|: [\d,]+ changes?", rest)
    return entry.action if automatic else entry.message


def _preview(diff: Diff, mount: bool) -> Text:
    notes = [say("This makes a new version, so nothing is lost.")]
    notes += [say("The head is mounted too, and recall reads it from now on.")] * mount
    return stacked(*map(line, notes), Text(), summary(diff), diff_text(diff))
