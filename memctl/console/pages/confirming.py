"""Asking before a change, with what it would do."""

from collections.abc import Callable

from rich.text import Text
from textual.app import ComposeResult

from memctl.console.page import BROWSING, Keys, Page, bound
from memctl.console.widgets import Pane
from memctl.console.words import say


class ReadingPage(Page):
    """One text that scrolls."""

    BINDINGS = bound(BROWSING)

    def __init__(self, text: Text) -> None:
        super().__init__()
        self.pane = Pane()
        self._text = text

    def body(self) -> ComposeResult:
        yield self.pane

    def on_mount(self) -> None:
        self.pane.show(self._text)

    def action_move(self, steps: int) -> None:
        self.pane.scroll_relative(y=steps, animate=False, immediate=True)

    def action_turn(self, pages: int) -> None:
        self.pane.turn(pages)


class ConfirmingPage(ReadingPage):
    BINDINGS = bound({"enter": "confirm", "y": "confirm", "n": "leave"})

    def __init__(self, question: str, preview: Text, verb: str, confirmed: Callable[[], object]) -> None:
        super().__init__(preview)
        self._question, self._verb, self._confirmed = question, verb, confirmed

    def heading(self) -> tuple[str, str]:
        return self._question, ""

    def keys(self) -> Keys:
        return [("Enter", self._verb), ("Esc", say("cancel"))]

    def action_confirm(self) -> None:
        self.action_leave()
        self._confirmed()
