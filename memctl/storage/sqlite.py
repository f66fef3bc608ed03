"""The SQLite engine: opening, locking, transactions and its errors."""

import json
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import quote
from weakref import WeakSet

import apsw
from pyroaring import AbstractBitMap, BitMap

from memctl.model.errors import MemctlError, StoreBusy, StoreUnavailable
from memctl.storage.transaction import WAIT_SECONDS, Row, Transaction

IN_MEMORY = ":memory:"


class StoreDamaged(StoreUnavailable):
    """Part of the file cannot be read."""


class WrongKey(StoreUnavailable):
    """The file's first page does not decrypt."""


class SqliteTransaction(Transaction):
    engine = "sqlite"

    def __init__(self, connection: apsw.Connection) -> None:
        super().__init__()
        self.connection = connection
        self._streams: WeakSet[apsw.Cursor] = WeakSet()

    def stream(self, sql: str, *parameters: Any) -> Iterator[Row]:
        self._streams.add(cursor := self._execute(sql, parameters))
        return cursor

    def rows(self, sql: str, *parameters: Any) -> list[Row]:
        return list(self._execute(sql, parameters))

    def close_streams(self) -> None:
        """One that was not read to its end would keep its connection at this state of the store for good."""
        for cursor in list(self._streams):
            cursor.close(force=True)

    def _execute(self, sql: str, parameters: tuple[Any, ...]) -> apsw.Cursor:
        if "?*" in sql:
            sql = sql.replace("?*", "SELECT value FROM json_each(?)")
            parameters = tuple(
                json.dumps(list(each))
                if isinstance(each, list | set | frozenset | tuple | AbstractBitMap)
                else each
                for each in parameters
            )
        return self.connection.execute(sql, parameters)

    def numbers(self, sql: str, *parameters: Any) -> BitMap:
        packed = self.value(f"WITH found (n) AS ({sql}) SELECT json_group_array(n) FROM found", *parameters)
        return BitMap(json.loads(packed))

    def run_many(self, sql: str, rows: Iterable[Sequence[Any]]) -> None:
        self.connection.executemany(sql, rows)

    def run_script(self, script: str) -> None:
        self.run(script)

    def insert(self, sql: str, *parameters: Any) -> int:
        self.connection.execute(sql, parameters)
        return self.connection.last_insert_rowid() if self.connection.changes() else 0

    def lock(self, name: str) -> None:
        """A writer has the whole file to itself."""

    def settled_revision(self) -> int:
        return self.latest_revision()

    def stored_bytes(self) -> int:
        if self.value("SELECT file = '' FROM pragma_database_list WHERE name = 'main'"):
            return 0
        return int(self.value("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"))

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
    # Only a URI can spell a path that is not UTF-8.
    uri = path if path == IN_MEMORY else f"file:{quote(os.fsencode(path), safe='')}"
    if frozen:
        uri, flags = f"{uri}?immutable=1", apsw.SQLITE_OPEN_READONLY
    else:
        flags = apsw.SQLITE_OPEN_READWRITE | (apsw.SQLITE_OPEN_CREATE if create else 0)
    connection = apsw.Connection(uri, flags=flags | apsw.SQLITE_OPEN_URI)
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
) -> Iterator[SqliteTransaction]:
    connection.set_busy_timeout(int(wait * 1000))
    if write:
        connection.pragma("synchronous", "full" if durable else "normal")
    connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")
    tx = SqliteTransaction(connection)
    try:
        yield tx
        if tx.commits:
            connection.execute("COMMIT")
    finally:
        tx.close_streams()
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
