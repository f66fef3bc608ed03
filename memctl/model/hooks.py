"""What an agent tells a hook and what it is told, whichever agent it is."""

from typing import Literal

from msgspec import Struct

Moment = Literal["start", "prompt", "stop", "compact", "end"]


class HookEvent(Struct, frozen=True, kw_only=True):
    moment: Moment
    agent: str
    session: str | None = None
    prompt: str | None = None
    reply: str | None = None
    transcript: str | None = None
    resumed: bool = False
    """The session goes on with all that it was given before."""
    planning: bool = False
    tentative: bool = False
    """The agent only considers compacting, and mostly will not."""


class HookAnswer(Struct, frozen=True, kw_only=True):
    context: str = ""
    """For the model."""
    message: str = ""
    """For the person."""


class Context(Struct, frozen=True, kw_only=True):
    """The block to put before a prompt. It is empty when there is nothing to say."""

    text: str = ""
    ids: list[str] = []
    left_out: int = 0
    """How many more would have been given in a larger budget."""
