"""Which head a caller writes to, and which heads it reads."""

import os

from memctl.access import Access
from memctl.history.owner import owner_of
from memctl.history.projects import repository_of, upwards
from memctl.history.views import View, view_of
from memctl.model import limits
from memctl.model.errors import NotFound
from memctl.model.mounts import Mount, Place
from memctl.model.versions import Head
from memctl.storage import heads, selections, versions
from memctl.storage.transaction import Transaction


class Choices:
    """What some places have chosen. The first place that has made a choice decides."""

    def __init__(self, tx: Transaction, places: list[Place]) -> None:
        self.tx = tx
        self.places = places
        self._values = selections.among(tx, [place.key for place in places]) if places else {}
        self.place, listed = self._first(selections.MOUNTS)
        """Whose mounts apply. None where nobody has a list, which is not the same as an empty one."""
        self.mounts = selections.decoded(listed) if listed else []

    def _first(self, subject: str) -> tuple[Place | None, str | None]:
        for place in self.places:
            if value := self._values.get((subject, place.key)):
                return place, value
        return None, None

    def value(self, subject: str, place: Place) -> str | None:
        return self._values.get((subject, place.key))

    def has_chosen(self, place: Place) -> bool:
        return any((subject, place.key) in self._values for subject in selections.SUBJECTS)

    def head(self) -> Head | None:
        """The current head. None if it was deleted: writing to another unasked could leak memories."""
        if chosen := self._first(selections.CURRENT)[1]:
            return existing_head(self.tx, int(chosen))
        return heads.oldest(self.tx)

    def views(self) -> list[View]:
        """The mounts of heads that exist: the current head's first, then in the order of mounting."""
        found = [view for mount in self.mounts if (view := mounted_view(self.tx, mount))]
        if len(found) > 1 and (current := self.head()):
            found.sort(key=lambda view: view.head.n != current.n)
        return found


def choices(access: Access, tx: Transaction, session: str | None = None) -> Choices:
    """Those of the caller's session, project and user. `--head` plays no part in them."""
    places = [place] if (place := session_place(access, session)) else []
    if owner := owner_of(access):
        folder = repository_of(access.caller.cwd) or os.path.realpath(access.caller.cwd)
        places += [*(project_place(owner, each) for each in upwards(folder)), Place("user", owner)]
    return Choices(tx, places)


def session_place(access: Access, session: str | None) -> Place | None:
    session = session or access.caller.env.get("MEMCTL_SESSION")
    if not session:
        return None
    limits.check_text(session, "the session", limits.LABEL_BYTES)
    return Place("session", name=session)


def project_place(owner: str, folder: str) -> Place:
    # A folder's name need not be UTF-8, and the store's text must be.
    return Place("project", owner, os.fsencode(folder).decode(errors="backslashreplace"))


def existing_head(tx: Transaction, n: int) -> Head | None:
    return heads.get(tx, n) if heads.name_of(tx, n) else None


def mounted_view(tx: Transaction, mount: Mount) -> View | None:
    head = existing_head(tx, mount.head)
    if head is None:
        return None
    return view_of(tx, head, versions.get(tx, mount.pinned) if mount.pinned else None)


def head_named(tx: Transaction, name: str) -> Head:
    limits.check_text(name, "the head's name", limits.LABEL_BYTES)
    head = heads.named(tx, name)
    if head is None:
        raise NotFound(f"there is no head named {name!r}", hint="See the heads with `memctl head list`.")
    return head


def current_head(access: Access, tx: Transaction) -> Head:
    return head_named(tx, access.caller.head) if access.caller.head else _current(choices(access, tx))


def project_head(access: Access, tx: Transaction) -> Head | None:
    """The current head, if it is a project that chose it."""
    chosen = choices(access, tx)
    place = next((each for each in chosen.places if chosen.value(selections.CURRENT, each)), None)
    return chosen.head() if place and place.scope == "project" else None


def _current(chosen: Choices) -> Head:
    head = chosen.head()
    if head is None:
        raise NotFound(
            "the current head was deleted",
            hint="Choose another with `memctl switch NAME`; `memctl head list` shows them.",
        )
    return head


def mounted_views(access: Access, tx: Transaction, session: str | None = None) -> list[View]:
    """What a read sees when it names no REF."""
    if access.caller.head:
        return [view_of(tx, current_head(access, tx))]
    chosen = choices(access, tx, session)
    if chosen.place is None:
        return [view_of(tx, _current(chosen))]
    views = chosen.views()
    if not views:
        access.notice(f"No head is mounted for the {chosen.place.scope}, so there is no memory to read.")
    elif len(views) < len(chosen.mounts):
        access.notice("A mounted head was deleted and is left out; see `memctl status`.")
    return views


def views_at_hand(access: Access, tx: Transaction) -> list[View]:
    """Where an ID is looked for: the mounted heads, then the current head if it is not mounted live."""
    if access.caller.head:
        return mounted_views(access, tx)
    chosen = choices(access, tx)
    views, head = chosen.views(), chosen.head() if chosen.place else _current(chosen)
    return [*views, view_of(tx, head)] if head and Mount(head.n) not in chosen.mounts else views


def in_session(access: Access, session: str | None) -> Access:
    """The same caller, with that session's mounts."""
    return access.changed(env={**access.caller.env, "MEMCTL_SESSION": session}) if session else access
