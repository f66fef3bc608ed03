"""A model's vectors, seen so that a question lies close to its answer.

A question and its answer differ in phrasing, person and language much as any other such pair does. A lens
shrinks the directions of those differences, which leaves what the two are about, and turns a question
toward the answers that such questions have. It is fitted for one model.
"""

import os
from functools import lru_cache
from math import gcd
from pathlib import Path
from typing import NamedTuple

import numpy as np

from memctl.model.errors import BadInput
from memctl.recall.layout import Values
from memctl.recall.packing import Vectors, product, unit

# Blocks of this size wake no BLAS thread.
_ROWS, _COLUMNS = 16, 32


class Lens:
    def __init__(self, table: Vectors) -> None:
        """Two halves, for questions and for memories. Each is an average vector above a square matrix."""
        self.table = table
        self._blocks = np.stack(
            np.split(table[1, 1:], table.shape[2] // gcd(table.shape[2], _COLUMNS), axis=1)
        )

    def question(self, vector: Vectors) -> Vectors:
        return unit((vector - self.table[0, 0]) @ self.table[0, 1:])

    def memories(self, vectors: Vectors) -> Vectors:
        count, width = vectors.shape
        rows = np.zeros((count + -count % _ROWS, width), np.float32)
        np.subtract(vectors, self.table[1, 0], out=rows[:count])
        seen = np.empty_like(rows)
        blocks = seen.reshape(-1, _ROWS, len(self._blocks), self._blocks.shape[2]).transpose(2, 0, 1, 3)
        np.matmul(rows.reshape(1, -1, _ROWS, width), self._blocks[:, None], out=blocks)
        seen /= np.sqrt(np.einsum("ij,ij->i", seen, seen))[:, None] + 1e-9
        return seen[:count]

    def sought(self, vector: Vectors) -> Vectors:
        """What a question looks for among memories that have not been through the lens."""
        return unit(self.table[1, 1:] @ self.question(vector))


class Focused(NamedTuple):
    """Each memory's likeness to a query through a lens."""

    whole: Vectors
    focus: Vectors
    distinct: Vectors
    """Without the likeness that the other leaders would have foretold, as lookalikes do for each other."""
    distinct_focus: Vectors


def focused(lens: Lens, wanted: Vectors, parts: Vectors, leaders: Values) -> Focused:
    """`wanted` are the query's vector and its focus."""
    asked, seen = np.stack([*map(lens.question, wanted)]), lens.memories(parts)
    alike, leading = product(seen, asked), seen[leaders]
    # Ridge regression of the query on the leaders, with a constant; each leader is judged as if left out.
    inverse = _inverse(product(leading, leading) + 1 + np.eye(len(leading), dtype=np.float32))
    weights = inverse @ (alike[leaders] + 1)
    distinct = alike + 1 - weights.sum(axis=0) - product(seen, weights.T @ leading)
    distinct[leaders] = weights / inverse.diagonal()[:, None]
    return Focused(*alike.T, *distinct.T)


def _inverse(matrix: Vectors) -> Vectors:
    """Of a symmetric, positive definite matrix. By halves, since from 100 rows LAPACK wakes its threads."""
    half = len(matrix) // 2
    first = np.linalg.inv(matrix[:half, :half])
    across = first @ matrix[:half, half:]
    second = np.linalg.inv(matrix[half:, half:] - matrix[half:, :half] @ across)
    corner = -across @ second
    return np.block([[first - corner @ across.T, corner], [corner.T, second]])


def lens_file(weights: Path, model: str) -> Path:
    """A scorer is fitted to what one lens shows, so the two are kept together."""
    return weights.with_name(f"{weights.stem}.{model}.npy")


def lens_in(path: Path) -> Lens | None:
    try:
        return _read(path, path.stat().st_mtime_ns) if os.path.isfile(path) else None
    except (OSError, ValueError, EOFError, IndexError) as error:
        raise BadInput(
            f"cannot read the lens in {path}: {error}", hint="Correct or unset the setting `recall.weights`."
        ) from None


@lru_cache(maxsize=2)
def _read(path: Path, modified: int) -> Lens:
    return Lens(np.load(path).astype(np.float32))
