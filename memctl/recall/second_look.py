"""A better guess than the first pass's at how the scorer will rank some thousands of memories.

In a large view lookalikes lead the first pass, while the scorer favours what is like the query and unlike
the leaders. The weights are from a linear fit to what it chose among 100,000 sentences.
"""

import numpy as np

from memctl.model.traits import FIRST_PERSON
from memctl.recall.layout import Layout, Places, Signs, Values
from memctl.recall.packing import Vectors
from memctl.recall.query import Query

_FOCUS, _QUESTION_WORD, _CROWD = -0.5, 0.07, -1.05
_FIRST_PASS, _TURN, _FIRST_PERSON = 0.4, 0.09, 0.055
_SIGNS_OF_BYTE = 2 * np.unpackbits(np.arange(256, dtype=np.uint8)[None], axis=0).astype(np.float32) - 1


def second_look(
    layout: Layout, query: Query, signs: Signs, rough: Vectors, pool: Places, leaders: Places
) -> Vectors:
    """`rough` is the first pass's score for every place. Only the pool's entries of the result count."""
    meaning = query.meaning
    assert meaning
    width = len(meaning.vector)
    led = np.unpackbits(_parts(layout, signs, leaders)[1], axis=1, count=width)
    crowd = (2 * led.sum(axis=0, dtype=np.float32) - len(led)) / (max(len(led), 1) * width**0.5)
    wanted = (
        meaning.sought
        + meaning.vector
        + _FOCUS * meaning.focus
        + _QUESTION_WORD * meaning.question_word
        + _CROWD * crowd
    )
    owners, packed = _parts(layout, signs, pool)
    # A memory with no signs at hand counts as unrelated in meaning.
    alike = np.zeros(layout.size, np.float32)
    alike[owners] = -np.inf
    np.maximum.at(alike, owners, _dot_with_signs(packed, wanted / width**0.5))
    guess: Vectors = alike + _FIRST_PASS * rough
    guess[: layout.turns] += _TURN
    if FIRST_PERSON.search(query.text):
        guess[pool] += _FIRST_PERSON * (layout.traits_at(pool)["first_person"] > 0)
    return guess


def _parts(layout: Layout, signs: Signs, chosen: Places) -> tuple[Places, Values]:
    """The place and the packed sign bits of each part of these memories."""
    places = layout.sign_places(signs)
    marked = np.zeros(layout.size + 1, bool)
    marked[chosen] = True
    parts = np.flatnonzero(marked[places])
    return places[parts], np.ascontiguousarray(signs.bits.take(parts, axis=1).T).view(np.uint8)


def _dot_with_signs(packed: Values, wanted: Vectors) -> Vectors:
    """Each byte looks up its share, which is quicker than unpacking it and rounds alike in every row."""
    tables = np.pad(wanted, (0, 8 * packed.shape[1] - len(wanted))).reshape(-1, 8) @ _SIGNS_OF_BYTE
    total = np.zeros(len(packed), np.float32)
    for table, column in zip(tables, packed.T, strict=True):
        total += table.take(column)
    return total
