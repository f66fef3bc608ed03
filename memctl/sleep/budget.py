"""A store that has outgrown its budget. Nothing is destroyed for it."""

from pyroaring import BitMap

from memctl.access import Access
from memctl.history.views import memories_in, view_of
from memctl.model.sleep import Finding
from memctl.settings.sleep import SleepSettings
from memctl.sleep.score import scored
from memctl.storage import heads, wordings
from memctl.storage.transaction import Transaction

_NAMED = 10
_OLDEST = 1000


def over_budget(access: Access, tx: Transaction, settings: SleepSettings) -> Finding | None:
    megabytes = tx.stored_bytes() / 1e6
    if megabytes <= settings.budget_mb:
        return None
    held = BitMap().union(BitMap(), *(memories_in(tx, [view_of(tx, head)]) for head in heads.existing(tx)))
    likely = held[:_OLDEST] | held & BitMap(wordings.least_important(tx))
    ranked = sorted(scored(tx, likely, settings, access.now()), key=lambda each: each.score)
    least = {each.memory.id: each.memory.text for each in ranked if not each.memory.pinned}
    return Finding(
        kind="budget",
        head=None,
        ids=list(least)[:_NAMED],
        texts=[least[each] for each in list(least)[:_NAMED]],
        reason=f"the store takes {megabytes:,.1f} MB, over its budget of {settings.budget_mb:g} MB",
        time=access.now(),
        command="memctl gc --older-than 30d",
    )
