"""A transaction on PostgreSQL."""

import re
import sys
from array import array
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import batched, count
from typing import Any

import psycopg
from pyroaring import BitMap

from memctl.storage.postgres import dialect, locks
from memctl.storage.transaction import Row, Transaction

Connection = psycopg.Connection[Row]
SCHEMA = "memctl"
_PLAIN_INSERT = re.compile(r"INSERT INTO (\w+(?: \([\w, ]+\))?) VALUES (\(\?(?:, \?)*\))")
_ROWS_AT_ONCE = 2000
_WORTH_A_COPY = 40
_BUILD_KILOBYTES = 64 * 1024
_ROWS_FIRST_FETCHED = 16


class PostgresTransaction(Transaction):
    """A reader sees one snapshot. A writer sees what is committed, and relies on the locks that it holds."""

    engine = "postgres"

    def __init__(self, connection: Connection) -> None:
        super().__init__()
        self.connection = connection
        self.wrote = False
        self._cursors = count()
        self._locked: set[str] = set()
        self._settled: int | None = None
        self._snapshot: tuple[dict[str, str], int] | None = None
        """For a reader, `meta` and the latest revision, which nearly every read asks for."""

    def batch(self, *statements: str) -> list[list[Row]]:
        """In one round trip. Returns the rows of each statement that has any."""
        cursor = self.connection.execute("; ".join(statements).encode(), prepare=False)
        found = [cursor.fetchall()] if cursor.description else []
        while cursor.nextset():
            found += [cursor.fetchall()] if cursor.description else []
        return found

    def begin_reading(self) -> None:
        settled, meta, [(latest,)] = self.batch(
            *("BEGIN ISOLATION LEVEL READ COMMITTED", locks.SETTLED, "COMMIT"),
            *("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY", "SELECT name, value FROM meta"),
            "SELECT coalesce(max(n), 0) FROM revisions",
        )
        # A replica cannot see the primary's locks, so there nothing counts as settled.
        self._settled = min(settled[0][0], latest) if settled else 0
        self._snapshot = dict(meta), latest

    def stream(self, sql: str, *parameters: Any) -> Iterator[Row]:
        """A query with no parameters may be of a whole table, so its rows come a few at a time."""
        if parameters or not sql.startswith("SELECT"):
            return iter(self.rows(sql, *parameters))
        name = f"rows_{next(self._cursors)}"
        declare = f"DECLARE {name} NO SCROLL CURSOR FOR {dialect.statement(sql)}"
        return self._fetched(name, self.batch(declare, f"FETCH {_ROWS_FIRST_FETCHED} FROM {name}")[0])

    def rows(self, sql: str, *parameters: Any) -> list[Row]:
        cursor = self.connection.execute(dialect.statement(sql).encode(), [*map(dialect.value, parameters)])
        self.wrote = self.wrote or not sql.startswith("SELECT")
        return cursor.fetchall() if cursor.rownumber is not None else []

    def numbers(self, sql: str, *parameters: Any) -> BitMap:
        packing = f"SELECT string_agg(int4send(n::int), '') FROM ({sql}) AS found (n)"
        numbers = array("I", self.value(packing, *parameters) or b"")
        if sys.byteorder == "little":
            numbers.byteswap()
        return BitMap(numbers)

    def run_many(self, sql: str, rows: Iterable[Sequence[Any]]) -> None:
        plain = _PLAIN_INSERT.fullmatch(sql)
        for some in batched(rows, _ROWS_AT_ONCE, strict=False):
            self.wrote = True
            if plain and len(some) < _WORTH_A_COPY:
                self.run(sql + f", {plain[2]}" * (len(some) - 1), *(each for row in some for each in row))
                continue
            adapted = [[*map(dialect.value, row)] for row in some]
            if plain:
                with self.connection.cursor().copy(f"COPY {plain[1]} FROM STDIN".encode()) as copy:
                    for row in adapted:
                        copy.write_row(row)
            else:
                self.connection.cursor().executemany(dialect.statement(sql).encode(), adapted)

    def run_script(self, script: str) -> None:
        self.batch(dialect.script(script))

    def insert(self, sql: str, *parameters: Any) -> int:
        return int(self.value(f"{sql} RETURNING n", *parameters) or 0)

    def lock(self, name: str) -> None:
        if name not in self._locked:
            self.run("SELECT pg_advisory_xact_lock(?)", locks.key(name))
            self._locked.add(name)

    def settled_revision(self) -> int:
        if self._settled is None:
            self._settled = int(self.value(locks.SETTLED))
        return self._settled

    def latest_revision(self) -> int:
        return self._snapshot[1] if self._snapshot else super().latest_revision()

    def meta(self, name: str) -> str | None:
        return self._snapshot[0].get(name) if self._snapshot else super().meta(name)

    def damage(self) -> list[str]:
        """The server checks its own pages, and fails the read of a damaged one."""
        return []

    def restart(self) -> None:
        """A read that fails ends the command, so there is never anything to recover from."""

    def stored_bytes(self) -> int:
        sql = "SELECT sum(pg_total_relation_size(oid)) FROM pg_class WHERE relkind = 'r' AND relnamespace"
        return int(self.value(f"{sql} = '{SCHEMA}'::regnamespace"))

    @contextmanager
    def loading(self, tables: Collection[str]) -> Iterator[None]:
        """Building an HNSW index afterwards is many times quicker than adding to it row by row."""
        sql = "SELECT indexname::text, indexdef FROM pg_indexes WHERE schemaname = ? AND tablename IN (?*)"
        slow = self.rows(f"{sql} AND indexdef LIKE '% USING hnsw %'", SCHEMA, list(tables))
        for name, _ in slow:
            self.batch(f"DROP INDEX {name}")
        yield
        for _, definition in slow:
            kilobytes = _BUILD_KILOBYTES + self.value("SELECT count(*) FROM vector_signs")
            self.batch(f"SET LOCAL maintenance_work_mem = {kilobytes}", definition)
        numbered = "SELECT table_name::text FROM information_schema.columns WHERE is_identity = 'YES'"
        for (table,) in self.rows(
            f"{numbered} AND table_schema = ? AND table_name IN (?*)", SCHEMA, list(tables)
        ):
            # Never back: a sequence is not rolled back with the transaction.
            highest = f"greatest((SELECT max(n) FROM {table}), pg_sequence_last_value(name))"
            self.run(f"SELECT setval(name, {highest}) FROM pg_get_serial_sequence(?, 'n') AS name", table)
        self.batch(f"ANALYZE {', '.join(tables)}")

    def _fetched(self, cursor: str, rows: list[Row]) -> Iterator[Row]:
        asked = _ROWS_FIRST_FETCHED
        while len(rows) == asked:
            yield from rows
            asked = min(asked * 2, _ROWS_AT_ONCE)
            [rows] = self.batch(f"FETCH {asked} FROM {cursor}")
        self.batch(f"CLOSE {cursor}")
        yield from rows
