"""The steps of `export`: choose, check, write, commit, and remember what was written."""

from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from urllib.parse import unquote

from msgspec import Struct
from pyroaring import AbstractBitMap

from memctl.access import Access
from memctl.bundle import committing, exporting, layout
from memctl.bundle.briefs import item_of
from memctl.bundle.choosing import normalised, refuse_other_head, selection_for
from memctl.bundle.exporting import Export
from memctl.bundle.folder import Folder
from memctl.bundle.git_tags import make_tags
from memctl.bundle.site import Site
from memctl.history.resolve import resolve
from memctl.history.views import View, view_of
from memctl.model.bundles import WHOLE, Exported, Format, Selection
from memctl.model.errors import Conflict
from memctl.model.items import Item
from memctl.storage import bundles, heads
from memctl.storage.transaction import Transaction


class Request(Struct, frozen=True, kw_only=True):
    at: str | None
    selection: Selection | None
    all_heads: bool
    commit: bool
    message: str | None
    force: bool
    dry_run: bool


def export_bundle(access: Access, target: str | Path, request: Request) -> Exported:
    top = Site.at(access.caller, target)
    commits = request.commit and not request.dry_run
    with ExitStack() as stack:
        with access.reading() as tx:
            # Before the folder is made, so that a wrong REF, filter or key leaves nothing behind.
            resolve(access, tx, request.at)
            normalised(request.selection or WHOLE)
        if not request.dry_run:
            top.folder.create()
            stack.enter_context(top.lock())
        if commits:
            top = committing.in_repository(access.caller, top.folder)
        exports = _prepared(access, top, request)
        if commits and top.repository:
            committing.refuse_if_busy(top.repository)
            paths = (each.site.prefix + name for each in exports for name in each.files or layout.TOP_FILES)
            committing.refuse_if_ignored(top.repository, paths)
        written = [
            each.site.folder.shown(name)
            for each in exports
            for name in exporting.write(each, dry_run=request.dry_run)
        ]
        commit, tags, committed = None, [], False
        try:
            if commits:
                commit = _commit(top, exports, request.message)
                tags, committed = make_tags(access, exports), True
        finally:
            if not (request.dry_run or access.caller.read_only) and (
                commits or any(each.files for each in exports)
            ):
                with access.writing() as tx:
                    for each in exports:
                        exporting.record(
                            access, tx, each, commit or top.commit, request.selection is not None, committed
                        )
    versions = [each.view.label for each in exports]
    return Exported(
        changed=bool(written or commit or tags),
        commit=commit,
        versions=versions,
        tags=tags,
        files=written,
        dry_run=request.dry_run,
    )


def already_exported(access: Access, target: str | Path, commit: bool) -> Exported | None:
    """The result of a plain export, if it is certain to have nothing to do. No file is read."""
    site = Site.at(access.caller, target)
    with access.reading() as tx:
        view, stamp = resolve(access, tx, None), site.folder.stamp()
        for base in bundles.of_folder(tx, site.path):
            if (base.key.branch, base.key.head) == (site.branch, view.head.n) and exporting.is_current(
                base, view, stamp
            ):
                in_git = site.repository and site.repository.is_at(base.details.commit)
                if not commit or (in_git and base.details.committed == exporting.tags_mark(tx)):
                    return Exported(changed=False, versions=[view.label])
    return None


def items_to_export(
    access: Access, at: str | None, selection: Selection | None
) -> tuple[View, Iterator[Item], AbstractBitMap]:
    with access.reading() as tx:
        view = resolve(access, tx, at)
        held, numbers = exporting.holdings(tx, view, normalised(selection or WHOLE))
    return view, (item_of(key, body) for key, body in held.bodies().items()), numbers


def export_as(access: Access, target: str | Path, format: Format, request: Request) -> Exported:
    """In a format of other tools, which has no way back but a plain import."""
    from memctl.bundle.formats.exporting import write_export

    view, items, numbers = items_to_export(access, request.at, request.selection)
    written = write_export(access.caller.path(target), format, items, access.notice, request.dry_run)
    if request.dry_run:
        return Exported(changed=written.changed, versions=[view.label], dry_run=True)
    folder = Folder(written.folder.resolve(), str(target))
    if not access.caller.read_only:
        with access.writing() as tx:
            bundles.note_copies(tx, str(folder.path), numbers)
    commit = _commit_files(access, folder, written.paths, view, request.message) if request.commit else None
    return Exported(changed=written.changed or bool(commit), commit=commit, versions=[view.label])


def _prepared(access: Access, top: Site, request: Request) -> list[Export]:
    with access.reading() as tx:
        _refuse_other_layout(tx, top.folder, request.all_heads)
        if request.all_heads:
            chosen = [(top.of_head(head), view_of(tx, head)) for head in heads.existing(tx)]
            for name in set(layout.bundles_within(top.folder)) - {
                site.folder.path.name for site, _ in chosen
            }:
                access.notice(
                    f"{top.folder.shown(name)} belongs to no head here, so it is not kept up to date. "
                    "If its head was renamed or deleted, remove the folder."
                )
        else:
            chosen = [(top, resolve(access, tx, request.at))]
            if not (request.at or request.force):
                refuse_other_head(access, tx, top, chosen[0][1].head)
        return [
            exporting.prepared(
                access,
                tx,
                site,
                view,
                selection_for(tx, site, view, request.selection, site.folder),
                request.force,
            )
            for site, view in chosen
        ]


def _refuse_other_layout(tx: Transaction, folder: Folder, all_heads: bool) -> None:
    if layout.is_bundle(folder):
        if all_heads:
            raise Conflict(f"{folder.shown()} holds one head", hint="Leave out --all-heads.")
    elif not all_heads and any(heads.named(tx, unquote(name)) for name in layout.bundles_within(folder)):
        raise Conflict(f"{folder.shown()} has a folder for each head", hint="Pass --all-heads.")


def _commit(top: Site, exports: list[Export], message: str | None) -> str | None:
    assert top.repository
    uncommitted = top.repository.uncommitted(top.prefix)
    paths = {
        each.site.prefix: [path for path in sorted(uncommitted) if _belongs(each.site, path)]
        for each in exports
    }
    changed = [each for each in exports if paths[each.site.prefix]]
    if not changed:
        return None
    subject = message or committing.subject_for(
        committing.what_changed((each.site.as_of(top.commit), each.site.folder) for each in changed)
    )
    return committing.commit_paths(
        top.repository,
        [path for some in paths.values() for path in some],
        committing.commit_message(subject, (each.view for each in exports)),
    )


def _belongs(site: Site, path: str) -> bool:
    name = path[len(site.prefix) :]
    if not (path.startswith(site.prefix) and layout.in_layout(name)):
        return False
    return not exporting.is_foreign(
        site.folder if site.folder.read(name) is not None else site.as_of(site.commit), name
    )


def _commit_files(
    access: Access, folder: Folder, names: list[str], view: View, message: str | None
) -> str | None:
    site = committing.in_repository(access.caller, folder)
    assert site.repository
    committing.refuse_if_busy(site.repository)
    paths = {site.prefix + name for name in names}
    committing.refuse_if_ignored(site.repository, paths)
    if changed := sorted(paths & site.repository.uncommitted(site.prefix)):
        subject = message or f"Export {view.label}"
        return committing.commit_paths(site.repository, changed, committing.commit_message(subject, [view]))
    return None
