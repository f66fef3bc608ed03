"""Writing a head into a folder, over nothing that the store does not have."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

import msgspec
from pyroaring import AbstractBitMap, BitMap

from memctl.access import Access
from memctl.bundle import layout, old_copies
from memctl.bundle.ancestor import Ancestor, ancestor_of
from memctl.bundle.briefs import Holdings, holdings_of, selected
from memctl.bundle.contents import read_contents
from memctl.bundle.folder import Folder
from memctl.bundle.incoming import Incoming, Rules
from memctl.bundle.leavers import leavers
from memctl.bundle.rendering import rendered
from memctl.bundle.site import Site
from memctl.history.views import View, memories_in, view_of
from memctl.model.bundles import Selection
from memctl.model.encoding import fingerprint
from memctl.model.errors import BadInput, Conflict
from memctl.model.phrases import and_more
from memctl.storage import bundles, revisions, tags
from memctl.storage.bundles import Base, Details
from memctl.storage.transaction import Transaction


@dataclass
class Export:
    """One head's bundle, ready to be written."""

    site: Site
    view: View
    selection: Selection
    stamp: str
    held: AbstractBitMap
    files: dict[str, bytes] = field(default_factory=dict)
    """Empty if the folder is known to have them already."""


def is_current(base: Base, view: View, stamp: str) -> bool:
    return base.details.intact and (base.details.stamp, base.details.exported) == (stamp, view.version.n)


def holdings(tx: Transaction, view: View, selection: Selection) -> tuple[Holdings, AbstractBitMap]:
    """What of the view goes into a bundle, and the numbers of those revisions."""
    memories = memories_in(tx, [view])
    whole = holdings_of(bundles.bodies(tx, memories), revisions.items(tx, view.live - memories).values())
    held = selected(whole, selection)
    if held is whole:
        return held, view.live
    return held, view.live - revisions.of_items(tx, whole.ids() - held.ids())


def prepared(
    access: Access,
    tx: Transaction,
    site: Site,
    view: View,
    selection: Selection,
    force: bool,
    merged: Sequence[layout.Files] = (),
) -> Export:
    """Raises a conflict if writing it would lose something. `merged` are bundles that it replaces too."""
    stamp = site.folder.stamp()
    base = bundles.base(tx, site.key(view.head, selection))
    if base and is_current(base, view, stamp):
        return Export(site, view, selection, stamp, base.held)
    held, numbers = holdings(tx, view, selection)
    left = leavers(tx, view, selection, held, base.past if base else BitMap(), (site.folder, *merged))
    files = rendered(held, selection, bundles.spellings(tx, numbers), left)
    export = Export(site, view, selection, stamp, numbers, files)
    refuse_foreign_files(site.folder, export.files)
    if not force and layout.is_bundle(site.folder):
        _refuse_unimported(access, tx, export)
    return export


def write(export: Export, *, dry_run: bool = False) -> list[str]:
    """Returns the names of the files that were written or removed."""
    folder = export.site.folder
    if not export.files:
        return []
    if folder.stamp() != export.stamp:
        raise Conflict(f"{folder.shown()} changed during the export", hint="Nothing was written. Try again.")
    return replace_files(folder, export.files, dry_run=dry_run)


def replace_files(folder: Folder, files: dict[str, bytes], *, dry_run: bool = False) -> list[str]:
    outdated = [name for name in folder.names() if name not in files and not is_foreign(folder, name)]
    if not layout.is_bundle(folder):
        # It goes first, so that what a killed export leaves is known to be memctl's.
        files = {layout.META: files[layout.META], **files}
    if not dry_run:
        folder.sweep()
        if folder.read(layout.META) not in (None, files[layout.META]):
            _stop_tracking_by_tag(folder)
    return folder.write(files, outdated, dry_run=dry_run)


def _stop_tracking_by_tag(folder: Folder) -> None:
    """A bullet on its way to another file must not look deleted if writing is cut short."""
    # A meta.json that cannot be read tracks none.
    with suppress(BadInput):
        if (meta := layout.read_meta(folder)).by_tag:
            folder.write({layout.META: layout.meta_file(msgspec.structs.replace(meta, by_tag={}))})


def record(
    access: Access, tx: Transaction, export: Export, commit: str | None, asked: bool, committed: bool
) -> None:
    """The bases of other heads and selections there go, since they tell of files that are gone."""
    site = export.site
    key = site.key(export.view.head, export.selection)
    before = bundles.base(tx, key)
    details = Details(
        time=access.now(),
        stamp=site.folder.stamp(),
        commit=commit,
        exported=export.view.version.n,
        intact=True,
        committed=tags_mark(tx) if committed else None,
        asked=asked or bool(before and before.details.asked),
        marks=old_copies.after_export(before.details.marks if before else (), export.files),
    )
    bundles.drop(tx, site.path, site.branch)
    bundles.save(tx, Base(key, export.held, export.held | before.past if before else export.held, details))


def tags_mark(tx: Transaction) -> str:
    return fingerprint(tags.existing(tx))


def is_foreign(files: layout.Files, name: str) -> bool:
    """Somebody's own note among the files by tag."""
    return name.startswith(f"{layout.BY_TAG}/") and not layout.is_generated(files.read(name) or b"")


def refuse_foreign_files(folder: Folder, files: dict[str, bytes]) -> None:
    is_bundle = layout.is_bundle(folder)
    for name in folder.names():
        in_the_way = name in files or name.startswith(f"{layout.PAGES}/")
        foreign = is_foreign(folder, name) if is_bundle else folder.read(name) != files.get(name)
        if in_the_way and foreign:
            raise Conflict(
                f"{folder.shown(name)} was not written by memctl",
                hint="Nothing was written. Import the file and move it away, or export to another folder.",
            )


def _refuse_unimported(access: Access, tx: Transaction, export: Export) -> None:
    site, folder = export.site, export.site.folder
    known = bundles.of_folder(tx, site.path)
    if any(each.details.stamp == export.stamp for each in known):
        return
    hint = (
        f"Nothing was written. Run `memctl import {folder.shown()}` first, or pass --force to discard them."
    )
    try:
        contents = read_contents(folder, partial=True)
        base = bundles.base(tx, site.key(export.view.head, contents.meta.selection))
        if base and old_copies.is_old_copy(site, base.details.marks):
            ancestor = Ancestor(aliases=base.details.aliases)
        else:
            ancestor = ancestor_of(tx, site, base, contents)
        if not {layout.MEMORIES, layout.GRAPH} <= set(folder.names()):
            # A file that is missing is simply written again.
            ancestor = replace(
                ancestor, bodies={k: v for k, v in ancestor.bodies.items() if k in contents.bodies}
            )
        incoming = Incoming(tx, view_of(tx, export.view.head), contents, ancestor, access.now(), Rules())
    except BadInput as error:
        raise Conflict(
            f"there are edits that cannot be read: {error.message}",
            hint=f"{error.hint} --force discards them.",
        ) from None
    if edited := sorted({*incoming.changes(), *(clash.id for clash in incoming.conflicts)}):
        more = and_more(len(edited) - 1)
        raise Conflict(
            f"there are edits that were not imported: {incoming.place(edited[0])}{more}", hint=hint
        )
