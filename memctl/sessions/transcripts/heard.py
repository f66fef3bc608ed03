"""What every reader yields, and what it carries from one record to the next."""

from collections import Counter
from datetime import datetime
from typing import Any

from msgspec import Struct, field

from memctl.model.errors import BadInput
from memctl.model.times import parse_time
from memctl.model.turns import Said

Record = dict[str, Any]


class Heard(Struct, frozen=True, kw_only=True):
    """One turn of a transcript."""

    session: str
    source: str
    said: Said
    key: str | None = None
    """Its name in the transcript. Without one it is known by its words, and by how often they came before."""
    continues: bool = False
    """It is more of a reply whose start an earlier run has read."""
    title: str | None = None
    folder: str | None = None


class Carried(Struct):
    """What a reader needs in order to go on in the middle of a file. It holds no text."""

    session: str | None = None
    folder: str | None = None
    last: str | None = None
    """A fingerprint of the last turn that was read."""
    has_events: bool = False
    is_subagent: bool = False


class Reading(Struct, kw_only=True):
    """One file, while it is being read."""

    stem: str
    now: datetime
    carried: Carried
    recognised: bool = False
    unknown: Counter[str] = field(default_factory=Counter)
    held: list[Heard] = []
    """Turns that the next record may still add to or overrule."""
    openings: Counter[str] = field(default_factory=Counter)

    def time(self, value: object) -> datetime | None:
        if isinstance(value, bool) or not isinstance(value, str | int | float):
            return None
        try:
            return parse_time(value, self.now)
        except BadInput:
            return None


def table(value: object) -> Record:
    """Layouts drift, so a value of another type than expected counts as absent."""
    return value if isinstance(value, dict) else {}


def listed(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


def label(value: object) -> str | None:
    return (whole(str(value)).strip() or None) if isinstance(value, str | int) else None


def whole(text: str) -> str:
    """Without the half of an emoji that a program leaves where it cuts a string."""
    return text if text.isascii() else text.encode(errors="replace").decode()


def texts_in(content: object) -> list[str]:
    """The text of a message whose content is a string or a list of blocks."""
    blocks = content if isinstance(content, list) else [content]
    found = (table(block).get("text") if _is_text(block) else block for block in blocks)
    return [whole(text).strip() for text in found if isinstance(text, str) and text.strip()]


def _is_text(block: object) -> bool:
    return (
        isinstance(block, dict)
        and str(block.get("type", "text")).lower() in ("text", "input_text", "output_text")
        and not block.get("thought")
    )
