"""Giving stored memories their vectors. A write never waits on this to be safe."""

from collections.abc import Iterator
from contextlib import suppress

from pyroaring import BitMap

from memctl.access import Access
from memctl.model.errors import ModelUnavailable, StoreBusy, StoreUnavailable
from memctl.model.hits import Mode
from memctl.recall.embedder import Embedder, embedder_for, require_same_model
from memctl.recall.packing import Packed, packed
from memctl.storage import revisions, vector_model, vectors
from memctl.storage.transaction import WAIT_SECONDS, Lane, Transaction

BATCH = 256
FILLED_IN_PASSING = 0
BATCH_CHARACTERS = 100_000
_READER_WAITS_SECONDS = 0.2


def fill_vectors(access: Access, *, most: int | None = None, wait: float = WAIT_SECONDS) -> int:
    """Embed what waits for a vector, newest first. Each batch is kept, so it can be interrupted.

    A command that has other work says how many memories it has `written`, and makes only a few besides.
    """
    with access.reading() as tx:
        waiting = vectors.awaiting(tx)
    if not waiting:
        return 0
    embedder = embedder_for(access)
    if most is not None and (left := len(waiting) - most - embedder.in_passing) > 0:
        access.notice(
            f"{left:,} more memories are found only by keyword until `memctl model fetch` embeds them."
        )
        waiting = waiting[left:]
    with access.progress("Embedding", len(waiting)) as advance:
        for end in range(len(waiting), 0, -BATCH):
            batch = waiting[max(end - BATCH, 0) : end]
            with access.reading() as tx:
                # Another process may be filling them too.
                texts = _texts(tx, vector_model.still_awaiting(tx, batch))
            made = _embedded(embedder, texts)
            with access.writing(durable=False, wait=wait, lane=Lane.FREE) as tx:
                _store(tx, embedder, made)
            advance(len(batch))
    return len(waiting)


def fill_within(tx: Transaction, embedder: Embedder, among: BitMap) -> None:
    """For a write that must search what it has not yet committed."""
    _store(tx, embedder, _embedded(embedder, _texts(tx, vectors.awaiting(tx) & among)))


def fill_after_write(access: Access, written: int = 0) -> None:
    """The memories are stored already, so a failure here is only worth a notice."""
    try:
        fill_vectors(access, most=written)
    except ModelUnavailable as error:
        access.notice(
            f"Stored, and found by keyword until the vectors are added: {error.message}. {error.hint}"
        )
    except StoreUnavailable as error:
        access.notice(f"Stored; the vectors will be added later: {error.message}.")


def ready_embedder(access: Access, mode: Mode) -> Embedder | None:
    """Call it before the transaction to search in. None, with a notice, if there is no model."""
    if mode == "keyword":
        return None
    try:
        if not access.caller.read_only:
            with suppress(StoreBusy):
                fill_vectors(access, most=FILLED_IN_PASSING, wait=_READER_WAITS_SECONDS)
        return embedder_for(access)
    except ModelUnavailable as error:
        fall_back_to_keywords(access, mode, error)
        return None


def fall_back_to_keywords(access: Access, mode: Mode, error: ModelUnavailable) -> None:
    """Says so, or raises the error where vectors were asked for."""
    if mode == "vector":
        raise error
    access.notice(f"Searching by keywords alone: {error.message}. {error.hint}")


def _texts(tx: Transaction, numbers: BitMap) -> dict[int, str]:
    return {n: memory.text for n, memory in revisions.memories(tx, numbers).items()}


def _embedded(embedder: Embedder, texts: dict[int, str]) -> dict[int, Packed]:
    made = (
        packed(parts) for group in _groups(list(texts.values())) for parts in embedder.parts_of_each(group)
    )
    return dict(zip(texts, made, strict=True))


def _groups(texts: list[str]) -> Iterator[list[str]]:
    """Until it is packed, a text's parts take hundreds of times its size."""
    group: list[str] = []
    size = 0
    for text in texts:
        group.append(text)
        size += len(text)
        if size >= BATCH_CHARACTERS:
            yield group
            group, size = [], 0
    if group:
        yield group


def _store(tx: Transaction, embedder: Embedder, made: dict[int, Packed]) -> None:
    if made and vector_model.recorded(tx) is None:
        # Two machines may come with different models.
        tx.lock("vector model")
    require_same_model(tx, embedder)
    if made and vector_model.recorded(tx) is None:
        first = next(iter(made.values()))
        vector_model.record(tx, embedder.described(len(first.parts) // len(first.signs)))
    for revision, parts in made.items():
        vectors.add(tx, revision, *parts)
