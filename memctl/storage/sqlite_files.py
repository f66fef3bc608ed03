"""Work on SQLite's file as a whole, done in place because other processes hold it open."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import apsw

from memctl.storage import sqlite
from memctl.storage.keys import Keys, new_key
from memctl.storage.sqlite_database import empty_journal, open_store


@contextmanager
def staged(path: Path, key: bytes | None = None) -> Iterator[apsw.Connection]:
    """A new database that is deleted afterwards. With no key given, what a crash leaves is unreadable."""
    _delete(path)
    try:
        path.touch(mode=0o600)
        with closing(sqlite.connect(str(path), key or new_key(), create=True)) as connection:
            yield connection
    finally:
        _delete(path)


def copy(source: apsw.Connection, target: apsw.Connection) -> None:
    """One consistent state of `source`, encrypted afresh under the key of `target`."""
    with target.backup("main", source, "main") as backup:
        backup.step()


@contextmanager
def replaced_by(source: apsw.Connection, path: str, known: Keys) -> Iterator[None]:
    """Hold off writers. If the block ends well, the store becomes what `source` then is, in one commit."""
    probe, key = open_store(path, known)
    probe.close()
    with (
        closing(sqlite.connect(path, key, authenticate=False)) as target,
        target.backup("main", source, "main") as backup,
    ):
        backup.step(0)
        yield
        with sqlite.transaction(source, write=True) as tx:
            tx.new_generation()
        backup.step()


def rekey(path: str, known: Keys) -> None:
    """Encrypt every page under the first key, in one commit."""
    with closing(open_store(path, known)[0]) as connection:
        connection.pragma("rekey", f"x'{known[0].hex()}'")
        empty_journal(connection, path)


def set_aside(path: Path, place: Path) -> None:
    """For a store that cannot be opened, and so cannot be replaced in place."""
    for file, moved in zip(sqlite.files_of(path), sqlite.files_of(place), strict=True):
        if file.exists():
            file.replace(moved)


def _delete(path: Path) -> None:
    for file in sqlite.files_of(path):
        file.unlink(missing_ok=True)
