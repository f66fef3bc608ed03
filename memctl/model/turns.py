"""Sessions and their turns. They lie outside the heads, and memories cite them."""

from datetime import datetime
from typing import Literal

from msgspec import Struct

from memctl.model.items import Memory

Role = Literal["user", "assistant", "tool", "summary"]
SUMMARY_KIND = "summary"
"""The kind of a memory that sums up many turns."""
RESULT_CHARACTERS = 2000
"""A longer result is kept aside."""


class Said(Struct, frozen=True, kw_only=True):
    """A turn on its way into a session. A tool's call, in `text`, and its result are one turn."""

    role: Role
    text: str
    speaker: str | None = None
    time: datetime | None = None
    tool: str | None = None
    result: str | None = None


class Turn(Struct, frozen=True, kw_only=True):
    session: str
    number: int
    """From 1, in the order of arrival. A number is never used again."""
    parent: int | None
    role: Role
    speaker: str | None
    time: datetime
    text: str
    tool: str | None
    result: str | None
    tokens: int
    erased: bool
    """Purged, or deleted with its session. Its text is empty."""

    @property
    def citation(self) -> str:
        return citation(self.session, self.number)


class Session(Struct, frozen=True, kw_only=True):
    id: str
    title: str | None
    source: str | None
    user: str | None
    agent: str | None
    started_at: datetime
    updated_at: datetime
    turns: int
    """How many are not erased, on every branch."""
    position: int | None
    """The turn that the next one follows."""


def citation(session: str, number: int) -> str:
    """How a memory's `cites` names a turn."""
    return f"{session}#{number}"


def cited(text: str) -> tuple[str, int] | None:
    """The session and number, if the text is a citation."""
    session, _, number = text.rpartition("#")
    return (session, int(number)) if session and number.isdecimal() and len(number) < 10 else None


def turns_cited(memory: Memory) -> list[tuple[str, int]]:
    return [found for found in map(cited, memory.cites) if found]


def count_tokens(text: str) -> int:
    """An estimate that suits no one tokenizer: four ASCII characters to a token, and one of any other."""
    plain = len(text.encode("ascii", "ignore"))
    return (plain + 3) // 4 + len(text) - plain


def within_tokens(text: str, most: int) -> str:
    """The start of a text, of at most that many tokens."""
    text = text[: most * 4]
    while (over := count_tokens(text) - most) > 0:
        text = text[:-over]
    return text
