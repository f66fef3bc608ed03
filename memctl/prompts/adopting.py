"""Getting a project ready the first time an installed agent works in it."""

from contextlib import suppress

from memctl.access import Access
from memctl.history.initialising import initialise
from memctl.history.mounting import project_or_user
from memctl.history.owner import ensure_owner
from memctl.history.projects import repository_of
from memctl.history.selection import choices, current_head
from memctl.history.write import operation
from memctl.model.errors import Conflict
from memctl.model.mounts import Place
from memctl.storage import selections

_INSTALLED = "hooks installed"
_ADOPTED = "hooks ready"


def note_installed(access: Access) -> None:
    with access.writing(create=True) as tx:
        selections.put(tx, _INSTALLED, Place("user", ensure_owner(access)).key, "1")


def awaits_adoption(access: Access) -> bool:
    with access.reading() as tx:
        chosen = choices(access, tx)
    if not (chosen.places and chosen.value(_INSTALLED, chosen.places[-1])):
        return False
    projects = [place for place in chosen.places if place.scope == "project"]
    places = projects[:1] if repository_of(access.caller.cwd) else chosen.places
    return not any(chosen.value(_ADOPTED, place) for place in places)


def adopt(access: Access) -> str:
    """Returns the head for the project's lasting facts.

    A repository gets its own, so that one project's facts do not turn up in another, unless the person
    has chosen a head or mounts that apply there.
    """
    with operation(access, "init") as opened:
        chosen = choices(access, opened.tx)
        is_chosen = any(chosen.has_chosen(place) for place in chosen.places if place.scope != "session")
        if repository_of(access.caller.cwd) and not (is_chosen or access.caller.head):
            # With no free name, the current head serves.
            with suppress(Conflict):
                initialise(opened, None, False)
        return current_head(access, opened.tx).name


def note_adopted(access: Access) -> None:
    with operation(access, "init") as opened:
        selections.put(opened.tx, _ADOPTED, project_or_user(opened).key, "1")
