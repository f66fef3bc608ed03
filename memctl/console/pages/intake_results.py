"""What an intake did in each of its targets, and another try where it failed."""

from collections.abc import Iterator

from rich.text import Text
from textual.app import ComposeResult

from memctl.console.activity_lines import span, state_word
from memctl.console.diff_lines import MOST_ITEMS, counts, more
from memctl.console.page import BROWSING, Keys, Page, bound
from memctl.console.text import cell, columns, facts, gist, line, stacked
from memctl.console.widgets import Pane, Rows
from memctl.console.words import retold, say
from memctl.model.intakes import UNFINISHED, IntakeReport, Target


class ResultsPage(Page):
    BINDINGS = bound(BROWSING | {"r": "retry", "x": "abandon"})
    DEFAULT_CLASSES = "split"

    def __init__(self, report: IntakeReport) -> None:
        super().__init__()
        self._report = report
        self.rows: Rows[Target] = Rows(_target_line)
        self.pane = Pane()

    def body(self) -> ComposeResult:
        yield from (self.rows, self.pane)

    def heading(self) -> tuple[str, str]:
        return say("Intake of {span}", span=span(self._report)), say("intake {n}", n=self._report.id)

    def keys(self) -> Keys:
        acting = [("r", say("retry")), ("x", say("abandon"))] if self._unfinished() else []
        return [*acting, ("↑↓", say("choose")), ("PgDn", say("scroll")), ("Esc", say("back"))]

    def on_mount(self) -> None:
        self._show(self._report)

    def _show(self, report: IntakeReport) -> None:
        self._report = report
        unfinished = (n for n, target in enumerate(report.targets) if target.state in UNFINISHED)
        self.rows.show(report.targets, cursor=next(unfinished, None))
        self.on_rows_moved()

    def on_rows_moved(self) -> None:
        if target := self.rows.chosen:
            self.pane.show(stacked(*_details(target)))
        self.draw_frame()

    def _unfinished(self) -> list[str]:
        target = self.rows.chosen
        return [target.head] if target and target.state in UNFINISHED else []

    def action_retry(self) -> None:
        if (names := self._unfinished()) and not self.writing:
            self.write(lambda store: store.intake.retry(self._report.id, targets=names), self._show, "intake")

    def action_abandon(self) -> None:
        if (names := self._unfinished()) and not self.writing:
            self.write(lambda store: store.intake.abandon(self._report.id, targets=names), self._show)

    def action_turn(self, pages: int) -> None:
        self.pane.turn(pages)


def _target_line(target: Target, width: int) -> Text:
    updated = sum(change.action == "updated" for change in target.changes)
    return columns(
        cell(line(target.head, "bold"), 22),
        cell(state_word(target.state), 12),
        cell(counts(len(target.changes) - updated, updated, 0), 9),
        facts(
            say("{n:,} skipped", n=target.skipped) if target.skipped else None,
            say("{n:,} to review", n=len(target.reviews)) if target.reviews else None,
            say("{n} tries", n=target.attempts) if target.attempts > 1 else None,
        ),
    )


def _details(target: Target) -> Iterator[Text]:
    yield line(target.version or target.head, "bold")
    if target.error:
        yield line(retold(target.error), "red")
    if target.state == "noop":
        yield line(say("These turns hold nothing lasting that the head lacks."), "dim")
    if target.reviews:
        yield line(say("Decide on what waits with: memctl intake review"), "yellow")
    for change in target.changes[:MOST_ITEMS]:
        sign, style = ("~", "yellow") if change.action == "updated" else ("+", "green")
        yield gist(f"{sign} {change.memory.text}", style)
    if len(target.changes) > MOST_ITEMS:
        yield more(len(target.changes) - MOST_ITEMS)
