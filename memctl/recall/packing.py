"""What a model makes of a text, and the small form in which that is stored.

Each part of a memory keeps its vector as int8, that vector's sign bits for the first pass, and the sign
bits of each of its content words, which a query's words are matched against one by one.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from memctl.model.terms import content_terms

Vectors = NDArray[np.float32]
_WORD_STARTS = ("▁", "Ġ")
_UNKNOWN = ("[UNK]", "<unk>")
_MOST_WORDS = 255
# OpenBLAS wakes its threads from 262,144 on, which on a busy machine costs far more than the product.
_MULTIPLICATIONS_AT_ONCE = 200_000


class Part(NamedTuple):
    """A stretch of text as the model read it. A model that shows no tokens leaves the last two out."""

    vector: Vectors
    """Of unit length."""
    pieces: Sequence[str] = ()
    """The tokenizer's own spellings, without the tokens that it adds at either end."""
    piece_vectors: Vectors | None = None


class Packed(NamedTuple):
    parts: bytes
    signs: list[bytes]
    words: bytes
    """A byte for each part that counts its words, then the bits of every word."""


def packed(parts: Sequence[Part]) -> Packed:
    vectors = np.stack([part.vector for part in parts])
    scaled = np.rint(vectors * (127 / np.abs(vectors).max(axis=1, keepdims=True))).astype(np.int8)
    words = [sign_bits(content_words(part)[1][:_MOST_WORDS]) for part in parts]
    return Packed(
        scaled.tobytes(),
        [row.tobytes() for row in sign_bits(vectors)],
        bytes(map(len, words)) + b"".join(each.tobytes() for each in words),
    )


def product(rows: Vectors, others: Vectors) -> Vectors:
    """The dot product of each row with each of the others, in pieces that wake no BLAS thread."""
    at_once = max(_MULTIPLICATIONS_AT_ONCE // max(others.size, 1), 2)
    whole = len(rows) - len(rows) % at_once
    columns = np.ascontiguousarray(others.T)
    stacked = rows[:whole].reshape(-1, at_once, rows.shape[1]) @ columns
    return np.concatenate((stacked.reshape(whole, len(others)), rows[whole:] @ columns))


def unit(vectors: Vectors) -> Vectors:
    scaled: Vectors = vectors / (np.sqrt(np.square(vectors).sum(axis=-1, keepdims=True)) + 1e-9)
    return scaled


def sign_bits(vectors: Vectors) -> NDArray[np.uint8]:
    return np.packbits(vectors > 0, axis=-1)


def content_words(part: Part) -> tuple[list[str], Vectors]:
    """The term of each distinct word that is no stop word, and the sum of its pieces' vectors."""
    places: dict[str, list[int]] = {}
    for word, indexes in spelled_words(part.pieces):
        if term := _term_of(word):
            places.setdefault(term, []).extend(indexes)
    if not places or part.piece_vectors is None:
        return [], np.empty((0, len(part.vector)), np.float32)
    sums = np.zeros((len(places), len(part.pieces)), np.float32)
    for row, indexes in zip(sums, places.values(), strict=True):
        for index in indexes:
            row[index] = 1
    return list(places), product(sums, part.piece_vectors.T)


def spelled_words(pieces: Sequence[str]) -> list[tuple[str, list[int]]]:
    """Pieces joined into words, each with its pieces' positions."""
    marks_starts = any(piece.startswith(_WORD_STARTS) for piece in pieces)
    words: list[tuple[str, list[int]]] = []
    for index, piece in enumerate(pieces):
        if marks_starts:
            # Scripts from U+0E00 on have no spaces, so each of their pieces stands for a word.
            continues = piece.isalnum() and not piece.startswith(_WORD_STARTS) and piece < "\u0e00"
        else:
            continues = piece.startswith("##")
        if continues and words:
            words[-1] = words[-1][0] + piece.lstrip("#"), [*words[-1][1], index]
        else:
            words.append((piece.lstrip("▁Ġ"), [index]))
    return words


@lru_cache(maxsize=20_000)
def _term_of(word: str) -> str | None:
    if word in _UNKNOWN or (len(word) < 3 and word in ("s", "t", "m", "d", "re", "ve", "ll")):
        return None
    return max(content_terms(word), key=len, default=None)
