"""A head's versions, newest first."""

from datetime import datetime
from itertools import islice

from msgspec import Struct

from memctl.history.views import View, version_label
from memctl.model.versions import Head, Version
from memctl.storage import lineage
from memctl.storage.sqlite import Transaction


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


def entry(head: Head, version: Version) -> LogEntry:
    return LogEntry(
        version=version_label(head, version),
        id=version.hash.hex(),
        time=version.time,
        message=version.message,
        action=version.action,
        author=version.author,
        via=version.via,
        added=version.added,
        changed=version.changed,
        removed=version.removed,
    )


def log(tx: Transaction, tip: View, limit: int | None) -> list[LogEntry]:
    """v0 is left out: no write made it."""
    written = (version for version in lineage.walk(tx, tip.version) if version.number)
    return [entry(tip.head, version) for version in islice(written, limit)]
