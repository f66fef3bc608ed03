"""What `log` is asked, and what it answers."""

from datetime import datetime

from msgspec import Struct

from memctl.model.items import Moment


class LogFilter(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Every condition that is given must hold. Text matches in any letter case."""

    since: Moment | None = None
    until: Moment | None = None
    author: str | None = None
    via: str | None = None
    action: str | None = None
    grep: str | None = None
    """Plain text in the message."""
    memory: str | None = None
    """The ID of a memory that the version added, changed or removed."""


EVERY_VERSION = LogFilter()


class LogEntry(Struct, frozen=True, kw_only=True):
    version: str
    id: str
    time: datetime
    message: str
    action: str
    author: str
    via: str
    added: int
    changed: int
    removed: int
    parents: list[str]
    """The ids of the version before it and the one merged in. In a graph, of the nearest that are listed."""
    tags: list[str]
    heads: list[str]
    """Those that are at this version now."""
    mounted: bool
