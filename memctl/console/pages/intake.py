"""Starting an intake in three steps: a session, a range of its turns, and the heads."""

from rich.text import Text

from memctl.api.heads import HeadSummary
from memctl.api.sessions import Conversation
from memctl.api.store import Store
from memctl.console.activity_lines import span
from memctl.console.page import BROWSING, Keys, Page, bound
from memctl.console.pages.confirming import ConfirmingPage
from memctl.console.pages.intake_results import ResultsPage
from memctl.console.pages.naming import new_head_page
from memctl.console.text import cell, columns, gist, line, tick, version_number
from memctl.console.widgets import Rows
from memctl.console.words import ago, retold, say
from memctl.model.intakes import IntakeReport, Plan
from memctl.model.turns import Session, Turn


class SessionsPage(Page):
    BINDINGS = bound(BROWSING | {"enter": "next"})

    def __init__(self) -> None:
        super().__init__()
        self.rows: Rows[Session] = Rows(self._draw, self._header)

    def heading(self) -> tuple[str, str]:
        return say("Intake: which session?"), say("step {n} of 3", n=1)

    def keys(self) -> Keys:
        return [*([("Enter", say("next"))] if self.rows.items else []), ("Esc", say("back"))]

    def on_mount(self) -> None:
        def show(sessions: list[Session]) -> None:
            self.rows.show(sessions, if_empty=say("No sessions yet. Add one with: memctl ingest FILE"))
            self.draw_frame()

        self.read("list", lambda store: store.sessions.list(), show)

    def _header(self, width: int) -> Text:
        titles = (say("Session"), say("Source"), say("Turns"), say("Last turn"))
        return _session_columns(width, *(line(title, "dim") for title in titles))

    def _draw(self, session: Session, width: int) -> Text:
        name, source = gist(session.title or session.id, "bold"), line(session.source or "")
        when = line(ago(session.updated_at, self.now()), "dim")
        return _session_columns(width, name, source, line(f"{session.turns:,}"), when)

    async def action_next(self) -> None:
        if session := self.rows.chosen:
            await self.open(RangePage(session))


def _session_columns(width: int, *parts: Text) -> Text:
    name, source, turns, when = parts
    return columns(cell(name, min(width - 34, 60)), cell(source, 12), cell(turns, 6, right=True), when)


class RangePage(Page):
    BINDINGS = bound(BROWSING | {"space": "mark", "enter": "next"})

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.rows: Rows[Turn] = Rows(self._draw)
        self._marks: list[int] = []

    def heading(self) -> tuple[str, str]:
        name = self._session.title or self._session.id
        return say("Intake: which turns of {session}?", session=name), say("step {n} of 3", n=2)

    def keys(self) -> Keys:
        marking = say("end here") if len(self._marks) == 1 else say("start here")
        return [("Space", marking), ("Enter", say("next")), ("Esc", say("back"))]

    def on_mount(self) -> None:
        def show(conversation: Conversation) -> None:
            self.rows.show(conversation.turns)
            self._describe()

        self.read("list", lambda store: store.sessions.show(self._session.id), show)

    def _range(self) -> tuple[int, int]:
        """An end that is not marked is the session's own."""
        turns = self.rows.items
        first, last = sorted([*(self._marks or [turns[0].number]), turns[-1].number][:2])
        return first, last

    def _draw(self, turn: Turn, width: int) -> Text:
        first, last = self._range()
        inside = first <= turn.number <= last
        number = line(f"#{turn.number}", "green" if inside else "dim")
        return columns(
            line("┃" if inside else " ", "green")
            + cell(number, len(f"#{self.rows.items[-1].number}") + 1, right=True),
            cell(line(turn.speaker or retold(turn.role), "blue" if inside else "dim"), 9),
            line(say("(erased)"), "dim") if turn.erased else gist(turn.text, "" if inside else "dim"),
        )

    def _describe(self) -> None:
        if self.rows.items:
            first, last = self._range()
            self.tell(say("Turns {first} to {last} will be taken in.", first=first, last=last), "cyan")
        self.rows.refresh()
        self.draw_frame()

    def action_mark(self) -> None:
        if turn := self.rows.chosen:
            self._marks = [*self._marks, turn.number] if len(self._marks) == 1 else [turn.number]
            self._describe()

    def action_next(self) -> None:
        def go_on(plan: Plan) -> None:
            if self.in_front is self:
                self.app.push_screen(TargetsPage(plan))

        if self.rows.items:
            first, last = self._range()
            self.read(
                "list", lambda store: store.intake.plan(self._session.id, first=first, last=last), go_on
            )


class TargetsPage(Page):
    BINDINGS = bound(BROWSING | {"space": "tick", "enter": "run", "n": "new"})

    def __init__(self, plan: Plan) -> None:
        super().__init__()
        self._plan = plan
        self.rows: Rows[HeadSummary] = Rows(self._draw)
        self._ticked: set[str] = set()

    def heading(self) -> tuple[str, str]:
        return say("Intake: into which heads?"), say("step {n} of 3", n=3)

    def keys(self) -> Keys:
        acting = [("Space", say("tick")), ("n", say("new head")), ("Enter", say("take in"))]
        return [*acting, ("Esc", say("back"))]

    def on_mount(self) -> None:
        self.rows.show(self.console.home.overview.heads)
        self._describe()

    def _describe(self) -> None:
        plan = self._plan
        self.tell(say("{span}: about {tokens:,} tokens.", span=span(plan), tokens=plan.tokens), "cyan")
        if plan.host:
            self.tell_also(say("The turns will be sent to {host}.", host=plan.host), "yellow")

    def _draw(self, head: HeadSummary, width: int) -> Text:
        name = cell(line(head.name, "bold"), min(width - 14, 30))
        return (
            tick(head.name in self._ticked)
            + Text(" ")
            + columns(name, line(version_number(head.version), "dim"))
        )

    def action_tick(self) -> None:
        if head := self.rows.chosen:
            self._ticked ^= {head.name}
            self.rows.refresh()
            self._describe()

    async def action_new(self) -> None:
        def made(head: HeadSummary) -> None:
            self._ticked.add(head.name)
            self.rows.show([*self.rows.items, head], cursor=len(self.rows.items))
            self._describe()

        await self.open(new_head_page(made))

    async def action_run(self) -> None:
        plan = self._plan
        if not self._ticked:
            self.tell(say("Tick at least one head with Space."), "yellow")
        elif self.writing:
            return
        elif plan.large:
            question = say("Send about {tokens:,} tokens to {host}?", tokens=plan.tokens, host=plan.host)
            await self.open(ConfirmingPage(question, line(span(plan)), say("send"), self._run))
        else:
            self._run()

    def _run(self) -> None:
        plan, into = self._plan, sorted(self._ticked)

        def call(store: Store) -> IntakeReport:
            return store.intake.run(
                plan.session, into=into, first=plan.first, last=plan.last, allow_large=plan.large
            )

        self.write(call, self._ran, "intake")

    def _ran(self, report: IntakeReport) -> None:
        if self.in_front is not self:
            self.in_front.tell(say("The intake has ended. b lists its results."), "cyan")
            return
        while len(self.app.screen_stack) > 1:
            self.app.pop_screen()
        self.app.push_screen(ResultsPage(report))
