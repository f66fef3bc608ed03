"""Writing and reading memories."""

import builtins
from collections.abc import Callable, Sequence
from typing import Unpack

from msgspec import Struct
from msgspec.structs import replace

from memctl.api.group import Group
from memctl.history import memories
from memctl.history.blame import Blame, blame
from memctl.history.draft import Draft
from memctl.history.listing import newest_first, to_list
from memctl.history.lookup import find_memory, locate
from memctl.history.remains import notice_what_remains
from memctl.history.repeats import forget_too
from memctl.history.resolve import resolve, views_to_read
from memctl.history.selection import head_named, in_session, views_at_hand
from memctl.history.transfer import Transferred, copy_memories, move_memories
from memctl.history.views import View, items_in, listed
from memctl.history.write import change_head, operation
from memctl.model.credentials import refuse_credentials
from memctl.model.diff import Outcome
from memctl.model.errors import BadInput, Conflict, Forbidden, NotFound, WrongUsage
from memctl.model.fields import Fields, Given, new_memory, updated_memory
from memctl.model.filters import EVERYTHING, Filter
from memctl.model.hits import RecallOptions
from memctl.model.items import Memory
from memctl.model.versions import PLAIN_WRITE, Write
from memctl.storage import revisions, tenancy
from memctl.storage.transaction import Transaction

MOST_BY_QUERY = 100
CLEARLY_ANSWERS = 0.5


class Remembered(Struct, frozen=True):
    id: str
    status: memories.Status
    version: str


class Attempt(Struct, frozen=True):
    """The memory as it was stored, or why it was not."""

    memory: Memory | None
    error: str | None


