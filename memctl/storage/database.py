"""What every engine's store offers: creating it, and lending transactions to any number of threads."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import ClassVar

from memctl.storage.keys import Keys
from memctl.storage.transaction import WAIT_SECONDS, Caches, Lane, Transaction

Fill = Callable[[Transaction], None]


class Database(ABC):
    """Connections and caches that last between transactions."""

    is_local: ClassVar[bool]
    """Whether it is a file on this machine, under a key."""

    def __init__(self, label: str) -> None:
        self.label = label
        """Its path, or its URL without the password."""
        self._lock = threading.Lock()
        self._caches: tuple[str | None, Caches] = (None, {})

    @abstractmethod
    def exists(self) -> bool: ...

    @abstractmethod
    def create(self, env: dict[str, str], fill: Fill) -> str | None:
        """Returns what its owner must be told, or None if another process was first."""

    @abstractmethod
    def transaction(
        self,
        read_keys: Callable[[], Keys],
        *,
        write: bool,
        durable: bool = True,
        wait: float = WAIT_SECONDS,
        lane: Lane = Lane.GENERAL,
    ) -> AbstractContextManager[Transaction]: ...

    @abstractmethod
    def only_one(self, job: str) -> AbstractContextManager[bool]:
        """True for one process at a time, wherever it runs. The others get False at once."""

    @abstractmethod
    def scrub(self, read_keys: Callable[[], Keys], *, purged: bool) -> None:
        """Give back the space of deleted rows; if `purged`, leave no trace of them that can be reached."""

    @abstractmethod
    def close(self) -> None:
        """Of the spare connections. It can still be used afterwards."""

    def _shared_caches(self, generation: str | None) -> Caches:
        with self._lock:
            if self._caches[0] != generation:
                self._caches = (generation, {})
            return self._caches[1]
