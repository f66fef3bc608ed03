"""One caller's way into one store. Every feature takes an `Access`."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import TypeVar

import msgspec

from memctl.model.caller import Caller
from memctl.model.errors import StoreUnavailable
from memctl.model.times import with_offset
from memctl.places import Places
from memctl.settings import Section, read_section
from memctl.storage import heads, keys
from memctl.storage.database import Database, create_store, empty_store
from memctl.storage.sqlite import WAIT_SECONDS, Transaction

S = TypeVar("S", bound=Section)


class Access:
    def __init__(self, caller: Caller, database: Database | None = None) -> None:
        self.caller = caller
        self.places = Places(caller.env, caller.cwd)
        self.database = database or Database(self.places.store)
        self.notice = caller.listener.notice
        self.progress = caller.listener.progress

    def changed(self, **fields: object) -> "Access":
        """The same store, with some of the caller's fields replaced."""
        return Access(msgspec.structs.replace(self.caller, **fields), self.database)

    def on_head(self, name: str) -> "Access":
        return self.changed(env={**self.caller.env, "MEMCTL_HEAD": name})

    def read_only(self) -> "Access":
        return self.changed(env={**self.caller.env, "MEMCTL_READ_ONLY": "1"})

    def now(self) -> datetime:
        return with_offset(self.caller.now(), None)

    def settings(self, section: type[S]) -> S:
        return read_section(self.places.config, section)

    @contextmanager
    def reading(self) -> Iterator[Transaction]:
        exists = self.database.exists()
        with self.database.transaction(self.keys, write=False) if exists else empty_store(self._start) as tx:
            tx.tenant = self.caller.tenant
            yield tx

    @contextmanager
    def writing(
        self, *, create: bool = False, dry_run: bool = False, durable: bool = True, wait: float = WAIT_SECONDS
    ) -> Iterator[Transaction]:
        """The store's one write transaction at a time.

        Pass `create` for a write that can put something into an empty store. Without it, and while
        there is no store, the write goes to an empty one that is thrown away. `durable=False` is for
        what can be derived again after a power cut.
        """
        if not dry_run:
            self.refuse_if_read_only()
            if create:
                self.create()
        if self.database.exists():
            wait = min(wait, self.caller.patience or wait)
            opened = self.database.transaction(self.keys, write=True, durable=durable, wait=wait)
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
        if not self.database.exists() and create_store(self.places, self.caller.env, self._start):
            self.notice(
                f"Created an encrypted store in {self.places.data}. Its key is {self.places.key}: "
                "back it up, because the store cannot be read without it."
            )

    def keys(self) -> keys.Keys:
        return keys.read_keys(self.places, self.caller.env)

    def _start(self, tx: Transaction) -> None:
        heads.add_empty(tx, heads.FIRST_HEAD, self.now(), self.caller.author, self.caller.via)
