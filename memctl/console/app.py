"""The console as a whole: its caller, language, colours and first screen."""

import os

from rich.terminal_theme import TerminalTheme
from rich.traceback import Traceback
from textual.app import App
from textual.theme import Theme

from memctl.api.store import Store
from memctl.console.lanes import Lanes
from memctl.console.overview import overview_of
from memctl.console.pages.heads import HeadsPage
from memctl.console.words import LANGUAGE, language_of
from memctl.places import is_on

_THEME = Theme(
    name="memctl",
    primary="#6cb6ff",
    foreground="#d8dee9",
    background="#14171c",
    surface="#1b1f26",
    panel="#29313d",
)
# Black, red, green, yellow, blue, magenta, cyan and white, which the pages use by name.
_NAMED_COLOURS = ("14171c", "f4857f", "7fcf8f", "e6c06b", "6cb6ff", "d2a8ff", "76d0dc", "ffffff")
_RGB = [(red, green, blue) for red, green, blue in map(bytes.fromhex, _NAMED_COLOURS)]


class Console(App[None]):
    TITLE = "memctl"
    CSS_PATH = "console.tcss"
    ENABLE_COMMAND_PALETTE = False

    def __init__(
        self,
        store: Store,
        *,
        language: str | None = None,
        reduce_motion: bool = False,
        session: str | None = None,
    ) -> None:
        """It reads the store, so that one which cannot be opened is reported before the screen is taken."""
        # With ANSI colours Textual takes colour away under NO_COLOR; with others it would draw greys.
        super().__init__(ansi_color="NO_COLOR" in os.environ)
        env = dict(store.caller.env)
        # `--head` only places the cursor: with it, reads would pass the mounts by.
        start = store.caller.head and store.status().head
        env.pop("MEMCTL_HEAD", None)
        if session is not None:
            store.mounts.status(session=session)
            env["MEMCTL_SESSION"] = session
        self.store = store.as_caller(env=env, via="console")
        self.session = env.get("MEMCTL_SESSION") or None
        self.lanes = Lanes(self.store)
        LANGUAGE.set(language or language_of(env))
        self.moves = self.animation_level != "none" and not (
            reduce_motion or env.get("NO_COLOR") or is_on(env.get("MEMCTL_REDUCE_MOTION"))
        )
        self.animation_level = "none"
        self.register_theme(_THEME)
        self.ansi_theme_dark = TerminalTheme(_RGB[0], (216, 222, 233), _RGB)
        self.theme = "ansi-dark" if self.no_color else _THEME.name
        self.home = HeadsPage(overview_of(self.store), start)

    def get_default_screen(self) -> HeadsPage:
        return self.home

    def action_help_quit(self) -> None:
        """Ctrl+C quits, where Textual would only say how to."""
        self.exit()

    def _fatal_error(self) -> None:
        """Textual's own report prints local variables, which may be keys or memory text."""
        self.panic(Traceback())
