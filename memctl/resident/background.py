"""Work that commands leave for after their answer."""

import threading
import time
from heapq import heappop, heappush
from itertools import count

from memctl.cli.app import Job


class Background:
    """Runs jobs one at a time, in the order in which they fall due."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._waking = threading.Event()
        self._waiting: list[tuple[float, int, str, Job]] = []
        self._order = count()
        self._worker: threading.Thread | None = None
        self._closed = False

    def add(self, folder: str, job: Job) -> None:
        with self._lock:
            heappush(self._waiting, (0, next(self._order), folder, job))
            # A job that failed unexpectedly has taken its thread with it.
            if not self.is_busy():
                self._worker = threading.Thread(target=self._work)
                self._worker.start()
        self._waking.set()

    def is_busy(self) -> bool:
        return self._worker is not None and self._worker.is_alive()

    def close(self) -> None:
        """What is due still runs. The rest is in the store's queues, for the next process."""
        self._closed = True
        self._waking.set()

    def _work(self) -> None:
        while taken := self._next():
            folder, job = taken
            if (delay := job()) is not None:
                with self._lock:
                    # One reminder for each project is enough.
                    self._waiting = sorted(each for each in self._waiting if not each[0] or each[2] != folder)
                    heappush(self._waiting, (time.monotonic() + delay, next(self._order), folder, job))

    def _next(self) -> tuple[str, Job] | None:
        while True:
            self._waking.clear()
            with self._lock:
                wait = self._waiting[0][0] - time.monotonic() if self._waiting else None
                if wait is None or (wait > 0 and self._closed):
                    self._worker = None
                    return None
                if wait <= 0:
                    return heappop(self._waiting)[2:]
            self._waking.wait(wait)
