"""One caller's way into one store. Every feature takes an `Access`."""

import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from datetime import datetime
from functools import cached_property

import msgspec

from memctl.model.caller import Caller
from memctl.model.errors import StoreUnavailable
from memctl.model.times import with_offset
from memctl.places import Places
from memctl.settings import Section, read_section
from memctl.settings.store import store_url
from memctl.storage import heads, keys
from memctl.storage.database import Database
from memctl.storage.engines import Databases
from memctl.storage.sqlite_database import empty_store
from memctl.storage.transaction import WAIT_SECONDS, Lane, Transaction


class Access:
    def __init__(
        self, caller: Caller, databases: Databases | None = None, places: Places | None = None
    ) -> None:
        self.caller = caller
        self.places = places or Places(caller.env, caller.cwd)
        self.databases = databases or Databases()
        self.notice = caller.listener.notice
        self.progress = caller.listener.progress

    @cached_property
    def database(self) -> Database:
        env = self.caller.env
        return self.databases.at(store_url(env, self.places.config), self.places, env)

    def changed(self, **fields: object) -> Access:
        """The same store, with some of the caller's fields replaced."""
        other = Access(msgspec.structs.replace(self.caller, **fields), self.databases, self.places)
        if "database" in vars(self) and _way_in(other.caller.env) == _way_in(self.caller.env):
            # Finding it again would read the settings.
            other.database = self.database
        return other

    def on_head(self, name: str) -> Access:
        return self.changed(env={**self.caller.env, "MEMCTL_HEAD": name})

    def read_only(self) -> Access:
        return self.changed(env={**self.caller.env, "MEMCTL_READ_ONLY": "1"})

    def on_store(self, url: str) -> Access:
        return self.changed(env={**self.caller.env, "MEMCTL_STORE": url})

    def now(self) -> datetime:
        return with_offset(self.caller.now(), None)

    def settings[S: Section](self, section: type[S]) -> S:
        return read_section(self.places.config, section)

    @contextmanager
    def reading(self) -> Iterator[Transaction]:
        exists = self.database.exists()
        with self.database.transaction(self.keys, write=False) if exists else empty_store(self._start) as tx:
            tx.tenant = self.caller.tenant
            yield tx

    @contextmanager
    def writing(
        self,
        *,
        create: bool = False,
        dry_run: bool = False,
        durable: bool = True,
        wait: float = WAIT_SECONDS,
        lane: Lane = Lane.GENERAL,
    ) -> Iterator[Transaction]:
        """A write transaction. It waits for the other writers that its `lane` names.

        Pass `create` for a write that can put something into an empty store. Without it, and while
        there is no store, the write goes to an empty one that is thrown away. `durable=False` is for
        what can be derived again after a power cut.
        """
        if not dry_run:
            self.refuse_if_read_only()
            if create:
                self.create()
            if not self.database.is_local:
                # This machine's own notes go there. One whose disk is read-only does without them.
                with suppress(OSError):
                    os.makedirs(self.places.data, mode=0o700, exist_ok=True)
        if self.database.exists():
            wait = min(wait, self.caller.patience or wait)
            opened = self.database.transaction(self.keys, write=True, durable=durable, wait=wait, lane=lane)
        else:
            opened = empty_store(self._start)
        with opened as tx:
            tx.tenant = self.caller.tenant
            if dry_run:
                tx.discard()
            yield tx

    def refuse_if_read_only(self) -> None:
        if self.caller.read_only:
            raise StoreUnavailable("memctl is in read-only mode", hint="Unset MEMCTL_READ_ONLY to write.")

    def create(self) -> None:
        if not self.database.exists() and (told := self.database.create(self.caller.env, self._start)):
            self.notice(told)

    def only_one(self, job: str) -> AbstractContextManager[bool]:
        """True in one process at a time, on whatever machine; the others get False without waiting."""
        return self.database.only_one(job)

    def keys(self) -> keys.Keys:
        return keys.read_keys(self.places, self.caller.env)

    def _start(self, tx: Transaction) -> None:
        heads.add_empty(tx, heads.FIRST_HEAD, self.now(), self.caller.author, self.caller.via)


def _way_in(env: dict[str, str]) -> dict[str, str]:
    """The variables that say which database to connect to, and as whom."""
    return {name: value for name, value in env.items() if name.startswith(("MEMCTL_STORE", "PG"))}
