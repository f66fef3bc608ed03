"""The visible memories as columns of numbers, so that the first pass can score all of them at once."""

from bisect import bisect_right
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pyroaring import AbstractBitMap, FrozenBitMap

from memctl.model.traits import FIELDS
from memctl.storage import traits, vectors
from memctl.storage.transaction import Transaction

Places = NDArray[np.intp]
Values = NDArray[Any]
TRAITS = np.dtype([(name, f"<{code}") for name, code in FIELDS.items()])
_VIEWS_KEPT = 2
_ROWS_AT_ONCE = 20_000


class Signs(NamedTuple):
    """The sign bits of some stored parts, visible or not."""

    bits: NDArray[np.uint64]
    """A column for each part: comparing 64 bits of all parts at a time is the quick way round."""
    revisions: NDArray[np.uint32]


class Layout:
    """Each visible memory has a place, and the turns of a session have places next to each other."""

    def __init__(self, visible: FrozenBitMap, all_traits: Values) -> None:
        self.visible = visible
        self.size = len(visible)
        self._all_traits = all_traits
        shown = np.zeros(visible.max() + 1 if visible else 0, bool)
        shown[numbers_in(visible)] = True
        known = all_traits["revision"]
        rows = np.flatnonzero(shown[known[: np.searchsorted(known, np.uint32(len(shown)))]])
        thread = all_traits["thread"][rows]
        turns = rows[thread != 0]
        order = thread[thread != 0].astype(np.uint64) << 32 | (
            all_traits["turn"][turns] << 12 | all_traits["text_key"][turns] >> 20
        )
        self._rows = np.concatenate((turns[np.argsort(order, kind="stable")], rows[thread == 0]))
        self.turns = len(turns)
        """Turns come first."""
        self.revisions: Values = known[self._rows]
        self.thread: Values = all_traits["thread"][self._rows[: self.turns]]
        # Later revisions than the view holds all fall on the last entry.
        self._places = np.full(len(shown) + 1, -1, np.int32)
        self._places[self.revisions] = np.arange(len(self._rows))
        self._sign_places: tuple[Signs | None, Values] = (None, self._places[:0])

    def places_of(self, revisions: AbstractBitMap) -> Values:
        """For visible revisions."""
        return self._places[numbers_in(revisions)]

    def traits_at(self, places: Places) -> Values:
        found: Values = self._all_traits.take(self._rows[places])
        return found

    @cached_property
    def days(self) -> dict[str, Values]:
        return {name: self._all_traits[name][self._rows] for name in FIELDS if "day" in name}

    @cached_property
    def mask(self) -> bytes:
        """A bit for each revision, lowest first, that is set if it is visible."""
        return np.packbits(self._places >= 0, bitorder="little").tobytes()

    def neighbours(self, places: Places, reach: int) -> Places:
        """A row for each step from `-reach` to `reach`: the place of that turn, or -1 if there is none."""
        if not self.turns:
            return np.full((2 * reach + 1, len(places)), -1)
        around = places + np.arange(-reach, reach + 1)[:, None]
        inside = (around >= 0) & (around < self.turns) & (places < self.turns)
        same = self.thread.take(around, mode="clip") == self.thread.take(places, mode="clip")
        return np.where(inside & same, around, -1)

    def sign_places(self, signs: Signs) -> Values:
        """The place of the memory that each part belongs to, or -1 if that is not visible."""
        known, places = self._sign_places
        if known is not signs:
            places = self._places.take(signs.revisions, mode="clip").astype(np.intp)
            self._sign_places = signs, places
        return places


def numbers_in(bitmap: AbstractBitMap) -> NDArray[np.uint32]:
    return np.frombuffer(bitmap.to_array(), np.uint32)


def layout_of(tx: Transaction, visible: AbstractBitMap) -> Layout:
    cache = tx.cache("layouts", 1)
    kept: tuple[Layout, ...] = cache.get("latest", ())
    for layout in kept:
        if layout.visible == visible:
            return layout
    layout = Layout(FrozenBitMap(visible), _all_traits(tx))
    cache["latest"] = (layout, *kept)[:_VIEWS_KEPT]
    return layout


def all_signs(tx: Transaction) -> Signs | None:
    """Parts are only ever added within a generation, so only newer ones have to be read."""
    cache = tx.cache("signs", 1)
    known: Signs | None
    known, read_up_to = cache.get("all", (None, 0))
    batches = []
    while rows := vectors.signs_after(tx, read_up_to, _ROWS_AT_ONCE):
        batches.append(signs_from([row[1:] for row in rows]))
        read_up_to = rows[-1][0]
    if batches:
        known = joined(known, batches)
        cache["all"] = known, read_up_to
    return known


def signs_from(rows: list[tuple[int, bytes]]) -> Signs:
    revisions, signs = zip(*rows, strict=True)
    packed = np.frombuffer(b"".join(signs), np.uint8).reshape(len(rows), -1)
    return Signs(in_64_bits(packed).T.copy(), np.array(revisions, np.uint32))


def joined(known: Signs | None, more: list[Signs]) -> Signs:
    batches = [known, *more] if known else more
    return Signs(
        np.concatenate([batch.bits for batch in batches], axis=1),
        np.concatenate([batch.revisions for batch in batches]),
    )


def in_64_bits(packed: NDArray[np.uint8]) -> NDArray[np.uint64]:
    spare = -packed.shape[1] % 8
    return (np.pad(packed, ((0, 0), (0, spare))) if spare else packed).view(np.uint64)


def _all_traits(tx: Transaction) -> Values:
    cache = tx.cache("traits", 1)
    known: Values
    known, read_up_to = cache.get("all", (np.empty(0, TRAITS), 0))
    settled = max(tx.settled_revision(), read_up_to)
    if newer := traits.after(tx, read_up_to):
        older = known[: bisect_right(known["revision"], read_up_to)]
        known = np.frombuffer(b"".join((older.view(np.uint8).data, newer)), TRAITS)
        cache["all"] = known, settled
    return known
