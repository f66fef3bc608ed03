"""Background work, past intakes and recent operations, in full."""

from rich.text import Text
from textual.app import ComposeResult

from memctl.api.operations import OperationEntry
from memctl.api.store import Store
from memctl.console.activity_lines import Activity, activity_in, activity_line, activity_parts
from memctl.console.overview import overview_of
from memctl.console.page import BROWSING, Keys, Page, bound
from memctl.console.pages.intake_results import ResultsPage
from memctl.console.text import facts, stacked
from memctl.console.widgets import Pane, Rows
from memctl.console.words import say
from memctl.model.intakes import IntakeReport
from memctl.model.phrases import local_time


class ActivityPage(Page):
    BINDINGS = bound(BROWSING | {"enter": "results"})

    def __init__(self) -> None:
        super().__init__()
        self.rows: Rows[Activity] = Rows(lambda item, _: activity_line(item, self.now()))
        self.pane = Pane()

    def body(self) -> ComposeResult:
        yield from (self.rows, self.pane)

    def heading(self) -> tuple[str, str]:
        return say("Activity"), ""

    def keys(self) -> Keys:
        opening = [("Enter", say("results and retry"))] if isinstance(self.rows.chosen, IntakeReport) else []
        return [*opening, ("Esc", say("back"))]

    def on_screen_resume(self) -> None:
        def show(items: list[Activity]) -> None:
            self.rows.show(items, if_empty=say("Nothing has happened yet."))
            self.on_rows_moved()

        self.read("list", _everything, show)

    def on_rows_moved(self) -> None:
        item, now = self.rows.chosen, self.now()
        lines = [activity_parts(item, now)[1] if item else Text()]
        if isinstance(item, OperationEntry):
            author = say("{author} via {via}", author=item.author, via=item.via)
            lines.append(facts(local_time(item.time, now), author, say("operation {n}", n=item.id)))
        self.pane.show(stacked(*lines))
        self.draw_frame()

    async def action_results(self) -> None:
        if isinstance(report := self.rows.chosen, IntakeReport):
            await self.open(ResultsPage(report))


def _everything(store: Store) -> list[Activity]:
    """An unfinished intake is listed however old it is."""
    intakes = {each.id: each for each in (*store.intake.list(unfinished=True), *store.intake.list())}
    return activity_in(overview_of(store), intakes.values())
