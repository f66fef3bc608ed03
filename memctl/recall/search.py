"""Finding the memories that answer a query."""

import math
from collections.abc import Sequence

import numpy as np
from msgspec.structs import asdict
from pyroaring import BitMap

from memctl.access import Access
from memctl.history.views import View, head_holding, recallable
from memctl.model import limits
from memctl.model.errors import ModelUnavailable
from memctl.model.hits import Hit, Mode, RecallOptions
from memctl.model.terms import query_terms
from memctl.recall.embedder import Embedder, embedder_for
from memctl.recall.indexing import FILLED_IN_PASSING, fill_vectors
from memctl.settings.recall import RecallSettings
from memctl.storage import keywords, revisions, vectors
from memctl.storage.sqlite import Transaction


def ready_embedder(access: Access, mode: Mode) -> Embedder | None:
    """Call it before the transaction to search in. None, with a notice, if there is no model."""
    if mode == "keyword":
        return None
    try:
        if not access.caller.read_only:
            fill_vectors(access, most=FILLED_IN_PASSING)
        return embedder_for(access)
    except ModelUnavailable as error:
        if mode == "vector":
            raise
        access.notice(f"Searching by keywords alone: {error.message}. {error.hint}")
        return None


class Searcher:
    """Answers any number of queries from one set of views, within one transaction."""

    def __init__(
        self,
        access: Access,
        tx: Transaction,
        views: Sequence[View],
        options: RecallOptions,
        embedder: Embedder | None,
    ) -> None:
        settings = access.settings(RecallSettings)
        self.tx, self.views, self.embedder, self.mode = tx, views, embedder, options.mode
        self.k = options.k or settings.k
        self.floor = settings.min_score if options.min_score is None else options.min_score
        self.visible = recallable(tx, views, options.where, access.now())

    def search(self, query: str) -> list[Hit]:
        limits.check_text(query, "the query", limits.QUERY_BYTES)
        words = self._word_scores(query) if self.mode != "vector" else {}
        meanings = self._similarities(query)
        scores = {n: 0.4 * words.get(n, 0) + 0.6 * meanings.get(n, 0) for n in words.keys() | meanings}
        hits = [
            Hit(
                **asdict(memory),
                head=head_holding(self.views, n).name,
                score=round(scores[n], 4),
                why=("keywords",) * (n in words) + ("meaning",) * (n in meanings),
            )
            for n, memory in revisions.memories(self.tx, BitMap(scores)).items()
            if scores[n] >= self.floor
        ]
        return sorted(hits, key=lambda hit: (-hit.score, hit.text, hit.id))[: self.k]

    def _word_scores(self, query: str) -> dict[int, float]:
        holders = [self.visible & keywords.postings(self.tx, term) for term in query_terms(query)]
        rarities = [math.log(1 + len(self.visible) / (len(each) + 0.5)) for each in holders]
        scores: dict[int, float] = {}
        for found, rarity in zip(holders, rarities, strict=True):
            for n in found:
                scores[n] = scores.get(n, 0) + rarity / sum(rarities)
        return scores

    def _similarities(self, query: str) -> dict[int, float]:
        if self.embedder is None:
            return {}
        wanted = self.embedder.query(query).vector
        found = {}
        for n, packed in vectors.load(self.tx, self.visible).items():
            parts = np.frombuffer(packed, np.int8).reshape(-1, len(wanted)).astype(np.float32)
            if (similarity := float((parts @ wanted / np.linalg.norm(parts, axis=1)).max())) > 0.15:
                found[n] = similarity
        return found
