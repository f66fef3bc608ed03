"""The list, the field and the scrolling pane that the pages are made of."""

from collections.abc import Callable, Sequence

from rich.text import Text
from textual import events
from textual.containers import VerticalScroll
from textual.geometry import Region, Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip
from textual.widgets import Input, Static

from memctl.console.text import cell, line, wrapped
from memctl.model.escaping import escaped

_GUTTER = 2


class Rows[T](ScrollView, can_focus=False):
    """A list with a cursor. Only the rows in sight are drawn, so its length costs nothing."""

    COMPONENT_CLASSES = {"rows--cursor"}  # noqa: RUF012

    class Moved(Message):
        """Another item is under the cursor."""

    def __init__(self, draw: Callable[[T, int], Text], header: Callable[[int], Text] | None = None) -> None:
        """Both functions are given the width in cells."""
        super().__init__()
        self._draw, self._header = draw, header
        self._top = 1 if header else 0
        self._if_empty = ""
        self.items: Sequence[T] = ()
        self.cursor = 0

    @property
    def chosen(self) -> T | None:
        return self.items[self.cursor] if self.items else None

    def show(self, items: Sequence[T], *, cursor: int | None = None, if_empty: str = "") -> None:
        self.items, self._if_empty = items, if_empty
        self.virtual_size = Size(0, len(items) + self._top)
        self._place(self.cursor if cursor is None else cursor)

    def move(self, steps: int) -> None:
        before = self.cursor
        self._place(before + steps)
        if self.cursor != before:
            self.post_message(self.Moved())

    def _place(self, index: int) -> None:
        before, self.cursor = self.cursor, max(0, min(index, len(self.items) - 1))
        if self.cursor != before:
            self._bring_into_sight()
            self.call_after_refresh(self._bring_into_sight)
        self.refresh()

    def _bring_into_sight(self) -> None:
        wanted = Region(0, self.cursor, 1, 1 + self._top)
        self.scroll_to_region(wanted, animate=False, immediate=True, x_axis=False)

    def on_resize(self) -> None:
        self._bring_into_sight()

    def on_click(self, event: events.Click) -> None:
        if (at := event.get_content_offset(self)) and at.y >= self._top:
            self.move(self.scroll_offset.y + at.y - self._top - self.cursor)

    def render_line(self, y: int) -> Strip:
        width, style = self.scrollable_content_region.width, self.rich_style
        index, inner = self.scroll_offset.y + y - self._top, width - _GUTTER - 1
        pointer, row = " ", Text()
        if not self.items:
            row = line(self._if_empty if y == 0 else "", "dim")
        elif self._header and y == 0:
            row = self._header(inner)
        elif index < len(self.items):
            row = self._draw(self.items[index], inner)
            if index == self.cursor:
                pointer, style = "▌", style + self.get_component_rich_style("rows--cursor")
        drawn = Text.assemble((pointer, "blue"), " ", cell(row, inner), " ", end="")
        return Strip(drawn.render(self.app.console)).apply_style(style).adjust_cell_length(width, style)


class Field(Input):
    """One line to type in. Control characters that are pasted are spelled out."""

    def replace(self, text: str, start: int, end: int) -> None:
        super().replace(escaped(text.replace("\t", " ")), start, end)


class Prose(Static):
    """Text of any number of lines, wrapped to the width."""

    def __init__(self, id: str | None = None) -> None:
        super().__init__(id=id, markup=False)
        self._shown, self._wrapped_to = Text(), 0

    def show(self, text: Text) -> None:
        self._shown, self._wrapped_to = text, self.size.width or self.app.size.width
        self.update(wrapped(text, self._wrapped_to))

    def on_resize(self) -> None:
        if self.size.width != self._wrapped_to:
            self.show(self._shown)


class Pane(VerticalScroll, can_focus=False):
    """The details of what is under the cursor."""

    def __init__(self) -> None:
        self._text = Prose()
        super().__init__(self._text)

    def show(self, text: Text) -> None:
        self._text.show(text)
        self.visible = bool(text)
        self.scroll_home(animate=False)

    def turn(self, pages: int) -> None:
        self.scroll_relative(y=pages * max(self.size.height - 1, 1), animate=False, immediate=True)
