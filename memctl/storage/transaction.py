"""What every engine's transaction offers. SQL is written once, with `?` for each parameter."""

import secrets
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from enum import Enum
from typing import Any, ClassVar, Literal

from pyroaring import BitMap

from memctl.model.tenant import EVERYONE

WAIT_SECONDS = 120.0
_SAME_FOR_EVERY_TENANT = frozenset(
    ("tenants", "live", "facets", "postings", "revised", "supersessions", "signs", "traits", "layouts")
)
"""The caches that are filled from whole tables. Each tenant has its own of any other."""

Row = tuple[Any, ...]
Caches = dict[str, dict[Any, Any]]


class Lane(Enum):
    """Whom a writer waits for. On SQLite that is every other writer, whatever the lane."""

    FREE = "free"
    """Only writers of the heads that it drafts. It writes nothing but objects and what they give."""
    GENERAL = "general"
    """Those, and the others in this lane."""
    USAGE = "usage"
    """The others in this lane."""
    ALONE = "alone"
    """Every writer."""


class Transaction(ABC):
    """One consistent look at the store, or one atomic change to it.

    In SQL, `IN (?*)` takes a list or a bitmap of any length as one parameter.
    """

    engine: ClassVar[Literal["sqlite", "postgres"]]

    def __init__(self) -> None:
        self.caches: Caches = {}
        self.commits = True
        self.tenant = EVERYONE

    @abstractmethod
    def stream(self, sql: str, *parameters: Any) -> Iterator[Row]: ...

    @abstractmethod
    def numbers(self, sql: str, *parameters: Any) -> BitMap:
        """The one integer column of a query. Packing it in SQL is several times quicker than rows."""

    @abstractmethod
    def run_many(self, sql: str, rows: Iterable[Sequence[Any]]) -> None: ...

    @abstractmethod
    def run_script(self, script: str) -> None:
        """One of the schema's scripts."""

    @abstractmethod
    def insert(self, sql: str, *parameters: Any) -> int:
        """Returns the new row's `n`, or 0 if `ON CONFLICT DO NOTHING` made none."""

    @abstractmethod
    def lock(self, name: str) -> None:
        """Wait for the writers that locked this name, and hold off others until the end."""

    @abstractmethod
    def settled_revision(self) -> int:
        """No revision up to this number is still to appear. Ask before reading what is to be cached."""

    @abstractmethod
    def damage(self) -> list[str]:
        """What the engine finds wrong with its own files."""

    @abstractmethod
    def restart(self) -> None:
        """Make reading possible again after `damage`, or after a read that failed."""

    @abstractmethod
    def stored_bytes(self) -> int: ...

    def loading(self, tables: Collection[str]) -> AbstractContextManager[None]:
        """Around filling these tables anew with rows that have their numbers already."""
        return nullcontext()

    def rows(self, sql: str, *parameters: Any) -> list[Row]:
        return list(self.stream(sql, *parameters))

    def row(self, sql: str, *parameters: Any) -> Row | None:
        rows = self.rows(sql, *parameters)
        return rows[0] if rows else None

    def value(self, sql: str, *parameters: Any) -> Any:
        row = self.row(sql, *parameters)
        return row[0] if row else None

    def run(self, sql: str, *parameters: Any) -> None:
        self.rows(sql, *parameters)

    def latest_revision(self) -> int:
        return int(self.value("SELECT max(n) FROM revisions") or 0)

    def meta(self, name: str) -> str | None:
        value: str | None = self.value("SELECT value FROM meta WHERE name = ?", name)
        return value

    def set_meta(self, name: str, value: str) -> None:
        self.run(
            "INSERT INTO meta VALUES (?, ?) ON CONFLICT (name) DO UPDATE SET value = ?", name, value, value
        )

    def cache(self, name: str, limit: int) -> dict[Any, Any]:
        """A place for facts that no later version can change; it starts afresh past `limit` entries.

        Readers share it. A writer gets its own, since what it sees may be rolled back.
        """
        caches = self.caches
        if self.tenant != EVERYONE and name not in _SAME_FOR_EVERY_TENANT:
            caches = self.cache("tenants", 256).setdefault(self.tenant, {})
        entries = caches.get(name)
        if entries is None or len(entries) > limit:
            entries = caches[name] = {}
        return entries

    def new_generation(self) -> None:
        """Make every process drop its caches. Call it after changing or deleting what was stored."""
        self.set_meta("generation", secrets.token_hex(8))
        self.caches = {}

    def discard(self) -> None:
        """Roll back at the end instead of committing."""
        self.commits = False
