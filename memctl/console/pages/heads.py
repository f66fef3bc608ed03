"""The first screen: heads, their mounts, and what goes on in the background."""

from rich.text import Text
from textual.app import ComposeResult
from textual.widgets import Static

from memctl.api.heads import HeadSummary
from memctl.api.operations import Undone
from memctl.api.store import Store
from memctl.console import head_lines
from memctl.console.activity_lines import activity_in, activity_line, changes_of
from memctl.console.overview import HeadRow, Overview, overview_of
from memctl.console.page import BROWSING, Keys, Page, bound
from memctl.console.pages.activity import ActivityPage
from memctl.console.pages.help import HelpPage
from memctl.console.pages.history import HistoryPage
from memctl.console.pages.intake import SessionsPage
from memctl.console.pages.naming import NamingPage, new_head_page
from memctl.console.pages.search import SearchPage
from memctl.console.text import line, stacked
from memctl.console.widgets import Rows
from memctl.console.words import retold, say
from memctl.model.errors import MemctlError
from memctl.model.intakes import Automatic
from memctl.model.mounts import Selection

_RELOAD_SECONDS = 2
_FRAME_SECONDS = 0.12


class HeadsPage(Page):
    BINDINGS = bound(
        BROWSING
        | {"space": "tick", "enter": "apply", "escape": "discard", "q": "app.quit", "question_mark": "help"}
        | {"slash": "search", "h": "history", "i": "intake", "b": "activity", "u": "undo", "U": "redo"}
        | {"n": "new", "e": "rename", "w": "switch", "a": "automatic"}
    )

    def __init__(self, overview: Overview, start: str | None) -> None:
        super().__init__()
        self.overview = overview
        self.rows: Rows[HeadRow] = Rows(self._draw_head, head_lines.header)
        self._details = Static(id="details", markup=False)
        self._activity = Static(id="activity", markup=False)
        self._wanted: dict[str, bool] = {}
        """The ticks that differ from the mounts, by the head's name."""
        self._follow = start or overview.status.head
        """The head to put the cursor on as soon as it is listed."""
        self._undone: list[int] = []
        self._frame = 0
        self._loading = self._broken = False

    def body(self) -> ComposeResult:
        yield from (self.rows, self._details, self._activity)

    def heading(self) -> tuple[str, str]:
        if self.console.store.caller.read_only:
            return say("Heads"), say("read-only")
        place = self.overview.status.mount_place
        return say("Heads"), say("mounts of the {place}", place=retold(place)) if place else ""

    def keys(self) -> Keys:
        choosing = [("Space", say("mount")), ("Enter", say("apply"))]
        if self._wanted:
            choosing.append(("Esc", say("discard")))
        return [
            *choosing,
            *(("/", say("search")), ("h", say("history")), ("i", say("intake")), ("u", say("undo"))),
            *(("n", say("new")), ("e", say("rename")), ("w", say("write here")), ("a", say("auto intake"))),
            *(("b", say("activity")), ("?", say("help")), ("q", say("quit"))),
        ]

    def on_mount(self) -> None:
        self._activity.border_title = line(f" {say('Activity')} ", "bold")
        self._show(self.overview)
        self.set_interval(_RELOAD_SECONDS, self._keep_up)
        if self.console.moves:
            self.set_interval(_FRAME_SECONDS, self._next_frame)

    def reload(self) -> None:
        self._loading = True
        self.read("overview", overview_of, self._show, self._cannot_load)

    def _keep_up(self) -> None:
        """Agents and background jobs change the store too."""
        if self.in_front is self and not self._loading:
            self.reload()

    def _cannot_load(self, error: MemctlError) -> None:
        self._loading, self._broken = False, True
        self.fail(error)

    def _show(self, overview: Overview) -> None:
        if self._broken:
            self.tell()
        self.overview, self._loading, self._broken = overview, False, False
        rows = overview.rows()
        places = {row.name: n for n, row in enumerate(rows)}
        self._wanted = {row.name: not row.mount for row in rows if self._ticked(row) != bool(row.mount)}
        name, self._follow = self._follow or (self.rows.chosen and self.rows.chosen.name), None
        self.rows.show(rows, cursor=places.get(name or ""))
        now = self.now()
        lines = [activity_line(item, now) for item in activity_in(overview)]
        welcome = say("Nothing yet. Store a first memory with: memctl remember TEXT")
        self._activity.update(stacked(*lines) if lines else line(welcome, "dim"))
        self._describe()
        self.draw_frame()

    def _ticked(self, row: HeadRow) -> bool:
        return self._wanted.get(row.name, bool(row.mount))

    def _read_by_default(self, row: HeadRow) -> bool:
        return self.overview.status.mount_scope is None and row.name == self.overview.status.head

    def _draw_head(self, row: HeadRow, width: int) -> Text:
        frame = self._frame if self.console.moves else None
        by_default = self._read_by_default(row)
        return head_lines.head_line(row, width, ticked=self._ticked(row), by_default=by_default, frame=frame)

    def _next_frame(self) -> None:
        if self.in_front is self and any(each.state == "verified" for each in self.overview.status.mounts):
            self._frame += 1
            self.rows.refresh()

    def _describe(self) -> None:
        if row := self.rows.chosen:
            self._details.update(head_lines.details(row, self.now(), by_default=self._read_by_default(row)))

    def on_rows_moved(self) -> None:
        self._describe()

    def _head(self) -> HeadSummary | None:
        head = self.rows.chosen.head if self.rows.chosen else None
        if head is None:
            self.tell(say("This head was deleted. Space and Enter unmount it."), "yellow")
        return head

    def action_tick(self) -> None:
        if row := self.rows.chosen:
            if self._wanted.pop(row.name, None) is None:
                self._wanted[row.name] = not row.mount
            self._show_wanted()

    def action_discard(self) -> None:
        self._wanted = {}
        self._show_wanted()

    def _show_wanted(self) -> None:
        names = ", ".join(row.name for row in self.rows.items if self._ticked(row))
        plan = say("Enter: recall will read {heads}.", heads=names or say("no head"))
        self.tell(plan if self._wanted else "", "cyan")
        self.rows.refresh()
        self.draw_frame()

    def action_apply(self) -> None:
        if not self._wanted:
            self.tell(say("Nothing to apply. Space ticks a head."))
            return
        mount = [name for name, wanted in self._wanted.items() if wanted]
        unmount = [name for name, wanted in self._wanted.items() if not wanted]
        if not self.writing:
            self.write(lambda store: store.mounts.change(mount=mount, unmount=unmount), self._applied)

    def _applied(self, selection: Selection) -> None:
        names = [mount.head for mount in selection.mounts]
        self.tell(say("Recall now reads {heads}.", heads=", ".join(names) or say("no head")), "green")
        self._warn_if_unread(selection)

    def _warn_if_unread(self, selection: Selection) -> None:
        if selection.head and all(mount.head != selection.head for mount in selection.mounts):
            self.tell_also(say("Writes go to {head}, which is not mounted.", head=selection.head), "yellow")

    def action_switch(self) -> None:
        def done(selection: Selection) -> None:
            self.tell(say("Writes now go to {head}.", head=selection.head), "green")

        if head := self._head():
            self.write(lambda store: store.mounts.switch(head.name), done)

    def action_automatic(self) -> None:
        def toggle(store: Store, name: str) -> Automatic:
            return store.intake.auto_on(sorted({*store.intake.auto().targets} ^ {name}))

        def done(state: Automatic) -> None:
            into = say("Automatic intake goes into {heads}.", heads=", ".join(state.targets))
            self.tell(into if state.targets else say("Automatic intake is off."), "green")

        if head := self._head():
            self.write(lambda store: toggle(store, head.name), done)

    def action_undo(self) -> None:
        def done(result: Undone) -> None:
            undone = result.undone
            self._undone.append(undone.id)
            what = {"kind": retold(undone.kind), "changes": changes_of(undone)}
            self.in_front.tell(say("Undid {kind} ({changes}). U redoes it.", **what), "green")

        self.write(lambda store: store.operations.undo(), done)

    def action_redo(self) -> None:
        if not self._undone:
            self.in_front.tell(say("Nothing to redo."))
            return
        number = self._undone.pop()
        self.write(
            lambda store: store.operations.redo(number), lambda _: self.in_front.tell(say("Redone."), "green")
        )

    async def action_new(self) -> None:
        def done(head: HeadSummary) -> None:
            self._follow = head.name
            self.tell(say("Made {head}. Space and Enter mount it.", head=head.name), "green")

        await self.open(new_head_page(done))

    async def action_rename(self) -> None:
        if not (head := self._head()):
            return
        old = head.name

        def done(renamed: HeadSummary) -> None:
            self._follow = renamed.name
            if old in self._wanted:
                self._wanted[renamed.name] = self._wanted.pop(old)
            self.tell(say("Renamed {old} to {new}.", old=old, new=renamed.name), "green")

        title = say("Rename {head}", head=old)
        await self.open(NamingPage(title, old, lambda store, name: store.heads.rename(old, name), done))

    async def action_history(self) -> None:
        if head := self._head():
            await self.open(HistoryPage(head.name))

    async def action_search(self) -> None:
        status, row = self.overview.status, self.rows.chosen
        read = [mount.head for mount in status.mounts] if status.mount_scope else [status.head or ""]
        await self.open(SearchPage(read, row.name if row and row.head else None))

    async def action_intake(self) -> None:
        await self.open(SessionsPage())

    async def action_activity(self) -> None:
        await self.open(ActivityPage())

    async def action_help(self) -> None:
        await self.open(HelpPage())
