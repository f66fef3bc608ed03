"""Changing the current head and the mounts of a place."""

import os
from collections.abc import Sequence

from memctl.history.mount_states import described
from memctl.history.owner import ensure_owner
from memctl.history.projects import repository_of
from memctl.history.resolve import resolve
from memctl.history.selection import Choices, choices, project_place, session_place
from memctl.history.write import OpenOperation
from memctl.model.errors import NotFound, WrongUsage
from memctl.model.mounts import Mount, MountScope, Place, Selection
from memctl.model.refs import folded, parse_ref
from memctl.model.versions import Head
from memctl.storage import heads, selections


class Chooser:
    """The choices of one place, within an operation. With no scope, that is the narrowest at hand."""

    def __init__(self, opened: OpenOperation, place: Place, session: str | None = None) -> None:
        self.opened, self.tx, self.place, self.session = opened, opened.tx, place, session

    def switch(self, head: Head) -> None:
        self._put(selections.CURRENT, str(head.n))

    def mount(self, refs: Sequence[str]) -> None:
        """A head that is in the list already keeps its position."""
        own = Choices(self.tx, [self.place]).mounts
        self.set_mounts(list({each.head: each for each in (*own, *self._mounts_of(refs))}.values()))

    def unmount(self, names: Sequence[str]) -> None:
        """A place with no list of its own starts from what it reads now."""
        seen = self._seen()
        mounts = seen.mounts if seen.place or not (head := seen.head()) else [Mount(head.n)]
        named = {mount: folded(heads.get(self.tx, mount.head).name) for mount in mounts}
        unwanted = {folded(parse_ref(name).name or name): name for name in names}
        if missing := [name for key, name in unwanted.items() if key not in named.values()]:
            raise NotFound(
                f"{missing[0]!r} is not mounted for the {self.place.scope}",
                hint="See the mounts with `memctl mount`, and choose whose with --scope.",
            )
        self.set_mounts([mount for mount in mounts if named[mount] not in unwanted])

    def set_mounts(self, mounts: Sequence[Mount] | None) -> None:
        """None leaves the choice to the next wider place."""
        self._put(selections.MOUNTS, None if mounts is None else selections.encoded(mounts))

    def result(self) -> Selection:
        applying = choices(self.opened.access, self.tx, self.session)
        if applying.place and applying.place not in self._seen().places:
            self.opened.access.notice(f"Here the mounts of the {applying.place.label} take precedence.")
        return described(self._seen())

    def _seen(self) -> Choices:
        """This place's choices, and those of the wider ones."""
        places = choices(self.opened.access, self.tx, self.session).places
        return Choices(self.tx, places[places.index(self.place) :])

    def _mounts_of(self, refs: Sequence[str]) -> list[Mount]:
        mounts: dict[int, Mount] = {}
        for text in refs:
            view, ref = resolve(self.opened.access, self.tx, text), parse_ref(text)
            live = not {"@", "~"} & set(text) and ref.number is None
            live = live and (ref.name is None or heads.named(self.tx, ref.name) is not None)
            mount = Mount(view.head.n, None if live else view.version.n)
            if mounts.setdefault(mount.head, mount) != mount:
                raise WrongUsage(
                    f"{view.head.name} is named at two versions",
                    hint="A head is mounted once. To read both, `memctl fork` one of them.",
                )
        return list(mounts.values())

    def _put(self, subject: str, value: str | None) -> None:
        self.opened.moves.extend(selections.put(self.tx, subject, self.place.key, value))


def chooser(opened: OpenOperation, scope: MountScope | None, session: str | None) -> Chooser:
    """With no scope: the session if one is named, else the project, else the user."""
    own_session = session_place(opened.access, session)
    if session is not None and (not session or scope not in (None, "session")):
        raise WrongUsage("--session needs an id, and no other scope", hint="Give one or the other.")
    if scope == "session" or (scope is None and own_session):
        if own_session is None:
            raise WrongUsage("the scope `session` needs a session", hint="Name it with --session.")
        ensure_owner(opened.access)
        return Chooser(opened, own_session, session)
    return Chooser(opened, project_or_user(opened, scope))


def project_or_user(opened: OpenOperation, scope: MountScope | None = None) -> Place:
    """A project is a repository, or else a folder that has made a choice."""
    access, owner = opened.access, ensure_owner(opened.access)
    if scope == "user":
        return Place("user", owner)
    if repository_of(access.caller.cwd) is None:
        chosen = choices(access, opened.tx)
        for place in chosen.places:
            if place.scope == "project" and chosen.has_chosen(place):
                return place
        if scope is None:
            return Place("user", owner)
    return project_here(opened)


def project_here(opened: OpenOperation) -> Place:
    """The repository around the caller's folder, or that folder itself."""
    cwd = opened.access.caller.cwd
    return project_place(ensure_owner(opened.access), repository_of(cwd) or os.path.realpath(cwd))
