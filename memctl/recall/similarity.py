"""Comparing a query with the stored vectors of a shortlist: whole parts exactly, and word by word."""

from typing import NamedTuple

import numpy as np

from memctl.recall.calibration import Scale
from memctl.recall.layout import Values
from memctl.recall.packing import Vectors, product, unit
from memctl.recall.query import Meaning
from memctl.storage import vectors
from memctl.storage.transaction import Transaction

# A vector's cosine with its own signs is about this.
_KEPT_BY_SIGNS = 0.8


class Similarities(NamedTuple):
    """Each has an entry for each memory of the shortlist, taken from the part that is most like the query."""

    embedded: Values
    has_words: bool
    """False with a model that gives no vectors for words."""
    rivals: Vectors
    """A column for each of the leaders; 0 for the memory itself."""
    whole: Vectors
    focus: Vectors
    words: Vectors
    """A row for each of the query's words: how like it the memory's nearest word is."""
    topics: Vectors
    """A row for each of the query's words: how like it the memory as a whole is."""
    words_back: Vectors
    """How well the query covers the memory's words."""
    question_word: Vectors
    telling_word: Vectors
    """How like the query as a whole the memory's nearest word is."""
    parts: Vectors


def compare(
    tx: Transaction, revisions: list[int], leaders: Values, meaning: Meaning, scale: Scale
) -> Similarities:
    width = len(meaning.vector)
    stored = {n: (parts, words) for n, parts, words in vectors.load_with_words(tx, revisions)}
    missing = bytes(width), b"\0"
    best = [_best_part(*stored.get(n, missing), meaning) for n in revisions]
    own = np.frombuffer(b"".join(part for part, _ in best), np.int8).reshape(-1, width)
    parts = unit(own.astype(np.float32))
    wanted = np.vstack((meaning.words, meaning.vector, meaning.question_word))
    nearest, back = _nearest_words([words for _, words in best], wanted)
    direct = scale.text(product(parts, np.vstack((meaning.vector, meaning.focus, meaning.words))).T)
    rivals = scale.text(product(parts, parts[leaders]))
    rivals[leaders, np.arange(rivals.shape[1])] = 0
    return Similarities(
        np.count_nonzero(own, axis=1) > 0,
        bool(back.any()),
        rivals,
        direct[0],
        direct[1],
        scale.word(nearest[:-2]),
        direct[2:],
        scale.word(back),
        nearest[-1],
        scale.word(nearest[-2]),
        parts,
    )


def _best_part(parts: bytes, words: bytes, meaning: Meaning) -> tuple[bytes, bytes]:
    width = len(meaning.vector)
    if len(parts) == width:
        return parts, words[1:]
    each = np.frombuffer(parts, np.int8).reshape(-1, width).astype(np.float32)
    index = int(np.argmax(unit(each) @ (meaning.vector + meaning.focus)))
    word_bytes = -(-width // 8)
    start = len(each) + word_bytes * sum(words[:index])
    return parts[index * width : (index + 1) * width], words[start : start + word_bytes * words[index]]


def _nearest_words(words: list[bytes], wanted: Vectors) -> tuple[Vectors, Vectors]:
    width = wanted.shape[1]
    word_bytes = -(-width // 8)
    counts = np.fromiter(map(len, words), np.intp, len(words)) // word_bytes
    nearest, back = np.zeros((len(wanted), len(words)), np.float32), np.zeros(len(words), np.float32)
    if counts.any():
        packed = np.frombuffer(b"".join(words), np.uint8).reshape(-1, word_bytes)
        # A few at a time, so that the unpacked bits stay in the processor's cache.
        ones = np.concatenate(
            [
                product(
                    np.unpackbits(packed[start : start + 256], axis=1, count=width).astype(np.float32), wanted
                )
                for start in range(0, len(packed), 256)
            ]
        )
        alike = np.ascontiguousarray((2 * ones - wanted.sum(axis=1)).T) / (_KEPT_BY_SIGNS * width**0.5)
        worded = counts > 0
        starts = (np.cumsum(counts) - counts)[worded]
        nearest[:, worded] = np.maximum.reduceat(alike, starts, axis=1)
        back[worded] = np.add.reduceat(alike[:-2].max(axis=0), starts) / counts[worded]
    return nearest, back
