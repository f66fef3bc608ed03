"""The learned scorer: a weighted sum of the signals plus one small hidden layer. It gives log-odds."""

from collections import defaultdict
from functools import lru_cache
from pathlib import Path

import msgspec
import numpy as np

from memctl.model.errors import BadInput
from memctl.recall.packing import Vectors
from memctl.recall.signals import Signals

SHIPPED = Path(__file__).with_name("weights.json")


class Weights(msgspec.Struct, frozen=True):
    signals: dict[str, list[float]]
    """For each signal: its usual value, its weight in the sum, and its weight in each hidden unit."""
    biases: list[float]
    """Of the sum, then of each hidden unit."""
    outputs: list[float]


class Scorer:
    def __init__(self, weights: Weights) -> None:
        self.names = list(weights.signals)
        table = np.array(list(weights.signals.values()), np.float32)
        self._usual, self._weights = table[:, 0], table[:, 1:]
        self._biases = np.array(weights.biases, np.float32)
        self._outputs = np.array(weights.outputs, np.float32)

    def inputs(self, signals: Signals) -> Vectors:
        return np.array([signals[name] for name in self.names], np.float32).T - self._usual

    def log_odds(self, inputs: Vectors) -> Vectors:
        sums = inputs @ self._weights + self._biases
        odds: Vectors = sums[:, 0] + sums[:, 1:].clip(0) @ self._outputs
        return odds

    def contributions(self, inputs: Vectors) -> dict[str, float]:
        """How far each group of signals moves one memory's log-odds from those of a usual candidate."""
        moved = (inputs @ self._weights)[1:]
        rest = self._biases[1:]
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
        raise BadInput(
            f"cannot read the weights in {path}: {error}",
            hint="Correct or unset the setting `recall.weights`.",
        ) from None


@lru_cache(maxsize=2)
def _read(path: Path, modified: int) -> dict[str, Scorer]:
    fitted = msgspec.json.decode(path.read_text("utf-8-sig"), type=dict[str, Weights])
    return {name: Scorer(weights) for name, weights in fitted.items()}