class Memories(Group):
    def remember(self, text: str, *, write: Write = PLAIN_WRITE, **fields: Unpack[Fields]) -> Remembered:
        """Store one fact. Repeating it is harmless; with the same `external_id` it is an update."""
        given = self._checked({"text": text, **fields})
        written: list[Memory] = []
        outcome = change_head(
            in_session(self._access, fields.get("session")),
            "remember",
            write,
            lambda draft: written.append(memories.remember(draft, given)),
            create=True,
        )
        self._embed_written(write)
        return _remembered(outcome, written)

    def remember_each(self, each: Sequence[Given], *, write: Write = PLAIN_WRITE) -> builtins.list[Attempt]:
        """`remember` for many, as one version. One that is refused does not keep the others out."""
        attempts: list[Attempt] = []

        def change(draft: Draft) -> None:
            for given in each:
                try:
                    attempts.append(Attempt(memories.remember(draft, self._checked(given)), None))
                except (BadInput, Conflict, Forbidden, NotFound, WrongUsage) as error:
                    attempts.append(Attempt(None, error.message))

        change_head(self._access, "remember", write, change, create=bool(each))
        self._embed_written(write, len(each))
        return attempts

    def _checked(self, given: Given) -> Given:
        """Before the write, so that bad input does not create a store."""
        if "id" in given:
            raise BadInput("a new memory's id cannot be chosen", hint="Give it an `external_id`.")
        given = tenancy.claimed(self._access.caller.tenant, given)
        new_memory(given, self._access.now())
        refuse_credentials(given)
        return given

    def edit(
        self,
        memory_id: str,
        text: str | None = None,
        *,
        add_tags: Sequence[str] = (),
        remove_tags: Sequence[str] = (),
        write: Write = PLAIN_WRITE,
        **fields: Unpack[Fields],
    ) -> Remembered:
        """Change a memory's text or fields. Those not given are kept."""
        given: Given = {**fields} if text is None else {"text": text, **fields}
        refuse_credentials(given)
        refuse_credentials({"tags": list(add_tags)})
        written: list[Memory] = []

        def change(draft: Draft) -> None:
            memory = memories.memory_in(draft, memory_id)
            if add_tags or remove_tags:
                start = updated_memory(memory, {"tags": fields.get("tags", memory.tags)})
                given["tags"] = memories.retagged(start, add_tags, remove_tags).tags
            written.append(memories.edit(draft, memory, given))

        outcome = change_head(self._access, "edit", write, change)
        self._embed_written(write)
        return _remembered(outcome, written)

    def retag(
        self,
        where: Filter,
        *,
        add: Sequence[str] = (),
        remove: Sequence[str] = (),
        grep: str | None = None,
        write: Write = PLAIN_WRITE,
    ) -> Outcome:
        """Add and remove tags on all that the filter picks, outdated ones too, as one version."""
        refuse_credentials({"tags": list(add)})

        def change(draft: Draft) -> None:
            among = listed(draft.tx, [draft.base], replace(where, outdated=True), draft.now)
            for memory in newest_first(draft.tx, among, None, grep):
                memories.store_memory(draft, memories.retagged(memory, add, remove), memory)

        outcome = change_head(self._access, "edit", write, change)
        self._embed_written(write, len(outcome.changed))
        return outcome

    def pin(self, memory_ids: Sequence[str], *, write: Write = PLAIN_WRITE) -> Outcome:
        """Keep memories safe from clean-ups."""
        return self._set_pinned("pin", memory_ids, write)

    def unpin(self, memory_ids: Sequence[str], *, write: Write = PLAIN_WRITE) -> Outcome:
        """Leave memories to clean-ups again."""
        return self._set_pinned("unpin", memory_ids, write)

    def _set_pinned(self, action: str, memory_ids: Sequence[str], write: Write) -> Outcome:
        def change(draft: Draft) -> None:
            for memory_id in memory_ids:
                memories.edit(draft, memories.memory_in(draft, memory_id), {"pinned": action == "pin"})

        outcome = change_head(self._access, action, write, change)
        self._embed_written(write, len(outcome.changed))
        return outcome

    def copy(
        self, memory_ids: Sequence[str], to: str, *, force: bool = False, write: Write = PLAIN_WRITE
    ) -> Transferred:
        """Put memories of the current or a mounted head into the head `to` as well, under the same ids."""
        return self._transfer("copy", memory_ids, to, force, write)

    def move(
        self, memory_ids: Sequence[str], to: str, *, force: bool = False, write: Write = PLAIN_WRITE
    ) -> Transferred:
        """Take memories from the current head to the head `to`, as one operation."""
        return self._transfer("move", memory_ids, to, force, write)

    def _transfer(
        self, action: str, memory_ids: Sequence[str], to: str, force: bool, write: Write
    ) -> Transferred:
        with operation(self._access, action, write) as opened:
            transfer = move_memories if action == "move" else copy_memories
            result = transfer(opened, memory_ids, head_named(opened.tx, to), force, write)
        self._embed_written(write, len(result.changed))
        return result

    def forget(self, memory_ids: Sequence[str], *, write: Write = PLAIN_WRITE) -> Outcome:
        """Take memories out of the head. They stay in its history."""

        def change(draft: Draft) -> None:
            for memory in [memories.memory_in(draft, each) for each in memory_ids]:
                draft.remove(memory.id)

        return self._forget(change, write)

    def forget_where(self, where: Filter, *, query: str | None = None, write: Write = PLAIN_WRITE) -> Outcome:
        """Forget all that the filter picks, outdated ones too, or those that clearly answer `query`."""
        where = replace(where, outdated=True)
        hits = None if query is None else self._answering(query, where)

        def change(draft: Draft) -> None:
            chosen = listed(draft.tx, [draft.base], where, draft.now)
            if hits is not None:
                chosen &= revisions.of_items(draft.tx, hits)
            draft.replace_all(draft.live - chosen)

        return self._forget(change, write)

    def _forget(self, remove: Callable[[Draft], None], write: Write) -> Outcome:
        def change(draft: Draft) -> None:
            remove(draft)
            forget_too(draft)
            if not write.dry_run:
                notice_what_remains(draft)

        return change_head(self._access, "forget", write, change)

    def _answering(self, query: str, where: Filter) -> set[str]:
        from memctl.api.search import Search

        options = RecallOptions(k=MOST_BY_QUERY, min_score=CLEARLY_ANSWERS, at="HEAD", where=where)
        [hits] = Search(self._access).recall_each([query], options)
        return {hit.id for hit in hits}

    def show(self, memory_id: str, *, at: str | None = None) -> Memory:
        """One memory, by its id, a unique prefix of that, or its `external_id`."""
        with self._access.reading() as tx:
            return locate(tx, self._views_to_name_in(tx, at), memory_id)[1]

    def named(self, external_id: str, *, user: str | None = None, agent: str | None = None) -> Memory:
        """The memory with this external id and owner. No user means the caller's own or none, not anyone."""
        tenant = self._access.caller.tenant
        for memory in self.list(Filter(external_id=external_id, outdated=True)):
            if (memory.user, memory.agent) == (user or tenant.user, agent or tenant.agent):
                return memory
        raise NotFound(
            "no memory has this user, agent and external id", hint="Give all three as they were stored."
        )

    def parents(self, memory_id: str, *, at: str | None = None) -> builtins.list[Memory]:
        """A memory's parent, that one's parent and so on, as far as they are held."""
        with self._access.reading() as tx:
            views = self._views_to_name_in(tx, at)
            chain = [locate(tx, views, memory_id)[1]]
            while parent := chain[-1].parent and find_memory(tx, items_in(tx, views), chain[-1].parent):
                if parent in chain:
                    break
                chain.append(parent)
        return chain[1:]

    def blame(self, memory_id: str, *, at: str | None = None) -> Blame:
        """Who wrote each revision of a memory, when and from what source. It may be a forgotten one."""
        with self._access.reading() as tx:
            return blame(tx, self._views_to_name_in(tx, at), memory_id)

    def _views_to_name_in(self, tx: Transaction, at: str | None) -> Sequence[View]:
        return views_at_hand(self._access, tx) if at is None else [resolve(self._access, tx, at)]

    def list(
        self,
        where: Filter = EVERYTHING,
        *,
        at: str | None = None,
        limit: int | None = None,
        grep: str | None = None,
        forgotten: bool = False,
    ) -> builtins.list[Memory]:
        """The current memories, newest first; or else those that were once held and are no longer."""
        with self._access.reading() as tx:
            views = views_to_read(self._access, tx, at, where.session)
            among = to_list(tx, views, where, self._access.now(), forgotten=forgotten)
            return newest_first(tx, among, limit, grep)


def _remembered(outcome: Outcome, written: list[Memory]) -> Remembered:
    """`written` is empty where the request had been carried out before."""
    memory = (written or outcome.added or [outcome.changed[0].after])[0]
    status: memories.Status = "created" if outcome.added else "updated" if outcome.changed else "unchanged"
    return Remembered(memory.id, status, outcome.version)
