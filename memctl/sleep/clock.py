"""Timing the stages, and stopping at the deadline."""

import time
from collections.abc import Iterator
from contextlib import contextmanager


class OutOfTime(Exception):
    pass


class Clock:
    def __init__(self, deadline: float | None) -> None:
        self.milliseconds: dict[str, float] = {}
        self._deadline, self._started, self._stage = deadline, time.perf_counter(), ""

    @contextmanager
    def stage(self, name: str) -> Iterator[None]:
        self._stage, started = name, time.perf_counter()
        try:
            yield
        finally:
            spent = 1000 * (time.perf_counter() - started)
            self.milliseconds[name] = round(self.milliseconds.get(name, 0) + spent, 1)

    def check(self) -> None:
        if self._deadline is not None and time.perf_counter() - self._started >= self._deadline:
            raise OutOfTime(f"the deadline of {self._deadline:g} s was reached in the stage {self._stage}")
