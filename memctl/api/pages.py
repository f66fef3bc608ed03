"""Wiki pages."""

import builtins
from collections.abc import Sequence

from msgspec.structs import replace
from pyroaring import AbstractBitMap

from memctl.api.group import Group
from memctl.history.draft import Draft
from memctl.history.log import Log
from memctl.history.resolve import resolve, views_to_read
from memctl.history.views import items_in, recallable
from memctl.history.write import change_head
from memctl.model import limits
from memctl.model.credentials import refuse_credentials
from memctl.model.diff import Outcome
from memctl.model.entities import possible_keys
from memctl.model.errors import BadInput, NotFound
from memctl.model.facets import owner_of
from memctl.model.filters import EVERYTHING, Filter
from memctl.model.items import Page, page_id
from memctl.model.log import LogEntry, LogFilter
from memctl.model.tenant import Tenant
from memctl.model.versions import PLAIN_WRITE, Write
from memctl.sessions import pages
from memctl.storage import facets, lineage, revisions, tenancy
from memctl.storage.transaction import Transaction


class Pages(Group):
    """A page that was compiled from one user's memories has that user in `meta["user"]`."""

    def build(self, *, write: Write = PLAIN_WRITE) -> Outcome:
        """Compile a page for each tag and main entity of the current head. What a person wrote is kept."""
        return change_head(self._access, "page build", write, pages.build)

    def list(self, *, at: str | None = None) -> builtins.list[Page]:
        """The pages of the mounted heads, by slug."""
        with self._access.reading() as tx:
            held, current = self._visible(tx, at)
            return [pages.as_read(tx, page, current) for page in pages.pages_among(tx, held)]

    def named_in(
        self, text: str, *, where: Filter = EVERYTHING, at: str | None = None
    ) -> builtins.list[Page]:
        """The pages whose slug is a word or a name in the text. Of the filter, the user and agent count."""
        limits.check_text(text, "the text", limits.QUERY_BYTES)
        owner = Tenant(user=where.user, agent=where.agent).owner
        suffix = pages.suffix_of(where.user or self._access.caller.tenant.user)
        with self._access.reading() as tx:
            if not facets.having(tx, "type", "page"):
                return []
            held, current = self._visible(tx, at)
            ids = {page_id(pages.slug_of(key) + suffix) for key in possible_keys(text)}
            found = pages.pages_among(tx, revisions.of_items(tx, ids) & held)
            return [
                pages.as_read(tx, page, current) for page in found if owner_of(page).items() >= owner.items()
            ]

    def show(self, slug: str, *, at: str | None = None) -> Page:
        """One page. Lines compiled from a memory that is no longer current are left out."""
        with self._access.reading() as tx:
            held, current = self._visible(tx, at)
            return pages.as_read(tx, _page_named(tx, held, slug), current)

    def edit(
        self,
        slug: str,
        text: str | None = None,
        *,
        append: bool = False,
        title: str | None = None,
        tags: Sequence[str] | None = None,
        write: Write = PLAIN_WRITE,
    ) -> Outcome:
        """Write a page, or replace its text or add to it. What is not given is kept."""
        limits.check_text(text or "", "the page", limits.PAGE_BYTES)
        for label in (slug, title or "", *(tags or ())):
            limits.check_text(label, "a page's slug, title or tag", limits.LABEL_BYTES)
        refuse_credentials({"page": text, "slug": slug, "title": title, "tags": list(tags or ())})
        if not slug.strip() or (text is not None and not text.strip()):
            raise BadInput("the page's slug or text is empty", hint="To remove it, use `memctl page delete`.")

        def change(draft: Draft) -> None:
            if text is None or _numbers(draft.tx, slug) & draft.live:
                page = _page_named(draft.tx, draft.live, slug)
            else:
                page = Page(slug=_own_slug(draft.tx, slug), title=slug.strip(), text="")
                page = tenancy.claimed_item(draft.tx.tenant, page)
            if text is not None:
                written = text.replace("\r\n", "\n")
                page = replace(page, text=f"{page.text}\n\n{written}" if append and page.text else written)
                limits.check_text(page.text, "the page", limits.PAGE_BYTES)
            new_tags = page.tags if tags is None else tuple(sorted(set(tags)))
            draft.put(replace(page, title=title or page.title, tags=new_tags))

        return change_head(self._access, "page edit", write, change, create=text is not None)

    def delete(self, slug: str, *, write: Write = PLAIN_WRITE) -> Outcome:
        """Take a page out of the head. It stays in its history."""

        def change(draft: Draft) -> None:
            draft.remove(_page_named(draft.tx, draft.live, slug).id)

        return change_head(self._access, "page delete", write, change)

    def log(self, slug: str, *, at: str | None = None) -> builtins.list[LogEntry]:
        """The versions that changed a page, newest first. `show` reads it at any of them."""
        with self._access.reading() as tx:
            numbers = _numbers(tx, slug)
            views = [*views_to_read(self._access, tx, at), resolve(self._access, tx, at)]
            for view in views:
                if touching := lineage.touching(tx, view.version, numbers):
                    wanted = {version.hash.hex() for version in touching}
                    since = LogFilter(since=min(version.time for version in touching))
                    entries = Log(self._access, tx, since).of_head(view, None)
                    return [entry for entry in entries if entry.id in wanted]
        raise _no_page(slug)

    def _visible(self, tx: Transaction, at: str | None) -> tuple[AbstractBitMap, AbstractBitMap]:
        """All that the views hold, and their current memories."""
        views = views_to_read(self._access, tx, at)
        return items_in(tx, views), recallable(tx, views, EVERYTHING, self._access.now())


def _numbers(tx: Transaction, slug: str) -> AbstractBitMap:
    """An imported page may have a slug that `slug_of` would not give."""
    limits.check_text(slug, "the slug", limits.LABEL_BYTES)
    exact = tenancy.own(tx, revisions.of_item(tx, page_id(slug)))
    return exact or revisions.of_item(tx, page_id(_own_slug(tx, slug)))


def _own_slug(tx: Transaction, name: str) -> str:
    """A caller that is confined to a user may leave out the end of its pages' slugs."""
    suffix = pages.suffix_of(tx.tenant.user)
    return pages.slug_of(name).removesuffix(suffix) + suffix


def _page_named(tx: Transaction, among: AbstractBitMap, slug: str) -> Page:
    found = pages.pages_among(tx, _numbers(tx, slug) & among)
    if not found:
        raise _no_page(slug)
    return found[0]


def _no_page(slug: str) -> NotFound:
    return NotFound(f"there is no page {slug!r}", hint="See the pages with `memctl page list`.")
