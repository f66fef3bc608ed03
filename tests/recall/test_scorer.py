"""The scorer and its fitting, on made-up signals."""

import numpy as np
import pytest

from memctl.recall.scorer import SHIPPED, Scorer, scorers
from tests.bench.fitting import fit
from tests.bench.fitting_examples import Example


@pytest.mark.parametrize("name", scorers(SHIPPED))
def test_the_explained_pushes_add_up_to_the_log_odds(name):
    scorer = scorers(SHIPPED)[name]
    inputs = np.random.default_rng(1).normal(0, 0.3, (20, len(scorer.names))).astype(np.float32)
    baseline = scorer.baseline(inputs)
    explained = [sum(scorer.contributions(row, baseline).values()) for row in inputs]
    assert explained == pytest.approx(scorer.log_odds(inputs) - scorer.log_odds(baseline[None]), abs=1e-3)


def test_fitting_finds_the_signal_that_matters_and_where_nothing_answers():
    chance, names, examples = np.random.default_rng(1), ["meaning.whole", "form.noise"], []
    for answers in [1, 0] * 50:
        signals, covers = chance.uniform(0, 0.4, (10, 2)), np.zeros((10, answers), bool)
        signals[0, 0] += 0.5 * answers
        covers[0] = True
        examples.append(Example("made up", 0, names, signals, covers))
    scorer = Scorer(fit(examples))
    odds = scorer.log_odds(scorer.inputs({"meaning.whole": [0.7, 0.3], "form.noise": [0.0, 0.4]}))
    assert odds[0] > 0 > odds[1]
