"""Returning a head to an earlier state, as a new version."""

from memctl.history.draft import Draft
from memctl.history.resolve import resolve
from memctl.history.views import view_of
from memctl.model.errors import NotFound
from memctl.model.versions import Version
from memctl.storage import versions


def roll_back(draft: Draft, ref: str | None) -> None:
    if ref is None:
        target = view_of(draft.tx, draft.base.head, _before_last_change(draft))
        draft.stepped = True
    else:
        target = resolve(draft.access, draft.tx, ref)
    draft.replace_all(target.live)
    draft.restores = target.version
    draft.summary = f"rollback to {target.label}"


def _before_last_change(draft: Draft) -> Version:
    """Steps that were taken back already are passed over, so that repeating keeps walking back."""
    version = draft.base.version
    while version.stepped and version.restores:
        version = versions.get(draft.tx, version.restores)
    if version.parent is None:
        raise NotFound(
            f"{draft.base.head.name} has no earlier change to step back over",
            hint="Name a version from `memctl log` to return to it.",
        )
    return versions.get(draft.tx, version.parent)
