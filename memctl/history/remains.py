"""What recall will still show after memories are forgotten."""

from dataclasses import replace
from shlex import quote

from pyroaring import AbstractBitMap, FrozenBitMap

from memctl.history.draft import Draft
from memctl.history.selection import choices
from memctl.history.views import listed
from memctl.model.filters import EVERYTHING
from memctl.model.mounts import Mount
from memctl.model.phrases import and_more
from memctl.storage import revisions, rivals


def notice_what_remains(draft: Draft) -> None:
    gone = draft.base.live - draft.live
    tx, notice = draft.tx, draft.access.notice
    chosen = choices(draft.access, tx)
    for view in chosen.views():
        kept = view.live & gone | rivals.of(tx, gone, view.live - gone)
        if kept and view.head.n != draft.base.head.n:
            advice = f"forget there too with `--head {quote(view.head.name)}`"
            if Mount(view.head.n) not in chosen.mounts:
                advice = "it is pinned, so mount a later version"
            notice(f"The mounted {view.label} still holds {_named(draft, kept)}: {advice}.")
    older = {each for memory in revisions.memories(tx, gone).values() for each in memory.supersedes}
    if older:
        after = replace(draft.base, live=FrozenBitMap(draft.live))
        if freed := listed(tx, [after], EVERYTHING, draft.now) & revisions.of_items(tx, older):
            notice(f"No longer superseded, and so current again: {_named(draft, freed)}.")


def _named(draft: Draft, numbers: AbstractBitMap) -> str:
    first = numbers.min()
    return revisions.ids(draft.tx, [first])[first] + and_more(len(numbers) - 1)
