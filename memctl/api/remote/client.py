"""One interface to a store, in this process or over HTTP."""

import os
from collections.abc import Callable
from functools import wraps
from typing import TYPE_CHECKING, Any, Self, Unpack, cast

from msgspec.structs import replace

from memctl.api.remote.catalogue import OPERATIONS, Capabilities
from memctl.api.remote.transport import InProcess, Narrowing, Transport
from memctl.api.store import Store
from memctl.model.fields import Fields
from memctl.model.filters import EVERYTHING, Filter
from memctl.model.refs import checked_name
from memctl.model.tenant import Tenant
from memctl.model.versions import PLAIN_WRITE, Write

if TYPE_CHECKING:
    from memctl.api.agents import Agents
    from memctl.api.browse import Browse
    from memctl.api.checkpoints import Checkpoints
    from memctl.api.config import Config
    from memctl.api.exchange import Exchange
    from memctl.api.graph import Graph
    from memctl.api.heads import Heads
    from memctl.api.history import History
    from memctl.api.imports import Imports
    from memctl.api.intake import Intake
    from memctl.api.memories import Memories, Remembered
    from memctl.api.merges import Merges
    from memctl.api.mounts import Mounts
    from memctl.api.operations import Operations
    from memctl.api.pages import Pages
    from memctl.api.search import Search
    from memctl.api.sessions import Sessions
    from memctl.api.sleep import Sleep
    from memctl.api.status import Status
    from memctl.api.usage import Usage
    from memctl.model.hits import Hit


class _Calls:
    """Stands in for one of a store's groups."""

    def __init__(self, client: Client, group: str) -> None:
        self._client, self._group = client, group

    def __getattr__(self, method: str) -> Callable[..., Any]:
        name = f"{self._group}.{method}"
        if name not in OPERATIONS:
            raise AttributeError(f"a client has no operation {name}; a memctl.Store may have")

        @wraps(OPERATIONS[name].signature.function)
        def call(*positional: Any, **named: Any) -> Any:
            return self._client.call(name, *positional, **named)

        return call


class _Group[G]:
    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, client: Client, owner: type) -> G:
        return cast(G, _Calls(client, self._name))


class Client:
    """Its groups have the same methods, results and errors as a `Store`'s. Threads may share one."""

    memories: _Group[Memories] = _Group()
    search: _Group[Search] = _Group()
    history: _Group[History] = _Group()
    heads: _Group[Heads] = _Group()
    merges: _Group[Merges] = _Group()
    operations: _Group[Operations] = _Group()
    mounts: _Group[Mounts] = _Group()
    graph: _Group[Graph] = _Group()
    usage: _Group[Usage] = _Group()
    sessions: _Group[Sessions] = _Group()
    imports: _Group[Imports] = _Group()
    exchange: _Group[Exchange] = _Group()
    pages: _Group[Pages] = _Group()
    intake: _Group[Intake] = _Group()
    agents: _Group[Agents] = _Group()
    browse: _Group[Browse] = _Group()
    sleep: _Group[Sleep] = _Group()
    checkpoints: _Group[Checkpoints] = _Group()
    config: _Group[Config] = _Group()

    def __init__(self, transport: Transport, narrowing: Narrowing | None = None) -> None:
        self._transport, self._narrowing = transport, narrowing or Narrowing()

    @classmethod
    def open(
        cls, home: str | os.PathLike[str] | None = None, *, head: str | None = None, read_only: bool = False
    ) -> Self:
        """The store that `Store.open` gives, in this process."""
        return cls.of(Store.open(home, head=head, read_only=read_only))

    @classmethod
    def of(cls, store: Store) -> Self:
        return cls(InProcess(store))

    @classmethod
    def connect(cls, url: str, token: str, *, timeout: float = 150) -> Self:
        """The store behind `memctl serve`. `timeout` is in seconds."""
        from memctl.api.remote.over_http import OverHttp

        return cls(OverHttp(url, token, timeout))

    def for_user(self, user: str) -> Self:
        """A client that sees only this user's memories, and writes as that user."""
        return self._confined(user or "", None)

    def for_agent(self, agent: str) -> Self:
        """A client that sees only this agent's memories, and writes as that agent."""
        return self._confined(None, agent or "")

    def on_head(self, name: str) -> Self:
        """A client that reads and writes the head `name`."""
        return type(self)(self._transport, replace(self._narrowing, head=checked_name(name)))

    def _confined(self, user: str | None, agent: str | None) -> Self:
        tenant = Tenant(user=self._narrowing.user, agent=self._narrowing.agent).narrowed(user, agent)
        return type(self)(self._transport, replace(self._narrowing, **tenant.owner))

    def remember(self, text: str, *, write: Write = PLAIN_WRITE, **fields: Unpack[Fields]) -> Remembered:
        """Short for `memories.remember`."""
        return self.memories.remember(text, write=write, **fields)

    def recall(self, query: str, *, k: int | None = None, where: Filter = EVERYTHING) -> list[Hit]:
        """Short for `search.recall`, which takes more options."""
        return self.search.recall(query, k=k, where=where)

    def status(self) -> Status:
        return cast("Status", self.call("status"))

    def capabilities(self) -> Capabilities:
        """Who this client is, and which operations it may call."""
        return cast(Capabilities, self.call("capabilities"))

    def call(self, name: str, /, *positional: Any, **named: Any) -> Any:
        """Any operation, by its name in `capabilities`."""
        operation = OPERATIONS[name]
        body = operation.signature.encode(*positional, **named)
        return self._transport.call(operation, body, self._narrowing)

    def close(self) -> None:
        """Let go of idle connections, also those of the clients made from this one."""
        self._transport.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()
