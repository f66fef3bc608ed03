"""Calls to the API, made off the thread that reads keys and draws."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from typing import Literal, get_args

from memctl.api.remote.transport import Notices
from memctl.api.store import Store

Reading = Literal["overview", "list", "gists", "detail", "preview", "search"]
Writing = Literal["write", "intake"]
"""An intake may wait minutes for a language model, and must not hold other changes up."""


class Lanes:
    """Each lane makes one call at a time, in order. A call that is cancelled while it waits is never made."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._threads = {lane: ThreadPoolExecutor(1) for lane in (*get_args(Reading), *get_args(Writing))}

    async def call[T](self, lane: Reading | Writing, call: Callable[[Store], T]) -> tuple[T, list[str]]:
        """The result, and the notices that came with it."""
        notices = Notices()
        store = self._store.as_caller(listener=notices)
        made = asyncio.wrap_future(self._threads[lane].submit(copy_context().run, call, store))
        result = await (asyncio.shield(made) if lane in get_args(Writing) else made)
        return result, notices.messages

    def close(self) -> None:
        """Changes that were asked for are finished; reads are not waited for."""
        for lane, thread in self._threads.items():
            writes = lane in get_args(Writing)
            thread.shutdown(wait=writes, cancel_futures=not writes)
