"""Choosing the scorer that suits what is known of each memory, and applying it."""

import math
from collections import defaultdict

import numpy as np

from memctl.model.hits import Mode
from memctl.recall.adaptive import LINKED, MOST
from memctl.recall.calibration import short_name
from memctl.recall.embedder import Embedder
from memctl.recall.evidence import Evidence
from memctl.recall.layout import Values
from memctl.recall.scorer import Scorer
from memctl.recall.signals import LARGEST_FITTED, Signals

_SPARE_FINALISTS = 15
# In log-odds, for a query whose words neither the model nor any memory knows.
_GIBBERISH = 1.0
# The best chance likeness keeps rising with the number of memories, past the sizes that were fitted.
_CHANCE = 0.6
# With no model to judge by, a memory that holds this much of a query is shown.
_LITERAL_WITHOUT_MODEL = 0.25


class Judgement:
    """Keywords decide where the model cannot read the query, and for a memory that has no vector yet."""

    def __init__(
        self, evidence: Evidence, scorers: dict[str, Scorer], embedder: Embedder | None, mode: Mode
    ) -> None:
        self.evidence = evidence
        alike, count = evidence.alike, len(evidence.short.places)
        trust = alike.embedded * evidence.query.readable if alike else np.zeros(count)
        opinions = []
        if mode == "vector":
            opinions.append((scorers["vectors"], evidence.by_vectors(), np.ones(count)))
        else:
            if embedder and trust.any():
                opinions += _with_model(evidence, scorers, short_name(embedder), trust)
            if (trust < 1).any():
                opinions.append((scorers["keywords"], evidence.by_keywords(), 1 - trust))
        self._opinions = [(scorer, scorer.inputs(signals), say) for scorer, signals, say in opinions]
        self._baselines = [scorer.baseline(inputs) for scorer, inputs, _ in self._opinions]
        self.log_odds = np.sum(
            [scorer.log_odds(inputs) * say for scorer, inputs, say in self._opinions], axis=0
        )
        query = evidence.query
        if (
            query.meaning
            and query.meaning.pieces_a_word >= 3
            and not query.keywords.terms
            and mode == "hybrid"
        ):
            self.log_odds -= _GIBBERISH
        if mode == "hybrid":
            self.log_odds -= _CHANCE * math.log(max(evidence.layout.size / LARGEST_FITTED, 1))
        self.literal = (
            evidence.coverage > np.where(trust < 1, _LITERAL_WITHOUT_MODEL, 0.999)
        ) | evidence.short.linked
        self._eligible = (
            (trust > 0) | (evidence.coverage > 0) | (evidence.plain["date.near"] > 0.5) | self.literal
        )

    def contenders(self, k: int) -> list[int]:
        """Those that the last adjustments could still bring into the top k."""
        reach = self.log_odds + LINKED * self.evidence.short.linked
        order = np.argsort(-reach.round(4), kind="stable")
        order = order[self._eligible[order]]
        best = order[: k + _SPARE_FINALISTS]
        # Among many that tie, the adjustments alone decide.
        rest = order[len(best) :]
        close = rest[reach[rest] > reach[best[:k]].min(initial=np.inf) - MOST / 4]
        return list(dict.fromkeys((*best.tolist(), *close.tolist(), *rest[self.literal[rest]][:k].tolist())))

    def contributions(self, index: int) -> dict[str, float]:
        total: defaultdict[str, float] = defaultdict(float)
        for (scorer, inputs, say), baseline in zip(self._opinions, self._baselines, strict=True):
            for group, push in scorer.contributions(inputs[index], baseline).items():
                total[group] += push * float(say[index])
        return dict(total)


def _with_model(
    evidence: Evidence, scorers: dict[str, Scorer], model: str, trust: Values
) -> list[tuple[Scorer, Signals, Values]]:
    """Under a model that has a lens, notes (what is no turn) have a scorer of their own."""
    if evidence.alike and not evidence.alike.has_words:
        return [(scorers["texts"], evidence.by_texts(), trust)]
    signals, meaning = evidence.by_words(), evidence.query.meaning
    of_notes = scorers.get(f"notes {model}") if meaning and meaning.lens else None
    notes = trust * ~signals["form.turn"] * bool(of_notes)
    opinions = [(scorers.get(f"words {model}", scorers["words"]), signals, trust - notes)]
    if of_notes and notes.any():
        opinions.append((of_notes, signals | evidence.through_lens(), notes))
    return [opinion for opinion in opinions if opinion[2].any()]
