"""Choosing the engine for a caller."""

import threading

from memctl.model.errors import BadInput, StoreUnavailable, install_extra
from memctl.places import Places
from memctl.storage.database import Database
from memctl.storage.sqlite_database import SqliteDatabase

LOCAL = "local"
"""Stands for the store's file where a URL could stand."""


class Databases:
    """Those that one process has open. A caller shares one only with those who have the same credentials."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._open: dict[object, Database] = {}

    def at(self, url: str, places: Places, env: dict[str, str]) -> Database:
        settings = {name: value for name, value in env.items() if name.startswith("PG")}
        key = places.store if url == LOCAL else (url, *sorted(settings.items()))
        with self._lock:
            if key not in self._open:
                self._open[key] = SqliteDatabase(places) if url == LOCAL else _postgres(url, settings)
            return self._open[key]

    def close(self) -> None:
        for database in list(self._open.values()):
            database.close()


def _postgres(url: str, env: dict[str, str]) -> Database:
    if not url.startswith(("postgresql://", "postgres://")):
        raise BadInput(
            f"the store's URL is neither `{LOCAL}` nor one that starts with postgresql://",
            hint="Check MEMCTL_STORE and the setting store.url. To move the file, set MEMCTL_HOME.",
        )
    try:
        from memctl.storage.postgres.database import PostgresDatabase
    except ImportError as error:
        raise StoreUnavailable(
            f"cannot load the PostgreSQL driver ({error.name or 'libpq'})",
            hint=install_extra("postgres"),
        ) from None
    return PostgresDatabase(url, env)
