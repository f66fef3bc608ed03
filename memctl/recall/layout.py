"""The visible memories as columns of numbers, so that the first pass can score all of them at once."""

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pyroaring import AbstractBitMap, FrozenBitMap

from memctl.model.traits import FIELDS
from memctl.storage import traits, vectors
from memctl.storage.sqlite import Transaction

Places = NDArray[np.intp]
Values = NDArray[Any]
TRAITS = np.dtype([(name, f"<{code}") for name, code in FIELDS.items()])
_VIEWS_KEPT = 2
_ROWS_AT_ONCE = 20_000


class Signs(NamedTuple):
    """The sign bits of every stored part, in all history."""

    bits: NDArray[np.uint64]
    """A column for each part: comparing 64 bits of all parts at a time is the quick way round."""
    revisions: NDArray[np.uint32]
    read_up_to: int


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
        self._sign_places: tuple[int, Values] = (0, self._places[:0])

    def places_of(self, revisions: AbstractBitMap) -> Values:
        """For visible revisions."""
        return self._places[numbers_in(revisions)]

    def traits_at(self, places: Places) -> Values:
        return self._all_traits.take(self._rows[places])

    @cached_property
    def days(self) -> dict[str, Values]:
        return {name: self._all_traits[name][self._rows] for name in FIELDS if "day" in name}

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
        read_up_to, places = self._sign_places
        if read_up_to != signs.read_up_to:
            places = self._places.take(signs.revisions, mode="clip").astype(np.intp)
            self._sign_places = signs.read_up_to, places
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
    known: Signs | None = cache.get("all")
    batches = [known] if known else []
    while rows := vectors.signs_after(tx, batches[-1].read_up_to if batches else 0, _ROWS_AT_ONCE):
        numbers, revisions, signs = zip(*rows, strict=True)
        packed = np.frombuffer(b"".join(signs), np.uint8).reshape(len(rows), -1)
        batches.append(Signs(in_64_bits(packed).T.copy(), np.array(revisions, np.uint32), numbers[-1]))
    if batches and batches[-1] is not known:
        known = cache["all"] = Signs(
            np.concatenate([batch.bits for batch in batches], axis=1),
            np.concatenate([batch.revisions for batch in batches]),
            batches[-1].read_up_to,
        )
    return known


def in_64_bits(packed: NDArray[np.uint8]) -> NDArray[np.uint64]:
    spare = -packed.shape[1] % 8
    return (np.pad(packed, ((0, 0), (0, spare))) if spare else packed).view(np.uint64)


def _all_traits(tx: Transaction) -> Values:
    cache = tx.cache("traits", 1)
    known: Values = cache.get("all", np.empty(0, TRAITS))
    if newer := traits.after(tx, int(known["revision"][-1]) if len(known) else 0):
        known = cache["all"] = np.frombuffer(b"".join((known.view(np.uint8).data, newer)), TRAITS)
    return known
