"""How a client's calls reach a store."""

from typing import Any, Protocol

from msgspec import Struct

from memctl.api.remote.catalogue import Operation
from memctl.api.remote.signature import decode_arguments
from memctl.api.store import Store
from memctl.model.caller import Listener

API = "/api/v1"
NOTICES_HEADER = "Memctl-Notices"
NARROWING_HEADERS = {"user": "Memctl-User", "agent": "Memctl-Agent", "head": "Memctl-Head"}
_MOST_NOTICES = 5
_NOTICE_CHARACTERS = 400


class ErrorFields(Struct, omit_defaults=True):
    code: str
    message: str
    hint: str
    details: Any = None


class ErrorBody(Struct):
    error: ErrorFields


class Notices(Listener):
    """One call's notices, to go back with its result."""

    def __init__(self) -> None:
        self.messages: list[str] = []

    def notice(self, message: str) -> None:
        if len(self.messages) < _MOST_NOTICES:
            self.messages.append(message[:_NOTICE_CHARACTERS])


class Narrowing(Struct, frozen=True):
    """What a client chooses within what it is allowed."""

    user: str | None = None
    agent: str | None = None
    head: str | None = None


class Transport(Protocol):
    def call(self, operation: Operation, body: bytes, narrowing: Narrowing) -> Any: ...

    def close(self) -> None: ...


class InProcess:
    """Arguments pass through JSON here too, so that they are checked just as they are over HTTP."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def call(self, operation: Operation, body: bytes, narrowing: Narrowing) -> Any:
        arguments = operation.signature.checked(decode_arguments(body))
        return operation.run(narrowed(self._store, narrowing), arguments)

    def close(self) -> None:
        self._store.close()


def narrowed(store: Store, narrowing: Narrowing) -> Store:
    if narrowing.user is not None or narrowing.agent is not None:
        store = store.as_caller(tenant=store.caller.tenant.narrowed(narrowing.user, narrowing.agent))
    return store.on_head(narrowing.head) if narrowing.head else store
