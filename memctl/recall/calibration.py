"""Bringing any model's similarities to the scale that the scorer was fitted on."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from memctl.recall.embedder import Embedder
from memctl.recall.packing import Vectors, content_words, unit

DEFAULT_MODEL = "all-MiniLM-L6-v2"
_UNRELATED = (
    "The invoice was paid late again.",
    "Which trail leads to the waterfall?",
    "My aunt plays the violin on Sundays.",
    "Restart the server after changing its certificate.",
    "How long should lentils simmer?",
    "The referee stopped the match because of fog.",
)


class Scale(NamedTuple):
    """How alike a model finds texts, and words, that have nothing to do with each other."""

    unrelated_texts: float
    unrelated_words: float

    def text(self, similarities: Vectors) -> Vectors:
        return _stretched(similarities, self.unrelated_texts, FITTED.unrelated_texts)

    def word(self, similarities: Vectors) -> Vectors:
        return _stretched(similarities, self.unrelated_words, FITTED.unrelated_words)


FITTED = Scale(0.0, 0.0)
_KNOWN = {DEFAULT_MODEL: FITTED}


def short_name(embedder: Embedder) -> str:
    return embedder.name.rstrip("/").rpartition("/")[2]


def scale_of(embedder: Embedder) -> Scale:
    return _KNOWN.get(short_name(embedder)) or measured_scale(embedder)


@lru_cache(maxsize=2)
def measured_scale(embedder: Embedder) -> Scale:
    parts = [embedder.parts(text)[0] for text in _UNRELATED]
    words = [unit(content_words(part)[1]) for part in parts]
    return Scale(_between([part.vector[None] for part in parts]), _between(words))


def _between(groups: list[Vectors]) -> float:
    pairs = [(first @ second.T).ravel() for at, first in enumerate(groups) for second in groups[:at]]
    similarities = np.concatenate(pairs)
    return min(float(similarities.mean()), 0.95) if len(similarities) else 0.0


def _stretched(similarities: Vectors, unrelated: float, wanted: float) -> Vectors:
    return 1 - (1 - similarities) * np.float32((1 - wanted) / (1 - unrelated))
