"""Changing the current head and the mounts of a place."""

import os
from collections.abc import Callable, Sequence
from typing import get_args

from memctl.access import Access
from memctl.history.mount_states import described
from memctl.history.owner import ensure_owner
from memctl.history.projects import repository_of
from memctl.history.resolve import resolve
from memctl.history.selection import Choices, choices, project_place, session_place
from memctl.history.subjects import Subject
from memctl.history.views import version_label
from memctl.history.write import OpenOperation
from memctl.model.errors import NotFound, WrongUsage
from memctl.model.mounts import Mount, MountScope, Place, Selection
from memctl.model.refs import folded, parse_ref
from memctl.model.versions import Head, Move
from memctl.storage import heads, selections, versions
from memctl.storage.transaction import Transaction


class Chooser:
    """The choices of one place, within an operation."""

    def __init__(self, opened: OpenOperation, place: Place, session: str | None = None) -> None:
        self.opened, self.tx, self.place, self.session = opened, opened.tx, place, session

    def switch(self, head: Head) -> None:
        self.opened.move(CURRENT, self.place.key, str(head.n))

    def mount(self, refs: Sequence[str]) -> None:
        """A head that is in the list already keeps its position."""
        self._set_joined(Choices(self.tx, [self.place]).mounts, self._mounts_of(refs))

    def mount_as_well(self, head: Head) -> None:
        """Live, and whatever is read now is still read."""
        self._set_joined(self._read_now(), [Mount(head.n)])

    def change(self, refs: Sequence[str], names: Sequence[str]) -> None:
        """Starts from the list that applies, which may be a wider place's."""
        self._set_joined(self._without(self._seen().mounts, names), self._mounts_of(refs))

    def unmount(self, names: Sequence[str]) -> None:
        """A place with no list of its own starts from what it reads now."""
        self.set_mounts(self._without(self._read_now(), names))

    def _read_now(self) -> list[Mount]:
        seen = self._seen()
        return seen.mounts if seen.place or not (head := seen.head()) else [Mount(head.n)]

    def _set_joined(self, kept: Sequence[Mount], added: Sequence[Mount]) -> None:
        self.set_mounts(list({each.head: each for each in (*kept, *added)}.values()))

    def _without(self, mounts: Sequence[Mount], names: Sequence[str]) -> list[Mount]:
        named = {mount: folded(heads.get(self.tx, mount.head).name) for mount in mounts}
        unwanted = {folded(parse_ref(name).name or name): name for name in names}
        if missing := [name for key, name in unwanted.items() if key not in named.values()]:
            raise NotFound(
                f"{missing[0]!r} is not mounted for the {self.place.scope}",
                hint="See the mounts with `memctl mount`, and choose whose with --scope.",
            )
        return [mount for mount in mounts if named[mount] not in unwanted]

    def set_mounts(self, mounts: Sequence[Mount] | None) -> None:
        """None leaves the choice to the next wider place."""
        self.opened.move(MOUNTS, self.place.key, None if mounts is None else selections.encoded(mounts))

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


def check_scope(access: Access, scope: MountScope | None, session: str | None) -> None:
    if scope not in (None, *get_args(MountScope)):
        raise WrongUsage(f"there is no scope {scope!r}", hint="Give session, project or user.")
    if session is not None and scope not in (None, "session"):
        raise WrongUsage(f"--session does not go with the scope `{scope}`", hint="Give one or the other.")
    if session == "" or (session_place(access, session) is None and scope == "session"):
        raise WrongUsage("the scope `session` needs a session's id", hint="Name it with --session.")


def chooser(opened: OpenOperation, scope: MountScope | None, session: str | None) -> Chooser:
    """With no scope: the session if one is named, else the project, else the user."""
    own_session = session_place(opened.access, session)
    if own_session and scope in (None, "session"):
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


def _head_name(tx: Transaction, value: str) -> str:
    return heads.get(tx, int(value)).name


def _mount_names(tx: Transaction, value: str) -> str:
    mounts = ((heads.get(tx, each.head), each.pinned) for each in selections.decoded(value))
    names = (
        version_label(head, versions.get(tx, pinned)) if pinned else head.name for head, pinned in mounts
    )
    return ", ".join(names) or "none"


def _subject(name: str, title: str, spelled: Callable[[Transaction, str], str]) -> Subject:
    def describe(tx: Transaction, move: Move) -> str:
        after = spelled(tx, move.after) if move.after else "not set"
        return f"{title} of {Place.of_key(move.key).label}: {after}"

    return Subject(
        name,
        lambda tx, place: selections.get(tx, name, place),
        lambda tx, place, value: selections.put(tx, name, place, value),
        describe,
    )


CURRENT = _subject(selections.CURRENT, "current head", _head_name)
OWN_HEAD = _subject(selections.OWN_HEAD, "own head", _head_name)
MOUNTS = _subject(selections.MOUNTS, "mounts", _mount_names)
