"""The door to the Python API."""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Self, Unpack

from memctl.access import Access
from memctl.model.caller import Caller, Listener, author_in
from memctl.model.fields import Fields
from memctl.model.filters import EVERYTHING, Filter
from memctl.model.versions import PLAIN_WRITE, Write

if TYPE_CHECKING:
    from memctl.api.agents import Agents
    from memctl.api.browse import Browse
    from memctl.api.bundles import Bundles
    from memctl.api.checkpoints import Checkpoints
    from memctl.api.config import Config
    from memctl.api.exchange import Exchange
    from memctl.api.graph import Graph
    from memctl.api.heads import Heads
    from memctl.api.history import History
    from memctl.api.imports import Imports
    from memctl.api.intake import Intake
    from memctl.api.keys import Keys
    from memctl.api.memories import Memories, Remembered
    from memctl.api.merges import Merges
    from memctl.api.models import Models
    from memctl.api.mounts import Mounts
    from memctl.api.operations import Operations
    from memctl.api.pages import Pages
    from memctl.api.remote.catalogue import Capabilities
    from memctl.api.search import Search
    from memctl.api.sessions import Sessions
    from memctl.api.sleep import Sleep
    from memctl.api.status import Status
    from memctl.api.suggestions import Suggestions
    from memctl.api.tests import Tests
    from memctl.api.tokens import Tokens
    from memctl.api.transcripts import Transcripts
    from memctl.api.upkeep import Upkeep
    from memctl.api.usage import Usage
    from memctl.model.hits import Hit


class _Lazy[G]:
    """The group `api.<name>.<Name>`, imported on first use so that a command loads only what it needs."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, store: Store, owner: type) -> G:
        group = getattr(import_module(f"memctl.api.{self._name}"), self._name.title())
        found: G = group(store._access) if store else group
        return found


class Store:
    """One store, as one caller sees it. It is safe to use from several threads."""

    memories: _Lazy[Memories] = _Lazy()
    search: _Lazy[Search] = _Lazy()
    history: _Lazy[History] = _Lazy()
    imports: _Lazy[Imports] = _Lazy()
    config: _Lazy[Config] = _Lazy()
    heads: _Lazy[Heads] = _Lazy()
    merges: _Lazy[Merges] = _Lazy()
    operations: _Lazy[Operations] = _Lazy()
    mounts: _Lazy[Mounts] = _Lazy()
    tests: _Lazy[Tests] = _Lazy()
    upkeep: _Lazy[Upkeep] = _Lazy()
    keys: _Lazy[Keys] = _Lazy()
    graph: _Lazy[Graph] = _Lazy()
    models: _Lazy[Models] = _Lazy()
    usage: _Lazy[Usage] = _Lazy()
    bundles: _Lazy[Bundles] = _Lazy()
    sessions: _Lazy[Sessions] = _Lazy()
    transcripts: _Lazy[Transcripts] = _Lazy()
    pages: _Lazy[Pages] = _Lazy()
    intake: _Lazy[Intake] = _Lazy()
    sleep: _Lazy[Sleep] = _Lazy()
    checkpoints: _Lazy[Checkpoints] = _Lazy()
    agents: _Lazy[Agents] = _Lazy()
    suggestions: _Lazy[Suggestions] = _Lazy()
    exchange: _Lazy[Exchange] = _Lazy()
    browse: _Lazy[Browse] = _Lazy()
    tokens: _Lazy[Tokens] = _Lazy()

    def __init__(self, access: Access) -> None:
        self._access = access
        if os.path.exists(access.places.rewind):
            from memctl.checkpoints.recovery import recover

            recover(access)

    @classmethod
    def open(
        cls,
        home: str | os.PathLike[str] | None = None,
        *,
        url: str | None = None,
        head: str | None = None,
        read_only: bool = False,
    ) -> Self:
        """The store that the command line would use, or that of `home`, or the PostgreSQL one at `url`.

        The first write creates it.
        """
        chosen = {
            "MEMCTL_HOME": home and os.fspath(home),
            "MEMCTL_STORE": url,
            "MEMCTL_HEAD": head,
            "MEMCTL_READ_ONLY": read_only,
        }
        env = {**os.environ, **{name: str(value) for name, value in chosen.items() if value}}
        return cls(
            Access(Caller(env=env, cwd=os.getcwd(), author=author_in(env), via="python", listener=Listener()))
        )

    def for_caller(self, caller: Caller) -> Self:
        """The same open store for someone else. Interfaces that serve many callers use this."""
        return type(self)(Access(caller, self._access.databases))

    @classmethod
    def opened_by(cls, caller: Caller) -> Self:
        return cls(Access(caller))

    @property
    def caller(self) -> Caller:
        return self._access.caller

    def as_caller(self, **fields: object) -> Self:
        """The same open store, with some of the caller's fields replaced."""
        return type(self)(self._access.changed(**fields))

    def on_head(self, name: str) -> Self:
        """The same store, reading and writing the head `name`."""
        return type(self)(self._access.on_head(name))

    def remember(self, text: str, *, write: Write = PLAIN_WRITE, **fields: Unpack[Fields]) -> Remembered:
        """Short for `memories.remember`."""
        return self.memories.remember(text, write=write, **fields)

    def recall(self, query: str, *, k: int | None = None, where: Filter = EVERYTHING) -> list[Hit]:
        """Short for `search.recall`, which takes more options."""
        return self.search.recall(query, k=k, where=where)

    def status(self, *, session: str | None = None) -> Status:
        """The current head, the mounts, and what needs attention."""
        from memctl.api.status import status

        return status(self._access, session)

    def capabilities(self) -> Capabilities:
        """Who the caller is, which operations it may call, and the limits."""
        from memctl.api.remote.catalogue import capabilities

        return capabilities(self.caller)

    def close(self) -> None:
        self._access.databases.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()
