"""One store's file: creating it, and lending transactions to any number of threads."""

import os
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

import apsw

from memctl.model.errors import StoreUnavailable
from memctl.places import Places
from memctl.storage import keys, migrations, sqlite
from memctl.storage.files import move_into_place
from memctl.storage.keys import Keys
from memctl.storage.sqlite import Caches, StoreDamaged, Transaction

Fill = Callable[[Transaction], None]
_SPARE_CONNECTIONS = 3


class Database:
    """Connections and caches that last between transactions."""

    def __init__(self, path: str) -> None:
        self.path = path
        self._lock = threading.Lock()
        self._spare: list[apsw.Connection] = []
        self._opened_as: tuple[Keys, int] | None = None
        self._caches: tuple[str | None, Caches] = (None, {})

    def exists(self) -> bool:
        return os.path.lexists(self.path)

    @contextmanager
    def transaction(
        self,
        read_keys: Callable[[], Keys],
        *,
        write: bool,
        durable: bool = True,
        wait: float = sqlite.WAIT_SECONDS,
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

    def _shared_caches(self, generation: str | None) -> Caches:
        with self._lock:
            if self._caches[0] != generation:
                self._caches = (generation, {})
            return self._caches[1]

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


def create_store(places: Places, env: dict[str, str], fill: Fill) -> bool:
    """Make the key and the store, unless another process is first. The file appears whole."""
    with files_locked(places):
        if os.path.exists(places.store):
            return False
        keys.create_key(places)
        place_store(places, keys.read_keys(places, env)[0], lambda connection: _set_up(connection, fill))
    return True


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
def empty_store(fill: Fill) -> Iterator[Transaction]:
    """A store as it is before its first write, in memory, so that reading creates nothing."""
    with closing(sqlite.connect(":memory:", None, create=True)) as connection:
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
