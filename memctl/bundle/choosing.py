"""Which head and selection an export uses: a folder keeps its own until it is given others."""

from shlex import quote

from msgspec.structs import replace

from memctl.access import Access
from memctl.bundle import layout
from memctl.bundle.site import Site
from memctl.history.selection import existing_head, project_head
from memctl.history.views import View
from memctl.model import limits
from memctl.model.bundles import WHOLE, Selection
from memctl.model.errors import BadInput, Conflict
from memctl.model.versions import Head
from memctl.storage import bundles, facets
from memctl.storage.transaction import Transaction


def normalised(selection: Selection) -> Selection:
    if not 0 <= selection.min_importance <= 1:
        raise BadInput("the least importance is not from 0 to 1", hint="Give a number such as 0.7.")
    for label in filter(None, (selection.user, selection.agent, *selection.tags)):
        limits.check_text(label, "the filter", limits.LABEL_BYTES)
    return replace(selection, tags=tuple(sorted({tag.strip().casefold() for tag in selection.tags})))


def refuse_other_head(access: Access, tx: Transaction, site: Site, head: Head) -> None:
    """The current head depends on where a command runs, and must not be published in another's place."""
    if access.caller.head:
        return
    used = [each.key.head for each in bundles.of_folder(tx, site.path) if each.key.branch == site.branch]
    if head.n in used:
        return
    if used and layout.is_bundle(site.folder):
        usual = next(filter(None, (existing_head(tx, n) for n in used)), None)
    else:
        usual = project_head(access.changed(cwd=str(site.repository.root)), tx) if site.repository else None
    if usual and usual.n != head.n:
        raise Conflict(
            f"{site.folder.shown()} goes with the head {usual.name}, and the current head is {head.name}",
            hint=f"Say which is meant: --head {quote(usual.name)} or --head {quote(head.name)}.",
        )


def selection_for(
    tx: Transaction, site: Site, view: View, asked: Selection | None, files: layout.Files
) -> Selection:
    """`files` are those of the bundle that is to be replaced."""
    if asked is not None:
        return normalised(asked)
    try:
        kept = layout.read_meta(files).selection if layout.is_bundle(files) else WHOLE
    except BadInput as error:
        raise Conflict(
            error.message, hint=f"{error.hint} Or export with --force, and a filter or --no-filter."
        ) from None
    key = site.key(view.head, kept)
    here = [
        each for each in bundles.of_folder(tx, site.path) if replace(each.key, selection=key.selection) == key
    ]
    if any(each.details.exported and each.key != key for each in here):
        raise filters_changed(files)
    if kept.captured or kept.session_scoped:
        _refuse_unasked(tx, site, view, kept)
    return kept


def filters_changed(files: layout.Files) -> Conflict:
    """Somebody else's wider filter must not publish what this store kept back."""
    return Conflict(
        f"the filters in {files.shown(layout.META)} are not those that this store exported with",
        hint="Pass the filters that you want, or --no-filter.",
    )


def _refuse_unasked(tx: Transaction, site: Site, view: View, kept: Selection) -> None:
    """Somebody else's choice to share their chat does not share this store's."""
    key = site.key(view.head, kept)
    bases = [each for each in bundles.of_folder(tx, site.path) if each.key.selection == key.selection]
    if any(each.details.asked for each in bases):
        return
    for asked, flag, facet in (
        (kept.captured, "--captured", ("flag", "captured")),
        (kept.session_scoped, "--session-scoped", ("scope", "session")),
    ):
        unshared = view.live & facets.having(tx, *facet)
        for base in bases:
            unshared -= base.past
        if asked and unshared:
            raise Conflict(
                f"{site.folder.shown()} was exported with {flag}, which would add this store's own",
                hint=f"Pass {flag} and the bundle's filters to agree.",
            )
