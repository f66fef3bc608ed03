"""Writing and reading memories."""

from collections.abc import Sequence
from typing import Unpack

from msgspec import Struct
from msgspec.structs import replace

from memctl.api.group import Group
from memctl.history import memories
from memctl.history.draft import Draft
from memctl.history.listing import newest_first
from memctl.history.lookup import memory_named
from memctl.history.resolve import views_to_read
from memctl.history.views import listed, memories_in
from memctl.history.write import change_head
from memctl.model.credentials import refuse_credentials
from memctl.model.diff import Outcome
from memctl.model.fields import Fields, Given, new_memory
from memctl.model.filters import EVERYTHING, Filter
from memctl.model.hits import RecallOptions
from memctl.model.items import Memory
from memctl.model.versions import PLAIN_WRITE, Write
from memctl.storage import revisions

MOST_BY_QUERY = 100
CLEARLY_ANSWERS = 0.5


class Remembered(Struct, frozen=True):
    id: str
    status: memories.Status
    version: str


class Memories(Group):
    def remember(self, text: str, *, write: Write = PLAIN_WRITE, **fields: Unpack[Fields]) -> Remembered:
        """Store one fact. Repeating it is harmless; with the same `external_id` it is an update."""
        given: Given = {"text": text, **fields}
        # Checked first, so that bad input does not create a store.
        new_memory(given, self._access.now())
        refuse_credentials(given)
        written: list[Memory] = []
        outcome = change_head(
            self._access,
            "remember",
            write,
            lambda draft: written.append(memories.remember(draft, given)),
            create=True,
        )
        self._embed_written(write)
        return _remembered(outcome, written)

    def edit(
        self, memory_id: str, text: str | None = None, *, write: Write = PLAIN_WRITE, **fields: Unpack[Fields]
    ) -> Remembered:
        """Change a memory's text or fields. Those not given are kept."""
        given: Given = {**fields} if text is None else {"text": text, **fields}
        refuse_credentials(given)
        written: list[Memory] = []

        def change(draft: Draft) -> None:
            written.append(memories.edit(draft, memories.memory_in(draft, memory_id), given))

        outcome = change_head(self._access, "edit", write, change)
        self._embed_written(write)
        return _remembered(outcome, written)

    def forget(self, memory_ids: Sequence[str], *, write: Write = PLAIN_WRITE) -> Outcome:
        """Take memories out of the head. They stay in its history."""

        def change(draft: Draft) -> None:
            for memory in [memories.memory_in(draft, each) for each in memory_ids]:
                draft.remove(memory.id)

        return change_head(self._access, "forget", write, change)

    def forget_where(self, where: Filter, *, query: str | None = None, write: Write = PLAIN_WRITE) -> Outcome:
        """Forget all that the filter picks, outdated ones too, or those that clearly answer `query`."""
        where = replace(where, outdated=True)
        hits = None if query is None else self._answering(query, where)

        def change(draft: Draft) -> None:
            picked = listed(draft.tx, [draft.base], where, draft.now)
            if hits is not None:
                picked &= revisions.of_items(draft.tx, hits)
            draft.replace_all(draft.live - picked)

        return change_head(self._access, "forget", write, change)

    def _answering(self, query: str, where: Filter) -> set[str]:
        from memctl.api.search import Search

        options = RecallOptions(k=MOST_BY_QUERY, min_score=CLEARLY_ANSWERS, at="HEAD", where=where)
        [hits] = Search(self._access).recall_each([query], options)
        return {hit.id for hit in hits}

    def show(self, memory_id: str, *, at: str | None = None) -> Memory:
        """One memory, by its id, a unique prefix of that, or its `external_id`."""
        with self._access.reading() as tx:
            views = views_to_read(self._access, tx, at)
            place = ", ".join(view.label for view in views) or "the mounted heads"
            return memory_named(tx, memories_in(tx, views), memory_id, place)

    def list(
        self,
        where: Filter = EVERYTHING,
        *,
        at: str | None = None,
        limit: int | None = None,
        grep: str | None = None,
    ) -> list[Memory]:
        """The current memories, newest first."""
        with self._access.reading() as tx:
            views = views_to_read(self._access, tx, at, where.session)
            return newest_first(tx, listed(tx, views, where, self._access.now()), limit, grep)


def _remembered(outcome: Outcome, written: list[Memory]) -> Remembered:
    """`written` is empty where the request had been carried out before."""
    memory = (written or outcome.added or [outcome.changed[0].after])[0]
    status: memories.Status = "created" if outcome.added else "updated" if outcome.changed else "unchanged"
    return Remembered(memory.id, status, outcome.version)
