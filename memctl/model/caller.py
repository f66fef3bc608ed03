"""Who is calling, and with what surroundings.

The resident process serves many callers, so nothing below the interfaces reads this process's
environment, folder, time zone or streams. It asks the caller.
"""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path

from msgspec import Struct

from memctl.model.errors import Forbidden
from memctl.model.tenant import EVERYONE, Tenant
from memctl.model.times import zone_named
from memctl.places import is_on


class Listener:
    """Receives notices and progress. This one logs the notices; interfaces override it."""

    def notice(self, message: str) -> None:
        import logging

        logging.getLogger("memctl").warning(message)

    @contextmanager
    def progress(self, label: str, total: int) -> Iterator[Callable[[int], None]]:
        """Yields a function to call with each amount of work done."""
        yield lambda amount: None


def author_in(env: dict[str, str]) -> str:
    """Who a write is recorded as coming from."""
    named = filter(None, map(env.get, ("MEMCTL_AUTHOR", "LOGNAME", "USER", "USERNAME")))
    return (next(named, None) or _account_name()).encode(errors="backslashreplace").decode()


def _account_name() -> str:
    """For containers and bare environments. A resident process runs under its callers' account."""
    if sys.platform != "win32":
        import pwd

        with suppress(KeyError):
            return pwd.getpwuid(os.getuid()).pw_name
    return "unknown"


class Caller(Struct, frozen=True, kw_only=True):
    env: dict[str, str]
    cwd: str
    author: str
    via: str
    """What the call came through: `cli`, `python`, `sleep`, `intake`."""
    listener: Listener
    request: str | None = None
    """Names one command, so that running it again after a crash cannot write twice."""
    tenant: Tenant = EVERYONE
    names_paths: bool = True
    """False for a client, whose words must never be taken for a file on this machine."""
    patience: float | None = None
    """How many seconds a write waits for another writer, where the usual two minutes are too long."""

    @property
    def head(self) -> str | None:
        return self.env.get("MEMCTL_HEAD") or None

    @property
    def read_only(self) -> bool:
        return is_on(self.env.get("MEMCTL_READ_ONLY"))

    def now(self) -> datetime:
        return datetime.now(zone_named(self.env.get("TZ")))

    def path(self, given: str | Path) -> Path:
        if not self.names_paths:
            raise Forbidden("a client cannot name a path", hint="Use the command line, or `memctl.Store`.")
        return Path(self.cwd, given)
