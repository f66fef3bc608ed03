"""Connections that are kept between transactions, and made anew after the server restarts."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import psycopg
from psycopg import pq

from memctl.storage.postgres import dialect
from memctl.storage.postgres.address import Address
from memctl.storage.postgres.transaction import SCHEMA, Connection, PostgresTransaction

RESTART_SECONDS = 15.0
_SPARE_CONNECTIONS = 8
# Every query is written for an index. A table that one transaction fills has no statistics to tell
# the planner so, and a plan that was made while it was small would read all of it for each row.
_SETTINGS = f"""
    SELECT set_config('search_path', concat_ws(', ', '{SCHEMA}', (
        SELECT extnamespace::regnamespace::text FROM pg_extension WHERE extname = 'vector'
    )), false);
    SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off';
    SET enable_seqscan = off; SET enable_bitmapscan = off;
    SET jit = off; SET max_parallel_workers_per_gather = 0;
    SET tcp_keepalives_idle = 30; SET tcp_keepalives_interval = 10; SET tcp_keepalives_count = 3"""

Begin = Callable[[PostgresTransaction], object]


class Pool:
    def __init__(self, address: Address) -> None:
        self._address = address
        self._lock = threading.Lock()
        self._spare: list[Connection] = []
        self._has_connected = False

    @contextmanager
    def begun(self, begin: Begin, patience: float = RESTART_SECONDS) -> Iterator[PostgresTransaction]:
        """`begin` changes nothing, so it is run again if a spare connection turns out to be dead."""
        tx = self._begin(begin, patience)
        try:
            yield tx
        finally:
            self._take_back(tx.connection)

    def connect(self, patience: float = RESTART_SECONDS) -> Connection:
        """It waits for a server that is starting, or that was there before."""
        deadline = time.monotonic() + patience
        while True:
            try:
                return self._connected()
            except psycopg.OperationalError:
                state = pq.PGconn.ping(self._address.conninfo.encode())
                if state == pq.Ping.OK:
                    return self._connected()
                if time.monotonic() > deadline or not (self._has_connected or state == pq.Ping.REJECT):
                    raise
                time.sleep(0.2)

    def close(self) -> None:
        with self._lock:
            spare, self._spare = self._spare, []
        for connection in spare:
            connection.close()

    def _begin(self, begin: Begin, patience: float) -> PostgresTransaction:
        with self._lock:
            spare = self._spare.pop() if self._spare else None
        tx = PostgresTransaction(spare or self.connect(patience))
        try:
            begin(tx)
        except psycopg.Error:
            self._take_back(tx.connection)
            if not (spare and spare.broken):
                raise
            self.close()
            return self._begin(begin, patience)
        return tx

    def _connected(self) -> Connection:
        connection = psycopg.connect(
            self._address.conninfo, autocommit=True, cursor_factory=psycopg.RawCursor, prepare_threshold=2
        )
        dialect.register_loaders(connection)
        connection.execute(_SETTINGS.encode(), prepare=False)
        self._has_connected = True
        return connection

    def _take_back(self, connection: Connection) -> None:
        if connection.broken:
            return
        if connection.info.transaction_status != pq.TransactionStatus.IDLE:
            try:
                connection.rollback()
            except psycopg.Error:
                connection.close()
                return
        with self._lock:
            if len(self._spare) < _SPARE_CONNECTIONS:
                self._spare.append(connection)
                return
        connection.close()
