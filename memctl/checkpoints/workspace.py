"""Which folder a checkpoint covers, and whether the hooks take one there."""

import os

from memctl.access import Access
from memctl.history.projects import checkout_of, upwards
from memctl.history.selection import choices
from memctl.history.subjects import Subject
from memctl.model.errors import WrongUsage
from memctl.model.mounts import Place
from memctl.storage import selections, snapshots
from memctl.storage.transaction import Transaction

_NAME = "checkpoints"
AUTOMATIC = Subject(
    _NAME,
    lambda tx, place: selections.get(tx, _NAME, place),
    lambda tx, place, value: selections.put(tx, _NAME, place, value),
    lambda _, move: f"automatic checkpoints {move.after or 'not set'} in {Place.of_key(move.key).label}",
)


def is_automatic(access: Access, tx: Transaction) -> bool:
    """The nearest project that has said so decides."""
    chosen = choices(access, tx)
    return next(filter(None, (chosen.value(_NAME, place) for place in chosen.places)), None) == "on"


def workspace_of(access: Access, tx: Transaction) -> bytes:
    """The checkout around the caller's folder, or else the nearest project, or else that folder."""
    here = os.path.realpath(access.caller.cwd)
    if checkout := checkout_of(here):
        return os.fsencode(checkout)
    chosen = choices(access, tx)
    projects = [place for place in chosen.places if place.scope == "project"]
    for folder, place in zip(upwards(here), projects, strict=False):
        if chosen.has_chosen(place) or chosen.value(_NAME, place):
            return os.fsencode(folder)
    return os.fsencode(here)


def refuse_if_no_workspace(access: Access, root: bytes) -> None:
    data = os.fsencode(os.path.realpath(access.places.data))
    if os.path.dirname(root) == root or data in upwards(root):
        raise WrongUsage(f"{os.fsdecode(root)} is not a workspace", hint="Run it in a project's folder.")


def own_paths(access: Access, tx: Transaction, root: bytes) -> list[bytes]:
    """Where in the workspace memctl's store, key, settings and snapshots are."""
    places = access.places
    # The files are named besides their folder, since MEMCTL_HOME may be the workspace itself.
    own = [places.data, os.path.dirname(places.key), places.store, places.key, places.config]
    own += [f"{places.config}.lock", *map(str, snapshots.recorded(tx))]
    # Both a link and what it leads to.
    spelled = {os.path.join(os.path.realpath(os.path.dirname(each)), os.path.basename(each)) for each in own}
    inside = os.path.join(root, b"")
    return [
        path.removeprefix(inside).replace(os.fsencode(os.sep), b"/")
        for path in map(os.fsencode, spelled | {os.path.realpath(each) for each in own})
        if path.startswith(inside)
    ]
