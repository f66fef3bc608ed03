"""Typing a head's name."""

from collections.abc import Callable

from textual.app import ComposeResult
from textual.widgets import Static

from memctl.api.heads import HeadSummary
from memctl.api.store import Store
from memctl.console.page import Keys, Page, bound
from memctl.console.text import line
from memctl.console.widgets import Field
from memctl.console.words import say

Done = Callable[[HeadSummary], object]


class NamingPage(Page):
    """It stays open, with what was typed, until the store has accepted the name."""

    BINDINGS = bound({"escape": "leave"})

    def __init__(self, title: str, name: str, call: Callable[[Store, str], HeadSummary], done: Done) -> None:
        super().__init__()
        self._asked, self._call, self._done = title, call, done
        self.field = Field(name)

    def body(self) -> ComposeResult:
        yield Static(line(say("Name"), "dim"), classes="label")
        yield self.field

    def heading(self) -> tuple[str, str]:
        return self._asked, ""

    def keys(self) -> Keys:
        return [("Enter", say("save")), ("Esc", say("cancel"))]

    def on_mount(self) -> None:
        self.field.cursor_blink = self.console.moves
        self.set_focus(self.field)

    def on_input_submitted(self) -> None:
        name = self.field.value
        if not self.writing:
            self.write(lambda store: self._call(store, name), self._accepted)

    def _accepted(self, head: HeadSummary) -> None:
        self.action_leave()
        self._done(head)


def new_head_page(done: Done) -> NamingPage:
    return NamingPage(say("New head"), "", lambda store, name: store.heads.new(name), done)
