"""Finding memories of like wording by sorting hashes, so that no two are compared without a reason.

A memory's `wording` is the sum of the hashes of its owner and its terms, so their order does not count.
Taking a few neighbouring terms out of the sum gives keys that near misses share.
"""

from collections.abc import Iterator, Sequence
from itertools import batched
from typing import Any
from zlib import crc32

import numpy as np
from numpy.typing import NDArray
from pyroaring import AbstractBitMap, BitMap

from memctl import __version__
from memctl.access import Access
from memctl.model.items import Memory
from memctl.sleep.clock import Clock
from memctl.sleep.wording.reading import read
from memctl.storage import revisions, wordings
from memctl.storage.transaction import Row
from memctl.storage.wordings import Wording

Numbers = NDArray[Any]
_BATCH = 1000
_LONGEST_FACT = 40
_LONGEST_GAP = 3
_SHORTEST_TURN = 3


def owner(memory: Memory) -> tuple[str | None, ...]:
    """Memories are compared only where this is the same. One speaker's "I" is not another's."""
    return memory.user, memory.agent, memory.speaker, memory.session if memory.scope == "session" else None


def wording_of(n: int, memory: Memory) -> Wording:
    """A conversation's turns get none: each belongs where it was said."""
    if memory.captured or (memory.turn is not None and memory.speaker):
        return Wording(n, memory.importance, None, b"")
    hashes = [crc32(term.encode()) for term in read(memory.text).key_terms()]
    if memory.turn is not None and len(hashes) < _SHORTEST_TURN:
        return Wording(n, memory.importance, None, b"")
    terms = np.array(hashes if len(hashes) <= _LONGEST_FACT else (), "<u4").tobytes()
    return Wording(n, memory.importance, sum(hashes) + (crc32(repr(owner(memory)).encode()) << 24), terms)


class Index:
    def __init__(self, rows: Sequence[Row]) -> None:
        numbers, importances, sums, terms = ([row[at] for row in rows] for at in range(4))
        self._revisions = np.array(numbers, np.uint32)
        self._importances = np.array(importances, np.float64)
        self._wordings = np.array([-1 if each is None else each for each in sums], np.int64)
        self._lengths = np.fromiter(map(len, terms), np.int64, len(terms)) // 4
        self._starts = np.cumsum(self._lengths) - self._lengths
        self._terms = np.frombuffer(b"".join(terms), "<u4")

    def less_important(self, than: float) -> BitMap:
        return BitMap(self._revisions[self._importances < than].tolist())

    def alike(self, among: AbstractBitMap) -> Iterator[list[int]]:
        """Each group of revisions with one owner and the same terms."""
        rows = self._rows(among)
        return self._groups(self._wordings[rows], rows)

    def near(self, among: AbstractBitMap, fresh: AbstractBitMap, most: int) -> Iterator[list[int]]:
        """Groups of up to `most` that differ only in a few neighbouring terms, and hold a fresh revision."""
        rows, fresh_rows = self._rows(among), self._rows(fresh)
        if not len(fresh_rows):
            return iter(())
        if 4 * len(fresh_rows) > len(rows):
            found = list(self._keys(rows))
        else:
            # A table of the wanted keys' last bits is several times quicker than searching among them.
            wanted = np.zeros(1 << 22, bool)
            for keys, _ in self._keys(fresh_rows):
                wanted[keys & (len(wanted) - 1)] = True
            found = [(k[hit], r[hit]) for k, r in self._keys(rows) for hit in [wanted[k & (len(wanted) - 1)]]]
        keys, rows = map(np.concatenate, zip(*found, strict=True))
        groups = self._groups(keys, rows, most)
        return (group for group in groups if any(n in fresh for n in group))

    def _rows(self, among: AbstractBitMap) -> Numbers:
        held = np.isin(self._revisions, np.frombuffer(among.to_array(), np.uint32)) if among else False
        return np.flatnonzero(held & (self._wordings >= 0))

    def _keys(self, rows: Numbers) -> Iterator[tuple[Numbers, Numbers]]:
        """Keys, with the row that each belongs to: the wording whole, and with each gap."""
        yield self._wordings[rows], rows
        for length in np.unique(self._lengths[rows]).tolist():
            some = rows[self._lengths[rows] == length]
            terms = self._terms[self._starts[some, None] + np.arange(length)]
            before = np.pad(np.cumsum(terms, axis=1, dtype=np.int64), ((0, 0), (1, 0)))
            for gap in range(1, min(_LONGEST_GAP, length - 1) + 1):
                keys = self._wordings[some, None] - (before[:, gap:] - before[:, :-gap])
                yield keys.ravel(), np.repeat(some, keys.shape[1])

    def _groups(self, keys: Numbers, rows: Numbers, most: float = np.inf) -> Iterator[list[int]]:
        order = np.argsort(keys)
        keys, numbers = keys[order], self._revisions[rows[order]]
        bounds = np.flatnonzero(np.diff(keys, prepend=keys[:1] - 1, append=keys[-1:] + 1))
        sizes = np.diff(bounds)
        for at in np.flatnonzero((sizes > 1) & (sizes <= most)).tolist():
            if len(group := sorted(set(numbers[bounds[at] : bounds[at + 1]].tolist()))) > 1:
                yield group


def index_of(access: Access, wanted: AbstractBitMap, clock: Clock) -> Index:
    """Each batch is kept, so a run that is cut short still brings the next one further."""
    with access.reading() as tx:
        rows = [row for row in wordings.stored(tx, __version__) if row[0] in wanted]
    missing = list(wanted - BitMap(row[0] for row in rows))
    with access.progress("Reading memories", len(missing)) as advance:
        for some in batched(missing, _BATCH, strict=False):
            made = []
            with access.reading() as tx:
                for n, item in revisions.stream(tx, some):
                    clock.check()
                    made += [wording_of(n, item)] if isinstance(item, Memory) else []
            if not access.caller.read_only:
                with access.writing(durable=False) as tx:
                    wordings.add(tx, __version__, made)
            rows += made
            advance(len(made))
    return Index(rows)
