"""A store in one encrypted SQLite file."""

import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

import apsw

from memctl.files import move_into_place
from memctl.model.errors import StoreBusy, StoreUnavailable
from memctl.places import Places
from memctl.storage import keys, migrations, sqlite
from memctl.storage.database import Database, Fill
from memctl.storage.keys import Keys
from memctl.storage.sqlite import SqliteTransaction, StoreDamaged
from memctl.storage.transaction import WAIT_SECONDS, Lane, Transaction

_SPARE_CONNECTIONS = 3


class SqliteDatabase(Database):
    is_local = True

    def __init__(self, places: Places) -> None:
        super().__init__(places.store)
        self.path = places.store
        self._places = places
        self._spare: list[apsw.Connection] = []
        self._opened_as: tuple[Keys, int] | None = None

    def exists(self) -> bool:
        return os.path.lexists(self.path)

    def create(self, env: dict[str, str], fill: Fill) -> str | None:
        """The file appears whole."""
        places = self._places
        with files_locked(places):
            if os.path.exists(places.store):
                return None
            keys.create_key(places)
            place_store(places, keys.read_keys(places, env)[0], lambda connection: _set_up(connection, fill))
        return (
            f"Created an encrypted store in {places.data}. Its key is {places.key}: "
            "back it up, because the store cannot be read without it."
        )

    @contextmanager
    def only_one(self, job: str) -> Iterator[bool]:
        from filelock import FileLock, Timeout

        with ExitStack() as stack:
            try:
                mine = not self.exists() or bool(
                    stack.enter_context(FileLock(f"{self.path}.{job}.lock", timeout=0, mode=0o600))
                )
            except Timeout:
                mine = False
            except OSError as error:
                raise unusable(error, self.path) from None
            yield mine

    def scrub(self, read_keys: Callable[[], Keys], *, purged: bool) -> None:
        with files_locked(self._places), closing(open_store(self.path, read_keys())[0]) as connection:
            connection.execute("VACUUM")
            empty_journal(connection, self.path)

    @contextmanager
    def transaction(
        self,
        read_keys: Callable[[], Keys],
        *,
        write: bool,
        durable: bool = True,
        wait: float = WAIT_SECONDS,
        lane: Lane = Lane.GENERAL,
    ) -> Iterator[Transaction]:
        with sqlite.named_errors(self.path), ExitStack() as stack:
            try:
                tx = stack.enter_context(self._begun(read_keys(), write, durable, wait))
            except apsw.NotADBError:
                # The key may have been rotated since it was read, or since the connection was opened.
                self.close()
                tx = stack.enter_context(self._begun(read_keys(), write, durable, wait))
            yield tx

    @contextmanager
    def _begun(self, known: Keys, write: bool, durable: bool, wait: float) -> Iterator[Transaction]:
        with (
            self._connection(known) as connection,
            sqlite.transaction(connection, write=write, durable=durable, wait=wait) as tx,
        ):
            # Another process may have upgraded the store since this connection was opened.
            migrations.stored_format(tx)
            if not write:
                tx.caches = self._shared_caches(tx.meta("generation"))
            yield tx

    def close(self) -> None:
        with self._lock:
            spare, self._spare, self._opened_as = self._spare, [], None
        for connection in spare:
            connection.close()

    @contextmanager
    def _connection(self, known: Keys) -> Iterator[apsw.Connection]:
        identity = (known, self._file_number())
        if identity != self._opened_as:
            self.close()
        with self._lock:
            self._opened_as = identity
            spare = self._spare.pop() if self._spare else None
        connection = spare or open_store(self.path, known)[0]
        try:
            yield connection
        finally:
            with self._lock:
                keep = self._opened_as == identity and len(self._spare) < _SPARE_CONNECTIONS
                if keep:
                    self._spare.append(connection)
            if not keep:
                connection.close()

    def _file_number(self) -> int:
        try:
            return os.stat(self.path).st_ino
        except OSError as error:
            raise unusable(error, self.path) from None


def open_store(path: str, known: Keys) -> tuple[apsw.Connection, bytes]:
    """A connection to the store in the newest format, and which of the keys opened it."""
    for key in known[:-1]:
        with suppress(apsw.NotADBError):
            return _opened(path, key), key
    return _opened(path, known[-1]), known[-1]


def _opened(path: str, key: bytes) -> apsw.Connection:
    connection = sqlite.connect(path, key)
    with ExitStack() as on_failure:
        on_failure.callback(connection.close)
        upgrade(connection, path)
        on_failure.pop_all()
    return connection


def upgrade(connection: apsw.Connection, path: str) -> None:
    with sqlite.transaction(connection, write=False) as tx:
        if not tx.value("SELECT 1 FROM sqlite_schema WHERE name = 'meta'"):
            raise StoreDamaged(
                f"{path} is empty or is not a memctl store",
                hint="Run `memctl restore FILE` with a snapshot, or move the file away to start afresh.",
            )
        outdated = migrations.stored_format(tx) < len(migrations.steps())
    if outdated:
        try:
            with sqlite.transaction(connection, write=True) as tx:
                migrations.migrate(tx, migrations.stored_format(tx))
        except (apsw.SQLError, apsw.ConstraintError) as error:
            raise migrations.failed(path, error) from error


@contextmanager
def files_locked(places: Places) -> Iterator[None]:
    """Held by whoever makes, replaces or rekeys the store or its key. Transactions do not need it."""
    from filelock import FileLock

    try:
        Path(places.data).mkdir(mode=0o700, parents=True, exist_ok=True)
        lock = FileLock(f"{places.store}.lock", mode=0o600, is_singleton=True)
        with lock, sqlite.named_errors(places.store):
            yield
    except OSError as error:
        raise unusable(error, places.store) from None


def empty_journal(connection: apsw.Connection, path: str) -> None:
    busy, *_ = connection.pragma("wal_checkpoint", "truncate")
    if busy:
        raise StoreBusy(
            f"the change is made, but a reader keeps old pages in the journal of {path}",
            hint="Run `memctl fsck --repair` when it has finished.",
        )


def place_store(places: Places, key: bytes, fill: Callable[[apsw.Connection], None]) -> None:
    """Where there is no store, and with the files locked."""
    path, partial = Path(places.store), Path(f"{places.store}.new")
    # A journal left by a deleted store must not be replayed into the new one.
    for leftover in (*sqlite.files_of(path), *sqlite.files_of(partial)):
        leftover.unlink(missing_ok=True)
    partial.touch(mode=0o600)
    with closing(sqlite.connect(str(partial), key, create=True)) as connection:
        fill(connection)
        # Closing would not say if the disk were too full for the journal's pages.
        connection.pragma("wal_checkpoint", "truncate")
    move_into_place(partial, path)


@contextmanager
def empty_store(fill: Fill) -> Iterator[SqliteTransaction]:
    """A store as it is before its first write, in memory, so that reading creates nothing."""
    with closing(sqlite.connect(sqlite.IN_MEMORY, None, create=True)) as connection:
        _set_up(connection, fill)
        with sqlite.transaction(connection, write=True) as tx:
            yield tx


def _set_up(connection: apsw.Connection, fill: Fill) -> None:
    with sqlite.transaction(connection, write=True) as tx:
        migrations.migrate(tx, 0)
        fill(tx)


def unusable(error: OSError, path: str) -> StoreUnavailable:
    return StoreUnavailable(
        f"cannot use {error.filename or path}: {error.strerror}",
        hint="Check the folder's permissions and the free disk space, or set MEMCTL_HOME.",
    )
