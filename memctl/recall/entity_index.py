"""Extracting entities again, and mending their index."""

from msgspec import Struct
from pyroaring import AbstractBitMap

from memctl.access import Access
from memctl.model.facets import entity_keys
from memctl.storage import entities, revisions
from memctl.storage.transaction import Lane


class Rebuilt(Struct, frozen=True, kw_only=True):
    """`added` and `removed` count the mentions that the index had wrong."""

    entities: int
    mentions: int
    added: int
    removed: int
    dry_run: bool


def mend(access: Access, numbers: AbstractBitMap, *, dry_run: bool = False) -> Rebuilt:
    # Extraction takes the time, so it is done before other writers are kept waiting.
    with access.reading() as tx:
        wanted: set[tuple[str, int]] = set()
        with access.progress("Extracting entities", len(numbers)) as advance:
            for n, item in revisions.stream(tx, numbers):
                wanted.update((key, n) for key in entity_keys(item))
                advance(1)
        held = entities.entries(tx, numbers)
    missing = wanted - held
    if wanted != held and not dry_run:
        with access.writing(lane=Lane.ALONE) as tx:
            # What was purged meanwhile must not come back.
            items = revisions.items(tx, {n for _, n in missing})
            entities.add(tx, [(key, n) for key, n in missing if n in items and key in entity_keys(items[n])])
            entities.remove(tx, held - wanted)
            tx.new_generation()
    return Rebuilt(
        entities=len({key for key, _ in wanted}),
        mentions=len(wanted),
        added=len(missing),
        removed=len(held - wanted),
        dry_run=dry_run,
    )
