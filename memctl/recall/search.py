"""Finding the memories that answer a query."""

from collections.abc import Sequence
from pathlib import Path

from msgspec import UNSET
from msgspec.structs import asdict
from pyroaring import BitMap

from memctl.access import Access
from memctl.history.views import View, head_holding, recallable
from memctl.model import limits
from memctl.model.errors import ModelUnavailable
from memctl.model.hits import Hit, RecallOptions
from memctl.model.usage import UNUSED
from memctl.recall.adaptive import LINKED, nudges
from memctl.recall.calibration import scale_of, short_name
from memctl.recall.embedder import Embedder, require_same_model
from memctl.recall.evidence import Evidence
from memctl.recall.graph import VisibleGraph
from memctl.recall.indexing import fall_back_to_keywords
from memctl.recall.judgement import Judgement
from memctl.recall.layout import layout_of
from memctl.recall.lens import lens_file, lens_in
from memctl.recall.nearby import signs_for
from memctl.recall.query import by_meaning_alone, read_query, with_lens
from memctl.recall.ranking import Finalist, in_order, promote_restatements, reasons, score_of, shares
from memctl.recall.scorer import SHIPPED, scorers
from memctl.recall.shortlist import SIZE, shortlist
from memctl.recall.similarity import compare
from memctl.settings.recall import RecallSettings
from memctl.storage import revisions, usage, vectors
from memctl.storage.transaction import Transaction

# In log-odds. Too few fitted questions turn on a date in a memory's text for the scorer to learn this.
_SPEAKS_OF_DATE = 1.0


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
        self.access, self.tx, self.views, self.options = access, tx, views, options
        self.embedder = None if options.mode == "keyword" else embedder
        self.k = options.k or settings.k
        self.floor = settings.min_score if options.min_score is None else options.min_score
        self.weights = Path(settings.weights).expanduser() if settings.weights else SHIPPED
        self.lens = lens_in(lens_file(self.weights, short_name(self.embedder))) if self.embedder else None
        self.now = options.where.as_of or access.now()
        self.visible = recallable(tx, views, options.where, access.now())
        self.layout = layout_of(tx, self.visible)
        self.graph = VisibleGraph(tx, views, self.visible)
        self.shortlist_size = max(SIZE, 2 * self.k)

    def search(self, query: str) -> list[Hit]:
        limits.check_text(query, "the query", limits.QUERY_BYTES)
        try:
            evidence = self.evidence(query)
        except ModelUnavailable as error:
            fall_back_to_keywords(self.access, self.options.mode, error)
            self.embedder = None
            evidence = self.evidence(query)
        if evidence is None:
            return []
        judgement = Judgement(evidence, scorers(self.weights), self.embedder, self.options.mode)
        finalists = self._finalists(evidence, judgement)
        # A query that names a past time wants what was so then.
        if not any(period.last < self.now.toordinal() for period in evidence.query.periods):
            promote_restatements(
                finalists, evidence.query.keywords.rarities, lambda a, b: evidence.between(a.index, b.index)
            )
        finalists = in_order(finalists)
        scored = [(score_of(each, finalists[0].log_odds), each) for each in finalists]
        scored.sort(key=lambda pair: -pair[0])
        return [self._hit(each, score, judgement) for score, each in scored[: self.k] if score >= self.floor]

    def evidence(self, text: str) -> Evidence | None:
        """The shortlist for a query, with what is known of each memory on it. None if it is empty."""
        if not self.visible:
            return None
        if self.embedder:
            require_same_model(self.tx, self.embedder)
        embedder = self.embedder if self.embedder and vectors.any_stored(self.tx) else None
        query = read_query(self.tx, self.layout, text, self.now.date(), embedder)
        query = by_meaning_alone(query) if self.options.mode == "vector" else with_lens(query, self.lens)
        signs = signs_for(self.tx, self.layout, query.meaning, self.shortlist_size) if query.meaning else None
        linked = self.graph.linked(text) if self.options.mode == "hybrid" else BitMap()
        short = shortlist(self.layout, query, signs, self.shortlist_size, self.layout.places_of(linked))
        if not len(short.places):
            return None
        alike = None
        if query.meaning and self.embedder:
            numbers = self.layout.revisions[short.places].tolist()
            alike = compare(self.tx, numbers, short.leaders, query.meaning, scale_of(self.embedder))
        return Evidence(self.layout, query, short, alike)

    def _finalists(self, evidence: Evidence, judgement: Judgement) -> list[Finalist]:
        indexes = judgement.contenders(self.k)
        numbers = self.layout.revisions[evidence.short.places[indexes]].tolist()
        memories = revisions.memories(self.tx, numbers)
        uses = usage.of(self.tx, [memory.id for memory in memories.values()])
        degrees = self.graph.degrees(memories)
        finalists = []
        for index, n in zip(indexes, numbers, strict=True):
            memory = memories[n]
            adjustments = nudges(memory, uses.get(memory.id, UNUSED), degrees[n], self.now)
            if evidence.short.linked[index]:
                adjustments["linked"] = LINKED
            if spoken_of := float(evidence.plain["date.spoken_of"][index]):
                adjustments["its date"] = _SPEAKS_OF_DATE * spoken_of
            odds, literal = float(judgement.log_odds[index]), bool(judgement.literal[index])
            finalists.append(Finalist(n, memory, index, odds, literal, adjustments))
        return finalists

    def _hit(self, finalist: Finalist, score: float, judgement: Judgement) -> Hit:
        contributions = judgement.contributions(finalist.index)
        return Hit(
            **asdict(finalist.memory),
            head=head_holding(self.views, finalist.revision).name,
            score=score,
            why=reasons(finalist, contributions, bool(judgement.evidence.coverage[finalist.index])),
            explain=shares({**contributions, **finalist.adjustments}) if self.options.explain else UNSET,
        )
