"""What recall will still show after memories are forgotten."""

from shlex import quote

from memctl.history.draft import Draft
from memctl.history.selection import choices
from memctl.history.views import listed
from memctl.model.filters import EVERYTHING
from memctl.storage import facets, revisions, rivals


def notice_what_remains(draft: Draft) -> None:
    gone = draft.base.live - draft.live
    tx, notice = draft.tx, draft.access.notice
    for view in choices(draft.access, tx).views():
        kept = view.live & gone | rivals.of(tx, gone, view.live - gone)
        if kept and view.head.n != draft.base.head.n:
            advice = f"forget there too with `--head {quote(view.head.name)}`"
            if view.version.n != view.head.version:
                advice = "it is pinned, so mount a later version"
            notice(f"The mounted {view.label} still holds {_named(draft, kept.min(), len(kept))}: {advice}.")
    links = facets.supersessions(tx)
    if freed := [old for new, old in links if new in gone and old in draft.live]:
        after = listed(tx, [draft.view()], EVERYTHING, draft.now)
        if freed := sorted({old for old in freed if old in after}):
            notice(f"No longer superseded, and so current again: {_named(draft, freed[0], len(freed))}.")


def _named(draft: Draft, first: int, count: int) -> str:
    return revisions.ids(draft.tx, [first])[first] + (f" and {count - 1:,} more" if count > 1 else "")
