"""Pages and their versions."""

from msgspec import Struct

from memctl.api.remote.client import Client
from memctl.model.items import Page
from memctl.server.loop_memory.memories import MOST, Limit

_SUMMARY_CHARACTERS = 240


class WikiRow(Struct, kw_only=True):
    id: str
    slug: str
    title: str
    summary: str
    body: str
    tags: tuple[str, ...]
    score: float = 1
    kind: str = "wiki"


class WikiVersion(Struct, kw_only=True):
    page_id: str
    version: str
    branch_tag: str
    created_at: float
    message: str


class WikiVersions(Struct):
    rows: list[WikiVersion]
    count: int


def wiki_row(page: Page) -> WikiRow:
    prose = (line for line in page.text.split("\n") if line.strip() and not line.startswith("#"))
    summary = next(prose, "")[:_SUMMARY_CHARACTERS]
    return WikiRow(
        id=page.slug, slug=page.slug, title=page.title, summary=summary, body=page.text, tags=page.tags
    )


def wiki_versions(
    client: Client, page_id: str | None = None, branch_tag: str | None = None, limit: Limit = 200
) -> WikiVersions:
    """The versions that changed pages, newest first. `page_id` is a slug, and `branch_tag` a head or REF."""
    at = branch_tag or None
    rows = [
        WikiVersion(
            page_id=slug,
            version=entry.version,
            branch_tag=entry.version.rpartition("@")[0],
            created_at=entry.time.timestamp(),
            message=entry.message,
        )
        for slug in ([page_id] if page_id else [page.slug for page in client.pages.list(at=at)])
        for entry in client.pages.log(slug, at=at)
    ]
    rows = sorted(rows, key=lambda row: -row.created_at)[: min(limit, MOST)]
    return WikiVersions(rows, len(rows))
