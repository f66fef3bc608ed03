"""How much a shortlist loses against scoring every memory, which takes seconds a query in a large store."""

import json
import statistics
from typing import NamedTuple
from unittest.mock import patch
from zlib import crc32

from memctl.history.resolve import views_to_read
from memctl.model.hits import RecallOptions
from memctl.recall.embedder import embedder_for
from memctl.recall.scorer import SHIPPED
from memctl.recall.search import Searcher
from memctl.storage import vectors

HEADER = ["queries", "asked", "top 10 kept", "of those scoring 0.5", "answer in top 10", "if all are scored"]


class Asked(NamedTuple):
    query: str
    answers: frozenset = frozenset()
    """The `external_id` of each memory that is known to answer it."""


def losses(store, kinds, folder):
    """A row under `HEADER` for each kind of query."""
    access = store._access
    with access.reading() as tx:
        searcher = Searcher(
            access,
            tx,
            views_to_read(access, tx, None),
            RecallOptions(k=10, min_score=0),
            embedder_for(access),
        )
        every = [each for asked in kinds.values() for each in asked]
        found = {each.query: _hits(searcher, each.query) for each in every}
        wanted = _exhaustive(searcher, list(found), folder)
    for kind, asked in {**kinds, "all": every}.items():
        yield [
            kind,
            len(asked),
            *(_share(_kept(asked, found, wanted, floor)) for floor in (0, 0.5)),
            *(_share(_answered(asked, hits)) for hits in (found, wanted)),
        ]


def _hits(searcher, query):
    return [(hit.id, hit.score, hit.external_id) for hit in searcher.search(query)]


def _exhaustive(searcher, queries, folder):
    """Kept in the folder for as long as the weights stay the same."""
    path = folder / f"exhaustive-{crc32(SHIPPED.read_bytes()):08x}.json"
    known = json.loads(path.read_text("utf-8")) if path.exists() else {}
    if missing := [query for query in queries if query not in known]:
        searcher.shortlist_size = searcher.layout.size
        stored = vectors.load_with_words(searcher.tx, searcher.visible)
        with patch.object(vectors, "load_with_words", lambda *_: stored):
            for query in missing:
                known[query] = _hits(searcher, query)
                path.write_text(json.dumps(known), "utf-8")
    return known


def _kept(asked, found, wanted, floor):
    for query, _ in asked:
        ids = {id for id, _, _ in found[query]}
        yield from (id in ids for id, score, _ in wanted[query] if score >= floor)


def _answered(asked, hits):
    for query, answers in asked:
        if answers:
            yield len(answers & {name for _, _, name in hits[query]}) / len(answers)


def _share(values):
    values = list(values)
    return f"{statistics.mean(values):.1%} of {len(values)}" if values else ""
