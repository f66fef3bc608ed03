"""Recall, with the pages and entities that the query names."""

from datetime import UTC, datetime
from typing import Literal

from msgspec import Struct
from msgspec.structs import asdict, replace

from memctl.api.remote.client import Client
from memctl.model.filters import Filter
from memctl.model.hits import Hit, Mode
from memctl.model.times import parse_time
from memctl.server.loop_memory.memories import MOST, Limit, Row, row_of
from memctl.server.loop_memory.wiki import WikiRow, wiki_row

_PREVIEW_CHARACTERS = 240
_OUTLINE_CHARACTERS = 80


class HitRow(Row, kw_only=True):
    """`kind` is always `memory`; the memory's own is `memory_kind`."""

    memory_kind: str
    preview: str
    head: str
    why: tuple[str, ...]


class EntityRow(Struct, kw_only=True):
    name: str
    text: str
    entity_kind: str
    mention_count: int
    weight: float = 1
    score: float = 1
    kind: str = "entity"


class Recalled(Struct, kw_only=True):
    query: str
    tokens: list[str]
    memories: list[HitRow]
    wiki: list[WikiRow]
    entities: list[EntityRow]
    mode: str
    source: str | None
    as_of: str | None
    temporal_intent: str = "any"
    temporal_confidence: float = 0


def recall(
    client: Client,
    q: str,
    limit: Limit = 8,
    include: str = "memories,wiki,entities",
    agent_id: str | None = None,
    user_id: str | None = None,
    session_id: str | None = None,
    source: str | None = None,
    kind: str | None = None,
    tag: tuple[str, ...] = (),
    mode: Literal["hybrid", "legacy", "keyword", "vector"] = "hybrid",
    min_score: float | None = None,
    at: str | None = None,
    as_of: str | None = None,
    adaptive: bool = False,
    outline: bool = False,
) -> Recalled:
    """The memories that answer `q`, best first.

    `outline` shortens each text to its first line. The graph always takes part in ranking, so `adaptive`
    changes nothing. `source` names the asker, and is only repeated.
    """
    where = Filter(
        agent=agent_id or None,
        user=user_id or None,
        session=session_id or None,
        kind=kind or None,
        tags=tag,
        as_of=parse_time(as_of, datetime.now(UTC), end_of_day=True) if as_of else None,
    )
    wanted, limit = {part.strip() for part in include.split(",")}, min(limit, MOST)
    hits = []
    if "memories" in wanted:
        how: Mode = "keyword" if mode == "legacy" else mode
        hits = client.search.recall(q, k=limit, where=where, at=at, min_score=min_score, mode=how)
    entities = client.graph.named_in(q, where=where, at=at) if "entities" in wanted else []
    pages = client.pages.named_in(q, where=where, at=at) if "wiki" in wanted else []
    return Recalled(
        query=q,
        tokens=q.split(),
        memories=[_hit_row(hit, outline) for hit in hits],
        wiki=[wiki_row(page) for page in pages[:limit]],
        entities=[
            EntityRow(name=node.name, text=node.name, entity_kind=node.kind, mention_count=node.mentions)
            for node in entities[:limit]
        ],
        mode=mode,
        source=source,
        as_of=as_of,
    )


def _hit_row(hit: Hit, outline: bool) -> HitRow:
    text = hit.text.strip().partition("\n")[0][:_OUTLINE_CHARACTERS] if outline else hit.text
    return HitRow(
        **asdict(replace(row_of(hit), kind="memory", score=hit.score, text=text)),
        memory_kind=hit.kind,
        preview=text[:_PREVIEW_CHARACTERS],
        head=hit.head,
        why=hit.why,
    )
