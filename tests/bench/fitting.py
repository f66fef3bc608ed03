"""Fitting one scorer to examples, by Adam in numpy.

The loss is a softmax over an answer, the wrong candidates, and "nothing answers", whose log-odds are 0.
That puts the right memory first, and makes 0 the line between a relevant hit and the best of a bad lot.
"""

from typing import NamedTuple

import numpy as np

from memctl.recall.scorer import Weights
from tests.bench.fitting_examples import CANDIDATES

HIDDEN, STEPS, BATCH, RATE = 12, 800, 64, 0.02
DECAY_OF_SUM, DECAY_OF_HIDDEN = 2e-3, 5e-3
EACH_ALONE = 0.03
"""The weight of a second loss, which judges each candidate by itself and so keeps wrong ones low."""


class Table(NamedTuple):
    """Examples padded to one size."""

    names: list
    signals: np.ndarray
    real: np.ndarray
    targets: np.ndarray


def tabled(examples):
    signals = np.zeros((len(examples), CANDIDATES, len(examples[0].names)), np.float32)
    real, targets = np.zeros(signals.shape[:2], bool), np.zeros(signals.shape[:2], np.float32)
    for row, (*_, own, covers) in enumerate(examples):
        signals[row, : len(own)], real[row, : len(own)] = own, True
        targets[row, : len(own)] = (covers / covers.sum(axis=0).clip(1)).sum(axis=1) / max(covers.shape[1], 1)
    return Table(examples[0].names, signals, real, targets)


def fit(examples, without=(), seed=0):
    """`without` names signals, or the beginnings of their names, to leave out."""
    usable = [each for each in examples if each.covers.any() or not each.covers.shape[1]]
    table = tabled(usable)
    used = [index for index, name in enumerate(table.names) if not name.startswith(tuple(without))]
    signals = table.signals[:, :, used]
    usual, spread = signals[table.real].mean(axis=0), signals[table.real].std(axis=0) + 1e-3
    first, biases, outputs = _descend((signals - usual) / spread, table.real, table.targets, seed)
    rows = np.column_stack((usual, first / spread[:, None]))
    return Weights(
        {table.names[index]: _rounded(row) for index, row in zip(used, rows, strict=True)},
        _rounded(biases),
        _rounded(outputs),
    )


def _descend(signals, real, targets, seed):
    chance, count = np.random.default_rng(seed), signals.shape[2]
    first = chance.normal(0, 0.5 / count**0.5, (count, HIDDEN + 1)).astype(np.float32)
    parameters = [first, np.zeros(HIDDEN + 1, np.float32), chance.normal(0, 0.05, HIDDEN).astype(np.float32)]
    means, squares = [0 * each for each in parameters], [0 * each for each in parameters]
    for step in range(1, STEPS + 1):
        rows = chance.integers(len(signals), size=BATCH)
        for index, slope in enumerate(_slopes(parameters, signals[rows], real[rows], targets[rows])):
            means[index] = 0.9 * means[index] + 0.1 * slope
            squares[index] = 0.99 * squares[index] + 0.01 * slope**2
            move = means[index] / (1 - 0.9**step) / (np.sqrt(squares[index] / (1 - 0.99**step)) + 1e-8)
            parameters[index] -= RATE * (1 - step / STEPS) * move
    return parameters


def _slopes(parameters, signals, real, targets):
    first, biases, outputs = parameters
    inputs = signals.reshape(-1, len(first))
    sums = inputs @ first + biases
    hidden = np.maximum(sums[:, 1:], 0)
    odds = np.where(real, (sums[:, 0] + hidden @ outputs).reshape(real.shape), -60)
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
    decay = np.array([DECAY_OF_SUM] + [DECAY_OF_HIDDEN] * HIDDEN, np.float32)
    return inputs.T @ back + decay * first, back.sum(axis=0), errors @ hidden + DECAY_OF_HIDDEN * outputs


def _rounded(values):
    return [round(float(each), 3) for each in values]
