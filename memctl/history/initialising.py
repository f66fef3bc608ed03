"""Giving a project a head of its own."""

import re
from contextlib import suppress
from pathlib import PurePath
from shlex import quote

from memctl.history.mounting import OWN_HEAD, Chooser, project_here
from memctl.history.names import add_head
from memctl.history.selection import existing_head, head_named
from memctl.history.write import OpenOperation
from memctl.model.errors import BadInput, Conflict
from memctl.model.mounts import Mount, Selection
from memctl.model.versions import Head
from memctl.storage import heads


def initialise(opened: OpenOperation, name: str | None, existing: bool) -> Selection:
    """Doing it again changes nothing, unless another head is named."""
    tx, place = opened.tx, project_here(opened)
    project = Chooser(opened, place)
    stored = OWN_HEAD.read(tx, place.key)
    own = existing_head(tx, int(stored)) if stored else None
    if own and (name is None or heads.named(tx, name) == own):
        opened.access.notice(f"This project has its own head already: {own.name}.")
        return project.result()
    shared = heads.named(tx, heads.FIRST_HEAD) or heads.oldest(tx)
    head = _named_after(opened, place.name) if name is None else _named(opened, name, existing)
    opened.move(OWN_HEAD, place.key, str(head.n))
    project.switch(head)
    project.set_mounts([Mount(n) for n in dict.fromkeys((head.n, shared.n))])
    return project.result()


def _named(opened: OpenOperation, name: str, existing: bool) -> Head:
    if existing:
        return head_named(opened.tx, name)
    if taken := heads.named(opened.tx, name):
        raise Conflict(
            f"there is already a head named {taken.name!r}",
            hint="Choose another name, or add --existing to use that head here too.",
        )
    return add_head(opened, name)


def _named_after(opened: OpenOperation, folder: str) -> Head:
    """`site`, or where that cannot be had `shop-site`, and so on up the path."""
    parts = [re.sub(r"[\W_]+$|^[\W_]+", "", part.removesuffix(".git")) for part in PurePath(folder).parts[1:]]
    words = [re.sub(r"[\s@~]+", "-", part) for part in parts if part]
    for start in reversed(range(len(words))):
        with suppress(Conflict, BadInput):
            head = add_head(opened, "-".join(words[start:]))
            if start < len(words) - 1 and (taken := heads.named(opened.tx, words[-1])):
                opened.access.notice(
                    f"The name {taken.name} is taken. If that is this project's head from another folder, "
                    f"run `memctl init {quote(taken.name)} --existing`."
                )
            return head
    raise Conflict(f"no free name for a head can be made from {folder}", hint="Give one: `memctl init NAME`.")
