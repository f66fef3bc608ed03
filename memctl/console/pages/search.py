"""Recall, as you type."""

from collections.abc import Sequence
from functools import partial

from rich.text import Text
from textual.app import ComposeResult

from memctl.api.store import Store
from memctl.console.page import ARROWS, Keys, Page, bound
from memctl.console.text import cell, columns, facts, gist, line, paragraph, stacked
from memctl.console.widgets import Field, Pane, Rows
from memctl.console.words import ago, retold, say
from memctl.model.errors import MemctlError
from memctl.model.filters import Filter
from memctl.model.hits import Hit, RecallOptions
from memctl.model.items import Memory
from memctl.model.phrases import local_time

_MOST_SHOWN = 20
_WIDEST_HEAD = 14


class SearchPage(Page):
    BINDINGS = bound(ARROWS | {"escape": "leave", "tab": "scope"})
    DEFAULT_CLASSES = "split"

    def __init__(self, mounted: list[str], head: str | None) -> None:
        """Tab changes between the `mounted` heads and `head` alone."""
        super().__init__()
        self._mounted, self._head = mounted, head
        self._at: str | None = None
        self.field = Field(placeholder=say("Type to search"), select_on_focus=False)
        self.rows: Rows[Memory] = Rows(self._draw)
        self.pane = Pane()
        self.answered: str | None = None
        """The query that the rows are for."""

    def body(self) -> ComposeResult:
        yield from (self.field, self.rows, self.pane)

    def heading(self) -> tuple[str, str]:
        title = say("Search {heads}", heads=self._at or ", ".join(self._mounted) or say("no head"))
        if self.answered != self.field.value.strip():
            return title, say("Searching…")
        count = len(self.rows.items)
        return title, say("hits: {n}", n=count) if self.answered else say(
            "last written first"
        ) if count else ""

    def keys(self) -> Keys:
        other = say("mounted heads") if self._at else say("only {head}", head=self._head)
        scope = [("Tab", other)] if self._head and self._mounted != [self._head] else []
        moving = [("↑↓", say("choose")), ("PgDn", say("scroll"))] if self.rows.items else []
        return [*moving, *scope, ("Esc", say("back"))]

    def on_mount(self) -> None:
        self.field.cursor_blink = self.console.moves
        self.set_focus(self.field)
        self._search()

    def on_input_changed(self) -> None:
        self._search()

    def action_scope(self) -> None:
        self._at, self.answered = None if self._at else self._head, None
        self._search()

    def _search(self) -> None:
        query, at, session = self.field.value.strip(), self._at, self.console.session

        def found(store: Store) -> Sequence[Memory]:
            if not query:
                return store.memories.list(at=at, limit=_MOST_SHOWN)
            # Unlike `recall` it counts no usage, which half-typed queries would distort.
            options = RecallOptions(k=_MOST_SHOWN, at=at, where=Filter(session=session))
            [hits] = store.search.recall_each([query], options)
            return hits

        self.read("search", found, partial(self._show, query), partial(self._broke, query))
        self.draw_frame()

    def _show(self, query: str, found: Sequence[Memory]) -> None:
        nothing = say("No memory matches.") if query else say("No memories here yet.")
        self._answer(query, found, nothing)
        self.tell()

    def _broke(self, query: str, error: MemctlError) -> None:
        self._answer(query, [], say("The search failed."))
        self.fail(error)

    def _answer(self, query: str, found: Sequence[Memory], if_empty: str) -> None:
        self.answered = query
        self.rows.show(found, cursor=0, if_empty=if_empty)
        self.on_rows_moved()
        self.draw_frame()

    def _draw(self, memory: Memory, width: int) -> Text:
        if not isinstance(memory, Hit):
            return columns(cell(line(ago(memory.created_at, self.now()), "dim"), 10), gist(memory.text))
        widest = max(line(each.head).cell_len for each in self.rows.items if isinstance(each, Hit))
        head = cell(line(memory.head, "blue"), min(widest, _WIDEST_HEAD))
        return columns(line(f"{memory.score:.2f}", "green"), head, gist(memory.text))

    def on_rows_moved(self) -> None:
        memory = self.rows.chosen
        if memory is None:
            self.pane.show(Text())
            return
        tags = " ".join(f"#{tag}" for tag in memory.tags)
        about = [facts(retold(memory.kind), tags, local_time(memory.created_at, self.now()), memory.id)]
        if isinstance(memory, Hit):
            about.append(facts(say("Why: {reasons}", reasons=", ".join(map(retold, memory.why)))))
        self.pane.show(stacked(paragraph(memory.text), Text(), *about))

    def action_turn(self, pages: int) -> None:
        self.pane.turn(pages)
