"""Applying the suggestions that a person has picked."""

from collections.abc import Sequence

from msgspec.structs import replace
from pyroaring import BitMap

from memctl.history.views import view_of
from memctl.history.write import OpenOperation
from memctl.model.errors import Conflict
from memctl.model.sleep import DROPS
from memctl.model.versions import Head, Write
from memctl.settings.sleep import SleepSettings
from memctl.sleep import applying
from memctl.sleep.audit import numbered
from memctl.sleep.clock import Clock
from memctl.sleep.night import Night
from memctl.sleep.refresh import refresh_pages
from memctl.storage import decisions, heads
from memctl.storage.decisions import Decision
from memctl.storage.transaction import Transaction


def undecided(tx: Transaction, among: Sequence[Head]) -> list[Decision]:
    """Newest first, and only those whose memories are still as they were."""
    live = {head.n: view_of(tx, head).live for head in among}
    return [
        each
        for each in decisions.newest_first(tx, list(live), [*DROPS, "merge"])
        if each.action == "suggested" and all(n in live[each.head] for n in each.revisions)
    ]


def accept(
    opened: OpenOperation, numbers: Sequence[int], settings: SleepSettings, write: Write
) -> list[Decision]:
    tx, done = opened.tx, []
    picked = [numbered(tx, n) for n in dict.fromkeys(numbers)]
    for head in sorted({each.head for each in picked}):
        draft = opened.draft(heads.get(tx, head), write.expect)
        own = [each for each in picked if (each.head, each.action) == (head, "suggested")]
        if held := applying.carry_out(
            draft, Night(tx, draft.base, settings, draft.now, Clock(None)), own, BitMap()
        ):
            refresh_pages(draft)
            draft.summary = applying.summary(held)
            version = draft.commit(write.message).version.n
            applied = [replace(each, action="applied", version=version, time=draft.now) for each in held]
            done += applying.record(tx, head, applied)
    if not done:
        raise Conflict(
            "the suggestion no longer holds: its memory has been used, changed or decided on since",
            hint="Nothing was changed. Reject it to take it off the list.",
        )
    return done
