"""The learned scorer: a weighted sum of the signals plus one small hidden layer. It gives log-odds."""

from collections import defaultdict
from functools import lru_cache
from pathlib import Path

import msgspec
import numpy as np

from memctl.model.errors import BadInput
from memctl.recall.packing import Vectors, product
from memctl.recall.signals import Signals

SHIPPED = Path(__file__).with_name("weights.json")
SCORERS = ("words", "texts", "keywords", "vectors")
"""By what is known: each word's vector, only each text's, no vectors, or nothing but vectors."""


class Weights(msgspec.Struct, frozen=True):
    signals: dict[str, list[float]]
    """For each signal: its usual value, its weight in the sum, and its weight in each hidden unit."""
    biases: list[float]
    """Of the sum, then of each hidden unit."""
    outputs: list[float]

    def __post_init__(self) -> None:
        widths = {len(row) - 1 for row in self.signals.values()}
        if widths != {len(self.biases)} or len(self.outputs) != len(self.biases) - 1:
            raise ValueError("the rows differ in length")


class Scorer:
    def __init__(self, weights: Weights) -> None:
        self.names = list(weights.signals)
        self._of_match = np.array(
            [name.startswith(("keywords.", "meaning.", "words.")) for name in self.names]
        )
        table = np.array(list(weights.signals.values()), np.float32)
        self._usual, self._weights = table[:, 0], table[:, 1:]
        self._biases = np.array(weights.biases, np.float32)
        self._outputs = np.array(weights.outputs, np.float32)

    def inputs(self, signals: Signals) -> Vectors:
        if unknown := set(self.names) - signals.keys():
            raise _unusable(f"the weights are for another version: there is no signal {min(unknown)}")
        return np.array([signals[name] for name in self.names], np.float32).T - self._usual

    def log_odds(self, inputs: Vectors) -> Vectors:
        sums = product(inputs, self._weights.T) + self._biases
        odds: Vectors = sums[:, 0] + sums[:, 1:].clip(0) @ self._outputs
        return odds

    def baseline(self, inputs: Vectors) -> Vectors:
        """A candidate that matches no better than usual, in circumstances like those of this shortlist."""
        return np.where(self._of_match, 0, inputs.mean(axis=0))

    def contributions(self, inputs: Vectors, baseline: Vectors) -> dict[str, float]:
        """How far each group of signals moves one memory's log-odds from those of the baseline."""
        inputs = inputs - baseline
        moved = (inputs @ self._weights)[1:]
        rest = (baseline @ self._weights + self._biases)[1:]
        # Each unit passes on the same fraction of every signal's push, so the parts add up exactly.
        passed = ((rest + moved).clip(0) - rest.clip(0)) / np.where(moved == 0, 1, moved)
        each = inputs * (self._weights[:, 0] + self._weights[:, 1:] @ (passed * self._outputs))
        groups: defaultdict[str, float] = defaultdict(float)
        for name, amount in zip(self.names, each.tolist(), strict=True):
            groups[name.partition(".")[0]] += amount
        return groups


def scorers(path: Path) -> dict[str, Scorer]:
    try:
        return _read(path, path.stat().st_mtime_ns)
    except (OSError, ValueError, msgspec.DecodeError) as error:
        raise _unusable(f"cannot read the weights in {path}: {error}") from None


def _unusable(message: str) -> BadInput:
    return BadInput(message, hint="Correct or unset the setting `recall.weights`.")


@lru_cache(maxsize=2)
def _read(path: Path, modified: int) -> dict[str, Scorer]:
    fitted = msgspec.json.decode(path.read_text("utf-8-sig"), type=dict[str, Weights])
    if missing := set(SCORERS) - fitted.keys():
        raise ValueError(f"there are none for {min(missing)!r}")
    return {name: Scorer(weights) for name, weights in fitted.items()}
