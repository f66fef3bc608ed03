"""Fitting a model's lens to questions and the facts that answer them."""

import numpy as np

from memctl.model.traits import LATIN, script_of
from memctl.recall.lens import Lens
from memctl.recall.packing import unit
from tests.bench.recall_sets import DATA

SOFTENING = 0.5
"""How much variance, relative to the average, every direction is taken to have besides its own."""
RIDGE = 3


def lens_for(embedder, pairs):
    pairs = pairs + [line.split("|") for line in (DATA / "fitting-pairs.txt").read_text("utf-8").splitlines()]
    if embedder.latin_only:
        pairs = [pair for pair in pairs if set(map(script_of, pair)) == {LATIN}]
    both = np.array([[embedder.query(text).vector for text in side] for side in zip(*pairs, strict=True)])
    averages, same = both.mean(axis=1, keepdims=True), np.eye(both.shape[2])
    variances, directions = np.linalg.eigh(np.cov((both[0] - both[1]).T))
    shrink = directions / np.sqrt(variances / variances.mean() + SOFTENING) @ directions.T
    questions, answers = unit((both - averages) @ shrink)
    turn = same + np.linalg.solve(questions.T @ questions + RIDGE * same, questions.T @ answers)
    return Lens(np.concatenate((averages, [shrink @ turn, shrink]), axis=1).astype(np.float32))
