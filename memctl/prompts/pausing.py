"""Projects in which the hooks do nothing."""

from memctl.access import Access
from memctl.history.mounting import project_here
from memctl.history.selection import choices
from memctl.history.subjects import Subject
from memctl.history.write import OpenOperation
from memctl.model.mounts import Place
from memctl.storage import selections
from memctl.storage.transaction import Transaction

_NAME = "paused"
PAUSED = Subject(
    _NAME,
    lambda tx, place: selections.get(tx, _NAME, place),
    lambda tx, place, value: selections.put(tx, _NAME, place, value),
    lambda _, move: f"hooks {'paused' if move.after else 'resumed'} in {Place.of_key(move.key).label}",
)


def paused_places(access: Access, tx: Transaction) -> list[Place]:
    """The caller's project, and the folders around it, as far as they are paused."""
    chosen = choices(access, tx)
    return [place for place in chosen.places if chosen.value(_NAME, place)]


def pause(opened: OpenOperation) -> Place:
    place = project_here(opened)
    opened.move(PAUSED, place.key, "1")
    return place


def resume(opened: OpenOperation) -> list[Place]:
    places = paused_places(opened.access, opened.tx)
    for place in places:
        opened.move(PAUSED, place.key, None)
    return places
