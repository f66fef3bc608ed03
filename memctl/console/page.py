"""What every screen shares: a title, a message, the list of keys, and the way to the API."""

from collections.abc import Callable, Iterable
from datetime import datetime
from typing import TYPE_CHECKING, Any, cast

from rich.cells import cell_len
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.screen import Screen
from textual.widgets import Static

from memctl.api.store import Store
from memctl.console.lanes import Reading, Writing
from memctl.console.text import cell, line, stacked
from memctl.console.widgets import Prose, Rows
from memctl.console.words import failure, retold, say
from memctl.model.errors import MemctlError

if TYPE_CHECKING:
    from memctl.console.app import Console

Keys = list[tuple[str, str]]
_TO_THE_END = 10**9


def bound(actions: dict[str, str]) -> list[BindingType]:
    """With priority a key is handled before the next is read, so keys typed ahead reach the right page."""
    return [Binding(key, action, priority=True) for key, action in actions.items()]


ARROWS = {"up": "move(-1)", "down": "move(1)", "pageup": "turn(-1)", "pagedown": "turn(1)"}
BROWSING = ARROWS | {
    "k": "move(-1)",
    "j": "move(1)",
    "home": f"move(-{_TO_THE_END})",
    "end": f"move({_TO_THE_END})",
    "q": "leave",
    "escape": "leave",
}
"""For a page with nothing to type in."""


class Page(Screen[None], inherit_bindings=False):
    BINDINGS = [Binding("ctrl+c", "app.quit", priority=True)]  # noqa: RUF012
    rows: Rows[Any]

    def __init__(self) -> None:
        super().__init__()
        self._heading = Static(id="heading", markup=False)
        self._message = Prose(id="message")
        self._keys = Static(id="keys", markup=False)
        self._told: list[Text] = []
        self.writing = 0
        """How many of this page's changes are under way."""

    @property
    def console(self) -> Console:
        return cast("Console", self.app)

    def now(self) -> datetime:
        return self.console.store.caller.now()

    def body(self) -> ComposeResult:
        yield self.rows

    def heading(self) -> tuple[str, str]:
        """What the page is, and a remark for the right of it."""
        raise NotImplementedError

    def keys(self) -> Keys:
        raise NotImplementedError

    def reload(self) -> None:
        """Called after each change, on the first page and the one in front."""

    def compose(self) -> ComposeResult:
        yield self._heading
        yield from self.body()
        yield self._message
        yield self._keys

    def on_resize(self) -> None:
        self.draw_frame()

    def draw_frame(self) -> None:
        width = self.app.size.width - 4
        title, remark = self.heading()
        left = Text.assemble(("memctl", "bold blue"), "  ", line(title, "bold"))
        right = line(say("Working…"), "yellow") if self.writing else line(remark, "dim")
        room = min(right.cell_len, max(width - left.cell_len - 2, width // 3))
        self._heading.update(cell(left, width - room - 1) + Text(" ") + cell(right, room, right=True))
        self._keys.update(stacked(*_key_lines(self.keys(), width)))

    def tell(self, text: str = "", style: str = "") -> None:
        """Replaces the message."""
        self._told = []
        self.tell_also(text, style)

    def tell_also(self, text: str, style: str) -> None:
        if text and line(text) not in self._told:
            self._told.append(line(text, style))
        self._message.show(stacked(*self._told))

    def fail(self, error: MemctlError) -> None:
        self.tell(failure(error), "red")

    @property
    def in_front(self) -> Page:
        return cast("Page", self.app.screen)

    def read[T](
        self,
        lane: Reading,
        call: Callable[[Store], T],
        then: Callable[[T], object],
        failed: Callable[[MemctlError], object] | None = None,
    ) -> None:
        """It takes the place of this page's last read in the lane, whose answer is no longer wanted."""

        async def work() -> None:
            try:
                result, notices = await self.console.lanes.call(lane, call)
            except MemctlError as error:
                (failed or self.fail)(error)
                return
            then(result)
            self._pass_on(notices)

        # Not `work()`: a worker that is cancelled before it starts would leave that unawaited.
        self.run_worker(cast("Any", work), group=lane, exclusive=True)

    def write[T](
        self, call: Callable[[Store], T], then: Callable[[T], object], lane: Writing = "write"
    ) -> None:
        """It is carried out and reported even if the page is closed meanwhile."""
        console = self.console

        async def work() -> None:
            try:
                result, notices = await console.lanes.call(lane, call)
            except MemctlError as error:
                self.in_front.fail(error)
            else:
                then(result)
                self.in_front._pass_on(notices)
            self.writing -= 1
            self.draw_frame()
            for page in {console.home, self.in_front}:
                page.reload()

        self.writing += 1
        self.draw_frame()
        console.run_worker(work(), group=lane)

    def _pass_on(self, notices: Iterable[str]) -> None:
        for notice in notices:
            self.tell_also(retold(notice), "yellow")

    async def open(self, page: Page) -> None:
        self.tell()
        await self.app.push_screen(page)

    def action_move(self, steps: int) -> None:
        self.rows.move(steps)

    def action_turn(self, pages: int) -> None:
        self.rows.move(pages * max(self.rows.size.height - 2, 1))

    def action_leave(self) -> None:
        if self.in_front is self:
            self.app.pop_screen()


def _key_lines(keys: Keys, width: int) -> list[Text]:
    """A key is never parted from its meaning."""
    lines = [Text()]
    for key, meaning in keys:
        if lines[-1].cell_len + cell_len(f"  {key} {meaning}") > width:
            lines.append(Text())
        lines[-1] += Text.assemble("  " if lines[-1] else "", (key, "bold blue"), " ", meaning)
    return lines
