"""Standard input and output for the SDK.

Its own drop the requests that are under way when input ends, as in `cat requests | memctl mcp`, and go
to a thread twice for each reply.
"""

import asyncio
import os
import sys
import threading
from collections.abc import AsyncIterator
from contextlib import suppress

import msgspec

_SECONDS_TO_FINISH = 30


class _Parameters(msgspec.Struct, rename="camel"):
    request_id: int | str | None = None


class _Envelope(msgspec.Struct):
    id: int | str | None = None
    method: str | None = None
    params: _Parameters | None = None


_ENVELOPES = msgspec.json.Decoder(_Envelope)


class Pipes:
    """From when it is made, whatever else is printed goes to standard error."""

    def __init__(self) -> None:
        self._input, self._output = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
        os.dup2(2, 1)
        sys.stdout = sys.stderr
        self._unanswered: set[int | str | None] = set()
        self._answered = asyncio.Event()

    async def __aiter__(self) -> AsyncIterator[str]:
        lines: asyncio.Queue[bytes] = asyncio.Queue()
        threading.Thread(target=self._read, args=[asyncio.get_running_loop(), lines], daemon=True).start()
        while line := await lines.get():
            text = line.decode("utf-8-sig", "replace")
            message = _envelope(text)
            if message.method == "notifications/cancelled" and message.params:
                self._unanswered.discard(message.params.request_id)
            elif message.id is not None and message.method not in (None, "subscriptions/listen"):
                self._unanswered.add(message.id)
            yield text
        with suppress(TimeoutError):
            while self._unanswered:
                self._answered.clear()
                await asyncio.wait_for(self._answered.wait(), _SECONDS_TO_FINISH)

    def _read(self, loop: asyncio.AbstractEventLoop, lines: asyncio.Queue[bytes]) -> None:
        try:
            for line in self._input:
                loop.call_soon_threadsafe(lines.put_nowait, line)
        finally:
            loop.call_soon_threadsafe(lines.put_nowait, b"")

    async def write(self, line: str) -> None:
        # The client may have gone without waiting.
        with suppress(BrokenPipeError):
            self._output.write(line.encode())
            self._output.flush()
        self._unanswered.discard(_envelope(line).id)
        self._answered.set()

    async def flush(self) -> None:
        """`write` has done it."""


def _envelope(line: str) -> _Envelope:
    """What is malformed is for the SDK to answer."""
    try:
        return _ENVELOPES.decode(line)
    except msgspec.DecodeError, RecursionError:
        return _Envelope()
