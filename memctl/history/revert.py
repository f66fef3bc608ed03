"""Taking one version's changes out of a draft, and keeping what came later."""

from memctl.history.combine import apply_changes
from memctl.history.draft import Draft
from memctl.history.resolve import view_before
from memctl.history.views import View
from memctl.model.conflicts import UNSETTLED, Settlement
from memctl.model.errors import NotFound
from memctl.storage.ancestry import Ancestry


def revert(draft: Draft, target: View, settlement: Settlement = UNSETTLED) -> None:
    """In a conflict, `ours` is the head as it is and `theirs` the state before `target`."""
    before = view_before(draft.tx, target)
    apply_changes(draft, target.live, before.live, settlement, by_id=True)
    draft.reverts = target.version
    draft.summary = f"revert {target.label}"


def refuse_if_foreign(draft: Draft, target: View) -> None:
    """Call it after `revert`. Doing nothing would look as if the other head had been put right."""
    if draft.live == draft.base.live and not Ancestry(draft.tx).includes(
        [draft.base.version], target.version
    ):
        raise NotFound(
            f"{target.label} is not part of {draft.base.head.name}",
            hint=f"To revert it where it was made, add --head {target.head.name}.",
        )
