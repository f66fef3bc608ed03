"""The sides of a diff: REFs, bundle folders, and git revisions of one."""

import os
from datetime import datetime

from memctl.access import Access
from memctl.bundle import layout
from memctl.bundle.briefs import item_of
from memctl.bundle.committed import Committed
from memctl.bundle.contents import Contents, read_contents
from memctl.bundle.exporting import holdings
from memctl.bundle.git import Repository
from memctl.bundle.site import Site
from memctl.history.diff import between
from memctl.history.resolve import resolve
from memctl.model.diff import Diff, compare
from memctl.model.errors import NotFound, StoreUnavailable, WrongUsage
from memctl.model.items import Item, Memory


def compared(access: Access, before: str, after: str | None) -> Diff:
    old = _bundle_named(access, before)
    if after is None and isinstance(old, Committed):
        new: layout.Files | None = old.checked_out()
    else:
        new = None if after is None else _bundle_named(access, after)
    if old is None and new is None:
        with access.reading() as tx:
            return between(tx, resolve(access, tx, before), resolve(access, tx, after))
    first, second = _read(old, new), _read(new, old)
    first = first or _as_exported(access, before, second)
    return _differences(first, second or _as_exported(access, after, first), access.now())


def _read(files: layout.Files | None, other: layout.Files | None) -> Contents | None:
    # The commit before a bundle's first, or after its last, holds nothing.
    if isinstance(files, Committed) and not files.names() and other and layout.is_bundle(other):
        return Contents(files)
    return read_contents(files) if files else None


def bundle_at(access: Access, given: str) -> layout.Files:
    return _in_git(access, given) or Site.at(access.caller, given).folder


def _bundle_named(access: Access, given: str) -> layout.Files | None:
    """A name that is both a REF and a folder is the REF; `./name` is the folder."""
    if not access.caller.names_paths:
        return None
    is_folder = bool(given) and os.path.isdir(access.caller.path(given))
    if not (is_folder or ":" in given):
        return None
    try:
        with access.reading() as tx:
            view = resolve(access, tx, given)
        if view.version.number or not is_folder:
            return None
    except StoreUnavailable:
        if "@" in given and not is_folder:
            raise
    except NotFound, WrongUsage:
        pass
    if not is_folder:
        return _in_git(access, given)
    folder = Site.at(access.caller, given).folder
    return folder if layout.is_bundle(folder) or layout.bundles_within(folder) or os.sep in given else None


def _in_git(access: Access, given: str) -> Committed | None:
    """The folder is named from here or, as git does it, from the repository's root."""
    revision, colon, path = given.partition(":")
    if not colon or os.path.isdir(access.caller.path(given)):
        return None
    site = Site.at(access.caller, path or ".")
    here = Repository.around(access.caller.path(".").resolve(), access.caller)
    if here and not site.folder.path.is_dir() and not path.startswith("."):
        site = Site.at(access.caller, here.root / path)
    commit = site.repository.commit_of(revision) if site.repository else None
    if site.repository and commit:
        return Committed(site.repository, commit, site.prefix, revision)
    if "@" in revision:
        return None
    raise NotFound(f"there is no git revision {revision!r} for {path or '.'}", hint="In CI, fetch it first.")


def _as_exported(access: Access, ref: str | None, other: Contents | None) -> Contents:
    """What the other side's filters leave out is no difference."""
    assert other
    with access.reading() as tx:
        held, _ = holdings(tx, resolve(access, tx, ref), other.meta.selection)
    return Contents(other.files, bodies=held.bodies())


def _differences(old: Contents, new: Contents, now: datetime) -> Diff:
    before = {key: _item(old, key, now) for key, body in old.bodies.items() if new.bodies.get(key) != body}
    after = []
    for key, body in new.bodies.items():
        if old.bodies.get(key) != body:
            earlier = before.get(key)
            after.append(_item(new, key, earlier.created_at if isinstance(earlier, Memory) else now))
    return compare(before.values(), after)


def _item(contents: Contents, key: str, now: datetime) -> Item:
    return contents.item(key, now) if contents.places else item_of(key, contents.bodies[key])
