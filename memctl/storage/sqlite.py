"""The SQLite engine: opening, locking, transactions and its errors."""

import json
import secrets
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import apsw
from pyroaring import AbstractBitMap, BitMap

from memctl.model.errors import MemctlError, StoreBusy, StoreUnavailable
from memctl.model.tenant import EVERYONE

WAIT_SECONDS = 120.0
_SAME_FOR_EVERY_TENANT = frozenset(
    ("tenants", "live", "facets", "postings", "revised", "supersessions", "signs", "traits", "layouts")
)
"""The caches that are filled from whole tables. Each tenant has its own of any other."""

Row = tuple[Any, ...]
Caches = dict[str, dict[Any, Any]]


class StoreDamaged(StoreUnavailable):
    """Part of the file cannot be read."""


class WrongKey(StoreUnavailable):
    """The file's first page does not decrypt."""


class Transaction:
    """One consistent look at the store, or one atomic change to it.

    In SQL, `IN (?*)` takes a list or a bitmap of any length as one parameter.
    """

    def __init__(self, connection: apsw.Connection) -> None:
        self.connection = connection
        self.caches: Caches = {}
        self.commits = True
        self.tenant = EVERYONE

    def stream(self, sql: str, *parameters: Any) -> Iterator[Row]:
        if "?*" in sql:
            sql = sql.replace("?*", "SELECT value FROM json_each(?)")
            parameters = tuple(
                json.dumps(list(each)) if isinstance(each, list | set | tuple | AbstractBitMap) else each
                for each in parameters
            )
        return self.connection.execute(sql, parameters)

    def rows(self, sql: str, *parameters: Any) -> list[Row]:
        return list(self.stream(sql, *parameters))

    def row(self, sql: str, *parameters: Any) -> Row | None:
        rows = self.rows(sql, *parameters)
        return rows[0] if rows else None

    def value(self, sql: str, *parameters: Any) -> Any:
        row = self.row(sql, *parameters)
        return row[0] if row else None

    def numbers(self, sql: str, *parameters: Any) -> BitMap:
        """The one integer column of a query. Packing it in SQL is several times quicker than rows."""
        packed = self.value(f"WITH found (n) AS ({sql}) SELECT json_group_array(n) FROM found", *parameters)
        return BitMap(json.loads(packed))

    def run(self, sql: str, *parameters: Any) -> None:
        self.rows(sql, *parameters)

    def run_many(self, sql: str, rows: Iterable[Sequence[Any]]) -> None:
        self.connection.executemany(sql, rows)

    def insert(self, sql: str, *parameters: Any) -> int:
        """Returns the new row's `n`."""
        self.connection.execute(sql, parameters)
        return self.connection.last_insert_rowid()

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

    def damage(self) -> list[str]:
        return [str(line) for (line,) in self.rows("PRAGMA integrity_check(5)") if line != "ok"]

    def restart(self) -> None:
        """Begin again as a reader. After one damaged page, the engine fails every read of a transaction."""
        self.connection.execute("ROLLBACK; BEGIN" if self.connection.in_transaction else "BEGIN")

    def tables(self) -> set[str]:
        """Without the tables that the engine keeps for itself."""
        sql = "SELECT name FROM pragma_table_list WHERE schema = 'main' AND type IN ('table', 'virtual')"
        return {name for (name,) in self.rows(sql) if not name.startswith("sqlite_")}


def files_of(path: Path) -> list[Path]:
    """A database's journals, then the file itself."""
    return [Path(f"{path}{ending}") for ending in ("-wal", "-shm", "-journal", "")]


def connect(
    path: str, key: bytes | None, *, create: bool = False, frozen: bool = False, authenticate: bool = True
) -> apsw.Connection:
    """A `frozen` file is read with no lock or journal. Without `authenticate`, a damaged page is no error."""
    if frozen:
        path, flags = f"{Path(path).as_uri()}?immutable=1", apsw.SQLITE_OPEN_READONLY | apsw.SQLITE_OPEN_URI
    else:
        flags = apsw.SQLITE_OPEN_READWRITE | (apsw.SQLITE_OPEN_CREATE if create else 0)
    connection = apsw.Connection(path, flags=flags)
    connection.set_busy_timeout(int(WAIT_SECONDS * 1000))
    if key:
        connection.pragma("cipher", "sqlcipher")
        connection.pragma("legacy", 4)
        if not authenticate:
            connection.pragma("hmac_check", 0)
        connection.pragma("key", f"x'{key.hex()}'")
    # Temporary files would not be encrypted.
    connection.pragma("temp_store", "memory")
    connection.pragma("cache_size", -32_000)
    connection.pragma("journal_size_limit", 8 * 2**20)
    connection.pragma("fullfsync", True)
    if create:
        connection.pragma("journal_mode", "wal")
    return connection


@contextmanager
def transaction(
    connection: apsw.Connection, *, write: bool, durable: bool = True, wait: float = WAIT_SECONDS
) -> Iterator[Transaction]:
    connection.set_busy_timeout(int(wait * 1000))
    if write:
        connection.pragma("synchronous", "full" if durable else "normal")
    connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")
    try:
        tx = Transaction(connection)
        yield tx
        if tx.commits:
            connection.execute("COMMIT")
    finally:
        if connection.in_transaction:
            connection.execute("ROLLBACK")


@contextmanager
def named_errors(path: str) -> Iterator[None]:
    """Turn the engine's failures into errors that say what to do."""
    try:
        yield
    except apsw.Error as error:
        named = _named(error, path)
        if named is None:
            raise
        raise named from error


def _named(error: apsw.Error, path: str) -> MemctlError | None:
    match error:
        case apsw.NotADBError():
            return WrongKey(
                f"the key does not open {path}: it is the wrong key, or the file is damaged",
                hint="Put its own key back with `memctl key restore FILE`. The store was left untouched.",
            )
        case apsw.CorruptError():
            return StoreDamaged(f"{path} is damaged", hint="Run `memctl fsck` to see how far.")
        case apsw.BusyError() | apsw.LockedError():
            return StoreBusy(f"another process is holding {path}", hint="Try again when it has finished.")
        case apsw.FullError():
            return StoreUnavailable(
                f"the disk that holds {path} is full", hint="Free some space and try again."
            )
        case apsw.ReadOnlyError() | apsw.CantOpenError() | apsw.PermissionsError() | apsw.IOError():
            return StoreUnavailable(
                f"cannot use {path}: {error}", hint="Check the folder's permissions and the free disk space."
            )
    return None
