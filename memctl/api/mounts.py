"""Which heads are read and written where."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from memctl.api.group import Group
from memctl.history.initialising import initialise
from memctl.history.mount_states import notice_if_unmounted, selection_status
from memctl.history.mounting import Chooser, check_scope, chooser, project_or_user
from memctl.history.names import usable_name
from memctl.history.resolve import resolve
from memctl.history.selection import head_named
from memctl.history.write import OpenOperation, operation
from memctl.model.errors import WrongUsage
from memctl.model.mounts import MountScope, Selection


class Mounts(Group):
    """With no `scope`, a change is for the session if one is named, else the project, else the user."""

    def status(self, *, session: str | None = None) -> Selection:
        """The current head, and the mounts that apply here."""
        with self._access.reading() as tx:
            return selection_status(self._access, tx, session)

    def init(self, name: str | None = None, *, existing: bool = False) -> Selection:
        """Give the caller's project its own head, write to it there, and mount it with `main`."""
        name = None if name is None else usable_name(name)
        if existing and name is None:
            raise WrongUsage("--existing needs a head's name", hint="See them with `memctl head list`.")
        with self._operation("init", [name] if existing and name else []) as opened:
            return initialise(opened, name, existing)

    def switch(self, name: str) -> Selection:
        """Make a head the one that is written to in this project or, outside any, by this user."""
        with self._operation("switch", [name]) as opened:
            head = head_named(opened.tx, name)
            Chooser(opened, project_or_user(opened)).switch(head)
            notice_if_unmounted(self._access, opened.tx, head)
            return selection_status(self._access, opened.tx)

    def mount(
        self, refs: Sequence[str], *, scope: MountScope | None = None, session: str | None = None
    ) -> Selection:
        """Add to the scope's list. A head's name mounts it live; any other REF pins it."""
        with self._choosing("mount", refs, scope, session) as place:
            place.mount(refs)
            return place.result()

    def unmount(
        self, names: Sequence[str], *, scope: MountScope | None = None, session: str | None = None
    ) -> Selection:
        """Take heads off the scope's list."""
        with self._choosing("unmount", names, scope, session) as place:
            place.unmount(names)
            return place.result()

    def change(
        self,
        *,
        mount: Sequence[str] = (),
        unmount: Sequence[str] = (),
        scope: MountScope | None = None,
        session: str | None = None,
    ) -> Selection:
        """Mount and unmount in one operation. A scope with no list starts from the next wider one's."""
        with self._choosing("mount", [*mount, *unmount], scope, session) as place:
            place.change(mount, unmount)
            return place.result()

    def unmount_all(self, *, scope: MountScope | None = None, session: str | None = None) -> Selection:
        """Give the scope an empty list, which means no memory."""
        with self._choosing("unmount", (), scope, session) as place:
            place.set_mounts([])
            return place.result()

    def reset(self, *, scope: MountScope | None = None, session: str | None = None) -> Selection:
        """Drop the scope's list, so that the next wider one applies."""
        with self._choosing("unmount", (), scope, session) as place:
            place.set_mounts(None)
            return place.result()

    @contextmanager
    def _choosing(
        self, kind: str, refs: Sequence[str], scope: MountScope | None, session: str | None
    ) -> Iterator[Chooser]:
        check_scope(self._access, scope, session)
        with self._operation(kind, refs) as opened:
            yield chooser(opened, scope, session)

    @contextmanager
    def _operation(self, kind: str, refs: Sequence[str]) -> Iterator[OpenOperation]:
        if not self._access.database.exists():
            # Tried first, so that bad input does not create a store.
            with self._access.reading() as tx:
                for ref in refs:
                    resolve(self._access, tx, ref)
        with operation(self._access, kind, create=True) as opened:
            yield opened
