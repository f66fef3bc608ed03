"""Looking through a head, for the screens."""

from typing import Literal

from msgspec import Struct

from memctl.api.group import Group
from memctl.history.blame import BlameEntry, blame
from memctl.history.listing import newest_first, to_list
from memctl.history.resolve import resolve, view_before, views_to_read
from memctl.history.views import listed, memories_in
from memctl.model.browsing import Difference, Differences, Labels, Timeline, difference
from memctl.model.entities import entities_in
from memctl.model.filters import EVERYTHING, Filter
from memctl.model.hits import Hit, RecallOptions
from memctl.model.items import Memory, Page
from memctl.model.markdown_tree import Element, markdown_tree
from memctl.model.sleep import Link
from memctl.model.turns import Turn
from memctl.model.usage import UNUSED, Use
from memctl.sessions import log
from memctl.sleep.audit import chain
from memctl.storage import facets, revisions, sessions, usage


class Revision(Struct, frozen=True):
    written: BlameEntry
    difference: Difference | None
    """None where `purge` or `gc` has taken both sides."""


class Story(Struct, frozen=True, kw_only=True):
    """All that is known of one memory."""

    memory: Memory | None
    """As it last was. None if it was purged."""
    state: Literal["current", "outdated", "forgotten"]
    revisions: list[Revision]
    evidence: list[Turn]
    chain: list[Link]
    """What it supersedes and what supersedes it, with itself."""
    entities: list[str]
    use: Use


class PageTree(Struct, frozen=True):
    page: Page
    tree: list[Element | str]


class Browse(Group):
    """Looking changes nothing: not even a count of recalls."""

    def timeline(self, where: Filter = EVERYTHING, *, limit: int = 50, forgotten: bool = False) -> Timeline:
        """The newest memories that the filter picks, and how many there are."""
        with self._access.reading() as tx:
            views = views_to_read(self._access, tx, None, where.session)
            among = to_list(tx, views, where, self._access.now(), forgotten=forgotten)
            return Timeline(newest_first(tx, among, limit), len(among))

    def labels(self) -> Labels:
        """The kinds, tags and sessions that the memories have."""
        with self._access.reading() as tx:
            held = memories_in(tx, views_to_read(self._access, tx, None))
            kinds, tags, ids = (list(facets.values_among(tx, n, held)) for n in ("kind", "tag", "session"))
            titles, cited = {each.id: each.title for each in sessions.existing(tx)}, set(ids)
        named = {each: titles.get(each) for each in (*titles, *ids) if each in cited}
        return Labels(kinds=kinds, tags=tags, sessions=named)

    def search(self, query: str, *, k: int = 20, where: Filter = EVERYTHING) -> list[Hit]:
        """An explained recall in the current head, for a query that is still being typed."""
        from memctl.api.search import Search

        options = RecallOptions(k=k, where=where, at="HEAD", explain=True)
        [hits] = Search(self._access).recall_each([query], options)
        return hits

    def story(self, memory_id: str) -> Story:
        """A memory of the current head, which may be a forgotten one, with its revisions and evidence."""
        with self._access.reading() as tx:
            view = resolve(self._access, tx, None)
            blamed = blame(tx, [view], memory_id)
            states = [*(each.memory for each in blamed.versions), None]
            memory = next(filter(None, states), None)
            own = revisions.of_item(tx, blamed.id) & view.live
            current = listed(tx, [view], EVERYTHING, self._access.now())
            return Story(
                memory=memory,
                state="current" if own & current else "outdated" if own else "forgotten",
                revisions=[
                    Revision(each, difference(before, each.memory) if before or each.memory else None)
                    for each, before in zip(blamed.versions, states[1:], strict=True)
                ],
                evidence=log.evidence(tx, memory) if memory else [],
                chain=list(chain(tx, view, memory, current)) if memory and own else [],
                entities=[each.name for each in entities_in(memory.text if memory else "").values()],
                use=usage.of(tx, [blamed.id]).get(blamed.id, UNUSED),
            )

    def changes(self, after: str, before: str | None = None, *, limit: int = 50) -> Differences:
        """The first differences between two REFs, word by word. Without `before`, what `after` changed."""
        with self._access.reading() as tx:
            end = resolve(self._access, tx, after)
            start = view_before(tx, end) if before is None else resolve(self._access, tx, before)
            sides = [revisions.ids(tx, each) for each in (start.live - end.live, end.live - start.live)]
            ids = list(dict.fromkeys(item for side in sides for _, item in sorted(side.items())))
            # Only the ids of edges and pages hold a colon, and memories matter more.
            ids.sort(key=lambda each: ":" in each)
            first = set(ids[:limit])
            old, new = (
                {item.id: item for _, item in revisions.stream(tx, [n for n in side if side[n] in first])}
                for side in sides
            )
        readable = (each for each in ids[:limit] if each in old or each in new)
        return Differences([difference(old.get(each), new.get(each)) for each in readable], len(ids))

    def page(self, slug: str, *, at: str | None = None) -> PageTree:
        """`pages.show`, with its Markdown parsed."""
        from memctl.api.pages import Pages

        page = Pages(self._access).show(slug, at=at)
        return PageTree(page, markdown_tree(page.text))
