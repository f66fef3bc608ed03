"""Bringing what is derived from the memories up to date."""

from pyroaring import AbstractBitMap

from memctl.access import Access
from memctl.history.draft import Draft
from memctl.recall.entity_index import mend
from memctl.sessions import pages


def refresh_pages(draft: Draft) -> None:
    """Only pages that someone has had built: a night adds nothing to a head."""
    pages.build(draft, only_existing=True)


def refresh_graph(access: Access, fresh: AbstractBitMap) -> None:
    """Every memory counts as fresh after an upgrade, which may extract other entities."""
    if fresh:
        mend(access, fresh)
