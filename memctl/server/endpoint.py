"""One route: its arguments read from the request, and its function run on a worker thread."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, cast

from msgspec import inspect
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response

from memctl.api.remote.signature import Arguments, Signature, decode_arguments
from memctl.api.remote.transport import Notices
from memctl.api.store import Store
from memctl.model import limits
from memctl.model.errors import BadInput, MemctlError
from memctl.server.replies import TooLarge, refusal, reply


@dataclass(frozen=True)
class Endpoint:
    """A POST takes its arguments as a JSON object, and other methods in the query. The path may hold some."""

    method: str
    path: str
    signature: Signature
    run: Callable[[Store, Arguments], Any]

    @cached_property
    def _lists(self) -> set[str]:
        fields = cast(inspect.StructType, inspect.type_info(self.signature.arguments)).fields
        return {field.name for field in fields if isinstance(field.type, inspect.CollectionType)}

    async def answer(self, request: Request) -> Response:
        try:
            given = await read_body(request) if self.method == "POST" else self._query(request)
            # Not Starlette's helper, which takes longer to reach a thread.
            loop = asyncio.get_running_loop()
            return await loop.run_in_executor(request.app.state.workers, self._run, given, request)
        except MemctlError as error:
            return refusal(error)

    def _run(self, given: bytes | Arguments, request: Request) -> Response:
        store: Store = request.scope["store"]
        named = decode_arguments(given) if isinstance(given, bytes) else given
        arguments = self.signature.checked(named | request.path_params, strict=isinstance(given, bytes))
        return reply(self.run(store, arguments), cast(Notices, store.caller.listener))

    def _query(self, request: Request) -> Arguments:
        query = request.query_params
        return {name: query.getlist(name) if name in self._lists else query[name] for name in query}


async def read_body(request: Request, limit: int = limits.BODY_BYTES) -> bytes:
    body = bytearray()
    too_large = int(request.headers.get("content-length", 0)) > limit
    try:
        chunks = request.stream()
        while not too_large and (chunk := await anext(chunks, None)) is not None:
            body += chunk
            too_large = len(body) > limit
    except ClientDisconnect:
        raise BadInput("the request was cut short", hint="Send it again.") from None
    if too_large:
        error = limits.too_long("the request's body", limit)
        raise TooLarge(error.message, hint=error.hint)
    return bytes(body)
