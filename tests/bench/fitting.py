"""Fitting one scorer to examples, by Adam in numpy.

The loss is a softmax over an answer, the wrong candidates, and "nothing answers", whose log-odds are 0.
That puts the right memory first, and makes 0 the line between a relevant hit and the best of a bad lot.
"""

from typing import NamedTuple

import numpy as np

from memctl.recall.scorer import Scorer, Weights
from tests.bench.fitting_examples import CANDIDATES

HIDDEN, STEPS, BATCH, RATE = 12, 800, 64, 0.02
DECAY_OF_SUM, DECAY_OF_HIDDEN = 2e-3, 5e-3
EACH_ALONE = 0.03
"""The weight of a second loss, which judges each candidate by itself and so keeps wrong ones low."""
_DEPEND_ON_MODEL = (
    "keywords.",
    "meaning.",
    "words.",
    "form.length",
    "query.visible",
    "query.terms",
    "query.best",
)


class Table(NamedTuple):
    """Examples padded to one size."""

    names: list
    signals: np.ndarray
    real: np.ndarray
    targets: np.ndarray


def tabled(examples):
    """Leaves out the questions whose answer missed the shortlist."""
    examples = [each for each in examples if each.covers.any() or not each.covers.shape[1]]
    signals = np.zeros((len(examples), CANDIDATES, len(examples[0].names)), np.float32)
    real, targets = np.zeros(signals.shape[:2], bool), np.zeros(signals.shape[:2], np.float32)
    for row, (*_, own, covers) in enumerate(examples):
        signals[row, : len(own)], real[row, : len(own)] = own, True
        targets[row, : len(own)] = (covers / covers.sum(axis=0).clip(1)).sum(axis=1) / max(covers.shape[1], 1)
    return Table(examples[0].names, signals, real, targets)


def fit(examples, without=(), seed=0):
    """`without` names signals, or the beginnings of their names, to leave out."""
    table = tabled(examples)
    used = [index for index, name in enumerate(table.names) if not name.startswith(tuple(without))]
    signals = table.signals[:, :, used]
    usual, spread = signals[table.real].mean(axis=0), signals[table.real].std(axis=0) + 1e-3
    first, biases, outputs = _descend((signals - usual) / spread, table, HIDDEN, seed)
    rows = np.column_stack((usual, first / spread[:, None]))
    return Weights(
        {table.names[index]: _rounded(row) for index, row in zip(used, rows, strict=True)},
        _rounded(biases),
        _rounded(outputs),
    )


def adapted(weights, examples):
    """The weights, corrected for another model. Context, dates and speakers stay as they are."""
    table, scorer = tabled(examples), Scorer(weights)
    inputs = scorer.inputs(dict(zip(table.names, table.signals.reshape(-1, len(table.names)).T, strict=True)))
    known = scorer.log_odds(inputs).reshape(table.real.shape)
    shown = inputs[table.real.ravel()]
    usual, spread = shown.mean(axis=0), shown.std(axis=0)
    scale = np.array([name.startswith(_DEPEND_ON_MODEL) for name in scorer.names]) / (spread + 1e-3)
    signals = ((inputs - usual) * scale).astype(np.float32).reshape(*known.shape, -1)
    first, biases, _ = _descend(signals, table, 0, 0, known)
    changes = first[:, 0] * scale
    rows = zip(weights.signals.items(), changes, strict=True)
    return Weights(
        {name: _rounded([row[0], row[1] + change, *row[2:]]) for (name, row), change in rows},
        _rounded([weights.biases[0] + biases[0] - usual @ changes, *weights.biases[1:]]),
        weights.outputs,
    )


def _descend(signals, table, hidden, seed, known=None):
    """`known` are log-odds that the fitted ones are added to."""
    known = np.zeros_like(table.targets) if known is None else known
    chance, count = np.random.default_rng(seed), signals.shape[2]
    first = chance.normal(0, 0.5 / count**0.5, (count, hidden + 1)).astype(np.float32)
    parameters = [first, np.zeros(hidden + 1, np.float32), chance.normal(0, 0.05, hidden).astype(np.float32)]
    means, squares = [0 * each for each in parameters], [0 * each for each in parameters]
    for step in range(1, STEPS + 1):
        rows = chance.integers(len(signals), size=BATCH)
        batch = signals[rows], table.real[rows], table.targets[rows], known[rows]
        for index, slope in enumerate(_slopes(parameters, *batch)):
            means[index] = 0.9 * means[index] + 0.1 * slope
            squares[index] = 0.99 * squares[index] + 0.01 * slope**2
            move = means[index] / (1 - 0.9**step) / (np.sqrt(squares[index] / (1 - 0.99**step)) + 1e-8)
            parameters[index] -= RATE * (1 - step / STEPS) * move
    return parameters


def _slopes(parameters, signals, real, targets, known):
    first, biases, outputs = parameters
    inputs = signals.reshape(-1, len(first))
    sums = inputs @ first + biases
    hidden = np.maximum(sums[:, 1:], 0)
    odds = np.where(real, (sums[:, 0] + hidden @ outputs).reshape(real.shape) + known, -60)
    top = odds.max(axis=1, keepdims=True).clip(0)
    powers = np.exp(odds - top)
    wrong = powers * (targets == 0)
    rest = wrong.sum(axis=1, keepdims=True) + np.exp(-top)
    pulls = targets / (powers + rest)
    answered = targets.any(axis=1, keepdims=True)
    among = np.where(answered, wrong * pulls.sum(axis=1, keepdims=True) - pulls * rest, wrong / rest)
    alone = ((1 + np.tanh(odds / 2)) / 2 - (targets > 0)) * np.where(targets > 0, np.float32(10), 1)
    errors = ((among + EACH_ALONE * alone) / len(real)).ravel()
    back = np.column_stack((errors, errors[:, None] * outputs * (hidden > 0)))
    decay = np.array([DECAY_OF_SUM] + [DECAY_OF_HIDDEN] * len(outputs), np.float32)
    return inputs.T @ back + decay * first, back.sum(axis=0), errors @ hidden + DECAY_OF_HIDDEN * outputs


def _rounded(values):
    return [round(float(each), 3) for each in values]
