"""What the keys and the mount states mean."""

from memctl.console.page import Keys, bound
from memctl.console.pages.confirming import ReadingPage
from memctl.console.text import cell, line, stacked
from memctl.console.words import say


class HelpPage(ReadingPage):
    BINDINGS = bound({"question_mark": "leave"})

    def __init__(self) -> None:
        keys = (
            ("↑ ↓  j k", say("Move. PgUp, PgDn, Home and End go further.")),
            ("Space", say("Tick or untick a head. Recall reads the mounted heads.")),
            ("Enter", say("Apply the ticks. Esc discards them.")),
            ("/", say("Search as you type.")),
            ("h", say("A head's versions, with diffs and rollback.")),
            ("i", say("Take a range of a session into one head or several.")),
            ("n  e", say("Make a head; rename one.")),
            ("w", say("Send new memories to this head.")),
            ("a", say("Turn automatic intake into this head on or off.")),
            ("b", say("Background work and past intakes, with retry.")),
            ("u  U", say("Undo your last change, wherever you made it; redo it.")),
        )
        states = (
            (say("○ pending"), "yellow", say("Mounted, and no recall has read it yet.")),
            (say("● verified"), "green", say("A recall has read this version.")),
            (say("! stale"), "red", say("It has changed since the last recall, or was deleted.")),
            ("@v4", "cyan", say("The mount is pinned to that version.")),
        )
        super().__init__(
            stacked(
                *(cell(line(key, "bold blue"), 12) + line(meaning) for key, meaning in keys),
                line(""),
                *(cell(line(state, style), 12) + line(meaning) for state, style, meaning in states),
            )
        )

    def heading(self) -> tuple[str, str]:
        return say("Help"), ""

    def keys(self) -> Keys:
        return [("Esc", say("back"))]
