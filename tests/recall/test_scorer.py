"""The scorer and its fitting, on made-up signals."""

import numpy as np
import pytest

from memctl.recall.lens import Lens, focused
from memctl.recall.packing import unit
from memctl.recall.scorer import SHIPPED, Scorer, scorers
from tests.bench.fitting import fit, tabled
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
    scorer = Scorer(fit(tabled(examples)))
    odds = scorer.log_odds(scorer.inputs({"meaning.whole": [0.7, 0.3], "form.noise": [0.0, 0.4]}))
    assert odds[0] > 0 > odds[1]


def test_a_lens_does_what_its_two_matrices_say():
    chance = np.random.default_rng(2)
    table, vectors = (chance.normal(size=size).astype(np.float32) for size in ((2, 65, 64), (21, 64)))
    lens = Lens(table)
    assert lens.memories(vectors) == pytest.approx(unit((vectors - table[1, 0]) @ table[1, 1:]), abs=1e-5)
    # The first pass, which sees no memory through the lens, orders them as the lens does but for length.
    seen = vectors @ table[1, 1:] @ lens.question(vectors[0])
    assert np.argsort(vectors @ lens.sought(vectors[0])).tolist() == np.argsort(seen).tolist()


def test_lookalikes_count_for_less_than_a_memory_that_stands_alone():
    same = np.eye(32, dtype=np.float32)
    lens = Lens(np.pad(np.stack((same, same)), ((0, 0), (1, 0), (0, 0))))
    parts = np.vstack((unit(same[0] + 0.2 * same[2:12]), same[1]))
    query = unit(1.2 * same[0] + same[1])
    seen = focused(lens, np.stack((query, query)), parts, np.arange(11) > 0)
    assert seen.whole.argmin() == 10 == seen.distinct.argmax()
    # A leader is judged as it would be if it were none.
    other = focused(lens, np.stack((query, query)), parts, np.ones(11, bool))
    assert other.distinct[0] == pytest.approx(seen.distinct[0], abs=1e-4)
