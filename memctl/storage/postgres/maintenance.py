"""Readying a database for a store, and rewriting its tables after a purge."""

import time

import psycopg

from memctl.model.errors import StoreBusy, StoreUnavailable
from memctl.storage.postgres.transaction import SCHEMA, PostgresTransaction

_OLDEST_PGVECTOR = (0, 8)
_READERS_SECONDS = 30
_OWN_TABLES = f"FROM pg_class c WHERE relkind = 'r' AND relnamespace = '{SCHEMA}'::regnamespace"


def prepare(tx: PostgresTransaction, label: str) -> None:
    if tx.value("SELECT current_setting('server_encoding')") != "UTF8":
        raise StoreUnavailable(
            f"{label} does not store text as UTF-8", hint="Make it with `createdb -E UTF8 -T template0`."
        )
    if not tx.value("SELECT to_regnamespace(?) IS NOT NULL", SCHEMA):
        tx.batch(f"CREATE SCHEMA {SCHEMA}")
    try:
        # In `public`, so that dropping the store's schema does not take the extension from others.
        tx.batch("CREATE EXTENSION IF NOT EXISTS vector SCHEMA public")
    except psycopg.errors.InsufficientPrivilege, psycopg.NotSupportedError, psycopg.errors.UndefinedFile:
        raise StoreUnavailable(
            f"{label} does not have pgvector",
            hint="Install it on the server, and run `CREATE EXTENSION vector` there as a superuser.",
        ) from None
    [(version, schema)] = tx.rows(
        "SELECT extversion, extnamespace::regnamespace::text FROM pg_extension WHERE extname = 'vector'"
    )
    if tuple(map(int, version.split(".")[:2])) < _OLDEST_PGVECTOR:
        raise StoreUnavailable(f"{label} has pgvector {version}", hint="Upgrade it to 0.8 or later.")
    tx.batch(f"SET search_path = {SCHEMA}, {schema}")


def rewrite_tables(tx: PostgresTransaction, label: str) -> None:
    """Deleted rows stay in a table's files until it is rewritten."""
    _outwait_older_transactions(tx, label)
    for table, owned in tx.rows(f"SELECT relname::text, pg_has_role(relowner, 'USAGE') {_OWN_TABLES}"):
        if not owned:
            raise _unfinished(f"only the owner of {label} can rewrite its tables", "as that role")
        # Rewriting would build the HNSW index again, and sign bits are no text.
        tx.batch(f"VACUUM ({'INDEX_CLEANUP ON' if table == 'vector_signs' else 'FULL'}) {table}")


def _outwait_older_transactions(tx: PostgresTransaction, label: str) -> None:
    """A rewrite keeps each deleted row that some transaction may still see."""
    now = tx.value("SELECT xid(pg_current_xact_id())::text")
    older = """SELECT count(*) FROM pg_stat_activity WHERE pid <> pg_backend_pid()
        AND datname = current_database() AND backend_type IS DISTINCT FROM 'autovacuum worker'
        AND greatest(age(backend_xmin), age(backend_xid)) > age(?::xid)"""
    deadline = time.monotonic() + _READERS_SECONDS
    while tx.value(older, now):
        if time.monotonic() > deadline:
            raise _unfinished(f"an older transaction keeps the erased rows in {label}", "when it has ended")
        time.sleep(0.1)


def _unfinished(cause: str, when: str) -> StoreBusy:
    return StoreBusy(f"the change is made, but {cause}", hint=f"Run `memctl fsck --repair` {when}.")
