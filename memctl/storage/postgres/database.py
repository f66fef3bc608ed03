"""A store in a PostgreSQL database, which any number of machines share."""

import secrets
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress

import psycopg

from memctl.model.errors import StoreUnavailable
from memctl.storage import migrations
from memctl.storage.database import Database, Fill
from memctl.storage.keys import Keys
from memctl.storage.postgres import locks, maintenance
from memctl.storage.postgres.address import address_of
from memctl.storage.postgres.errors import named_errors
from memctl.storage.postgres.pool import RESTART_SECONDS, Pool
from memctl.storage.postgres.transaction import SCHEMA, PostgresTransaction
from memctl.storage.transaction import WAIT_SECONDS, Lane, Transaction

_BEGIN_WRITING = "BEGIN ISOLATION LEVEL READ COMMITTED"
_HAS_STORE = f"SELECT count(*) FROM pg_tables WHERE schemaname = '{SCHEMA}' AND tablename = 'meta'"
_LOOK_UP_SECONDS = 60
_PRUNED_EVERY = 500


class PostgresDatabase(Database):
    is_local = False

    def __init__(self, url: str, env: dict[str, str]) -> None:
        self._address = address_of(url, env)
        super().__init__(self._address.label)
        self._pool = Pool(self._address)
        self._ready = False

    def exists(self) -> bool:
        if not self._ready:
            with named_errors(self._address), self._pool.begun(lambda tx: tx.batch("SELECT")) as tx:
                if tx.value(_HAS_STORE):
                    self._upgrade(tx)
                    self._ready = True
        return self._ready

    def create(self, env: dict[str, str], fill: Fill) -> str | None:
        with named_errors(self._address), closing(self._pool.connect()) as connection:
            tx = PostgresTransaction(connection)
            tx.batch(_BEGIN_WRITING, *locks.entering(Lane.ALONE))
            if tx.value(_HAS_STORE):
                return None
            maintenance.prepare(tx, self.label)
            migrations.migrate(tx, 0)
            fill(tx)
            tx.batch("COMMIT")
        return (
            f"Created a store in {self.label}. memctl does not encrypt it: encryption at rest and backups "
            "are the database's job. `purge` erases from its tables, but cannot reach its write-ahead log, "
            "archives or backups."
        )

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
        with named_errors(self._address):
            try:
                with self._writing(durable, wait, lane) if write else self._reading() as tx:
                    yield tx
            except psycopg.errors.UndefinedTable:
                # The store may have been dropped, so the next command looks again.
                self._ready = False
                raise

    @contextmanager
    def only_one(self, job: str) -> Iterator[bool]:
        with named_errors(self._address), closing(self._pool.connect()) as connection:
            tx, key = PostgresTransaction(connection), locks.key(f"job {job}")
            mine = tx.value("SELECT pg_try_advisory_lock(?)", key)
            try:
                yield mine
            finally:
                # Closing releases it too, but only some time after it returns.
                with suppress(psycopg.OperationalError):
                    tx.run("SELECT pg_advisory_unlock_all()")

    def scrub(self, read_keys: Callable[[], Keys], *, purged: bool) -> None:
        """After anything but a purge, autovacuum does enough."""
        if purged:
            with named_errors(self._address), closing(self._pool.connect()) as connection:
                maintenance.rewrite_tables(PostgresTransaction(connection), self.label)

    def close(self) -> None:
        self._pool.close()

    @contextmanager
    def _reading(self) -> Iterator[Transaction]:
        with self._pool.begun(PostgresTransaction.begin_reading) as tx:
            migrations.stored_format(tx)
            tx.caches = self._shared_caches(tx.meta("generation"))
            yield tx
            # A rollback would make the driver forget its prepared statements.
            tx.connection.commit()

    @contextmanager
    def _writing(self, durable: bool, wait: float, lane: Lane) -> Iterator[Transaction]:
        receipt = secrets.randbits(63)
        opening = [
            *(_BEGIN_WRITING, f"SET LOCAL lock_timeout = {max(int(wait * 1000), 1)}"),
            locks.exclusive(f"receipt {receipt}") if durable else "SET LOCAL synchronous_commit = off",
            *(*locks.entering(lane), locks.ANNOUNCE),
        ]
        with self._pool.begun(lambda tx: tx.batch(*opening), min(wait, RESTART_SECONDS)) as tx:
            migrations.stored_format(tx)
            yield tx
            if tx.commits and durable and tx.wrote:
                self._commit(tx, receipt)
            elif tx.commits:
                tx.connection.commit()

    def _commit(self, tx: PostgresTransaction, receipt: int) -> None:
        """If the connection is lost on the way, only the receipt tells whether the write was made."""
        if receipt % _PRUNED_EVERY == 0:
            old = "SELECT token FROM receipts WHERE time < now() - interval '1 day' FOR UPDATE SKIP LOCKED"
            tx.batch(f"DELETE FROM receipts WHERE token IN ({old})")
        try:
            tx.batch(f"INSERT INTO receipts VALUES ({receipt}, now())", "COMMIT")
        except psycopg.Error:
            if not (tx.connection.broken and self._was_committed(receipt)):
                raise

    def _was_committed(self, receipt: int) -> bool:
        # The lock is free once the transaction has ended, one way or the other.
        look_up = (
            *(_BEGIN_WRITING, f"SET LOCAL lock_timeout = '{_LOOK_UP_SECONDS}s'"),
            *(locks.exclusive(f"receipt {receipt}"), f"SELECT 1 FROM receipts WHERE token = {receipt}"),
        )
        try:
            with closing(self._pool.connect(_LOOK_UP_SECONDS)) as connection:
                return bool(PostgresTransaction(connection).batch(*look_up)[-1])
        except psycopg.Error:
            raise StoreUnavailable(
                f"{self.label} went away during the commit, so the write may or may not have been made",
                hint="When it is back, see `memctl op log` before you try again.",
            ) from None

    def _upgrade(self, tx: PostgresTransaction) -> None:
        if migrations.stored_format(tx) < len(migrations.steps()):
            tx.batch(_BEGIN_WRITING, *locks.entering(Lane.ALONE))
            try:
                migrations.migrate(tx, migrations.stored_format(tx))
            except (psycopg.ProgrammingError, psycopg.IntegrityError) as error:
                raise migrations.failed(self.label, error) from None
            tx.batch("COMMIT")
