"""What a feature has to say in `status`."""

from datetime import datetime

from msgspec import Struct


class Note(Struct, frozen=True):
    subject: str
    """A fixed word for scripts: `key`, `model`, `sleep`, `sync`, `export`, `hooks`."""
    message: str
    attention: bool = False
    """Whether somebody should act on it."""
    time: datetime | None = None
    """When it last happened."""
