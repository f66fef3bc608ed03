"""Fitting one scorer to examples, by Adam in numpy.

The loss is a softmax over an answer, the wrong candidates, and "nothing answers", whose log-odds are 0.
That puts the right memory first, and makes 0 the line between a relevant hit and the best of a bad lot.
"""

from typing import NamedTuple

import numpy as np

from memctl.recall.scorer import Weights
from tests.bench.fitting_examples import CANDIDATES

HIDDEN, BATCH, RATE = 12, 64, 0.02
EACH_ALONE = 0.03
"""The weight of a second loss, which judges each candidate by itself and so keeps wrong ones low."""


class Plan(NamedTuple):
    steps: int = 500
    decay: float = 2e-3
    """Of the sum's weights. The hidden units' is `_HIDDEN_DECAY` times this."""
    seeds: int = 3
    """So many scorers are fitted, and averaged into one."""
    without: tuple = ()
    """Signals, or the beginnings of their names, to leave out."""
    emphasis: tuple = ()
    """Pairs of a kind of example and how much more often than others it is drawn."""
    notes_only: bool = False


_HIDDEN_DECAY = 2.5
GENERAL = Plan(
    without=("meaning.lens",),
    emphasis=(("turns", 2), ("messages", 2), ("facts", 1.5), ("unrelated", 0.5), ("small", 0.5)),
)
NOTES = Plan(steps=800, decay=1e-3, without=("context.",), notes_only=True)


class Table(NamedTuple):
    """Examples padded to one size, with each signal scaled to a mean of 0 and a spread of 1."""

    names: list
    kinds: list
    folds: np.ndarray
    signals: np.ndarray
    real: np.ndarray
    targets: np.ndarray
    usual: np.ndarray
    spread: np.ndarray


def tabled(examples):
    """Leaves out the questions whose answer missed the shortlist."""
    examples = [each for each in examples if each.covers.any() or not each.covers.shape[1]]
    signals = np.zeros((len(examples), CANDIDATES, len(examples[0].names)), np.float32)
    real, targets = np.zeros(signals.shape[:2], bool), np.zeros(signals.shape[:2], np.float32)
    for row, (*_, own, covers) in enumerate(examples):
        signals[row, : len(own)], real[row, : len(own)] = own, True
        targets[row, : len(own)] = (covers / covers.sum(axis=0).clip(1)).sum(axis=1) / max(covers.shape[1], 1)
    usual, spread = signals[real].mean(axis=0, dtype=float), signals[real].std(axis=0, dtype=float) + 1e-3
    signals -= usual
    signals /= spread
    kinds, folds = [each.kind for each in examples], np.array([each.fold for each in examples])
    return Table(examples[0].names, kinds, folds, signals, real, targets, usual, spread)


def fit(table, plan=GENERAL, left_out=None):
    """`left_out` is a fold."""
    if plan.notes_only:
        notes = table.real & (table.signals[:, :, table.names.index("form.turn")] <= 0)
        table = table._replace(real=notes, targets=table.targets * notes)
    emphasis = dict(plan.emphasis)
    drawn = table.real.any(axis=1) * (table.folds != left_out) * [emphasis.get(k, 1) for k in table.kinds]
    used = np.array([not name.startswith(plan.without) for name in table.names])
    firsts, biases, outputs = zip(
        *(_descend(table, plan, used, drawn / drawn.sum(), seed) for seed in range(plan.seeds)), strict=True
    )
    rows = np.column_stack((table.usual, _side_by_side(firsts) / table.spread[:, None]))
    return Weights(
        {name: _rounded(row) for name, row, kept in zip(table.names, rows, used, strict=True) if kept},
        _rounded(_side_by_side(biases)),
        _rounded(np.concatenate(outputs) / plan.seeds),
    )


def _side_by_side(layers):
    """The sums are averaged, and every hidden unit is kept."""
    average = np.mean([each[..., :1] for each in layers], axis=0)
    return np.concatenate((average, *(each[..., 1:] for each in layers)), axis=-1)


def _descend(table, plan, used, chances, seed):
    chance, used = np.random.default_rng(seed), used[:, None]
    first = chance.normal(0, 0.5 / len(used) ** 0.5, (len(used), HIDDEN + 1)).astype(np.float32) * used
    parameters = [first, np.zeros(HIDDEN + 1, np.float32), chance.normal(0, 0.05, HIDDEN).astype(np.float32)]
    means, squares = [0 * each for each in parameters], [0 * each for each in parameters]
    for step, rows in enumerate(chance.choice(len(chances), (plan.steps, BATCH), p=chances), 1):
        batch = table.signals[rows], table.real[rows], table.targets[rows]
        for index, slope in enumerate(_slopes(parameters, *batch, plan.decay)):
            means[index] = 0.9 * means[index] + 0.1 * slope
            squares[index] = 0.99 * squares[index] + 0.01 * slope**2
            move = means[index] / (1 - 0.9**step) / (np.sqrt(squares[index] / (1 - 0.99**step)) + 1e-8)
            parameters[index] -= RATE * (1 - step / plan.steps) * move
        first *= used
    return parameters


def _slopes(parameters, signals, real, targets, decay):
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
    decays = decay * np.array([1] + [_HIDDEN_DECAY] * len(outputs), np.float32)
    return inputs.T @ back + decays * first, back.sum(axis=0), errors @ hidden + decays[1:] * outputs


def _rounded(values):
    return [round(float(each), 3) for each in values]
