"""Giving stored memories their vectors. A write never waits on this to be safe."""

import os
from concurrent.futures import ThreadPoolExecutor

from pyroaring import BitMap

from memctl.access import Access
from memctl.model.errors import ModelUnavailable, StoreUnavailable
from memctl.recall.embedder import embedder_for
from memctl.recall.packing import packed
from memctl.storage import revisions, vectors

BATCH = 512
FILLED_IN_PASSING = 1000
"""The most missing vectors that a command makes which did not itself write them."""


def fill_vectors(access: Access, *, most: int | None = None) -> int:
    """Embed what waits for a vector, newest first. Each batch is kept, so it can be interrupted."""
    with access.reading() as tx:
        waiting = vectors.awaiting(tx)
    if not waiting:
        return 0
    waiting = waiting if most is None else waiting[-most:]
    embedder = embedder_for(access)
    with access.progress("Embedding", len(waiting)) as advance, ThreadPoolExecutor(os.cpu_count()) as pool:
        for start in range(0, len(waiting), BATCH):
            batch: BitMap = waiting[start : start + BATCH]
            with access.reading() as tx:
                texts = {n: memory.text for n, memory in revisions.memories(tx, batch).items()}
            each = pool.map if len(texts) > 1 else map
            made = list(each(lambda text: packed(embedder.parts(text)), texts.values()))
            with access.writing(durable=False) as tx:
                for revision, parts in zip(texts, made, strict=True):
                    vectors.add(tx, revision, *parts)
            advance(len(batch))
    return len(waiting)


def fill_after_write(access: Access, written: int = 0) -> None:
    """The memories are stored already, so a failure here is only worth a notice."""
    try:
        fill_vectors(access, most=written + FILLED_IN_PASSING)
    except ModelUnavailable as error:
        access.notice(
            f"Stored, and found by keyword until the vectors are added: {error.message}. {error.hint}"
        )
    except StoreUnavailable as error:
        access.notice(f"Stored; the vectors will be added later: {error.message}.")
