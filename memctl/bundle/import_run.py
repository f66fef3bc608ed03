"""The steps of `import` for a bundle: read it, then merge it under the store's write lock."""

from pathlib import Path
from typing import Any

from memctl.access import Access
from memctl.bundle import layout
from memctl.bundle.contents import read_contents
from memctl.bundle.importing import Imported, ImportOptions
from memctl.bundle.incoming import Rules
from memctl.bundle.site import Site
from memctl.bundle.taking import Tally, head_of, take_folder
from memctl.history.write import operation
from memctl.model.errors import NotFound, WrongUsage
from memctl.model.versions import Write


def holds_bundles(access: Access, given: str | Path) -> bool:
    """Whether it is a bundle, or has nothing but bundles in it."""
    folder = Site.at(access.caller, given).folder
    if layout.is_bundle(folder):
        return True
    within = layout.bundles_within(folder)
    return bool(within) and within == folder.subfolders()


def import_bundle(
    access: Access, given: str | Path, options: ImportOptions, write: Write
) -> tuple[Imported, dict[str, list[str]]]:
    """Also returns the places that were skipped, for each reason."""
    top = Site.at(access.caller, given)
    within = layout.bundles_within(top.folder)
    if options.all_heads and not within:
        raise NotFound(
            f"there is no head's folder in {given}", hint="Check the path, or leave out --all-heads."
        )
    if not (options.all_heads or layout.is_bundle(top.folder)):
        raise WrongUsage(
            f"{given} has a folder for each head",
            hint=f"Pass --all-heads, or name one, such as {top.folder.shown(within[0])}.",
        )
    if options.all_heads and write.expect:
        raise WrongUsage("--expect is about one head", hint="Leave it out, or --all-heads.")
    rules = Rules(
        settle=options.settle,
        both=options.both,
        revive=options.revive,
        overwrite=options.overwrite,
        repeatable=True,
    )
    tally, labels = Tally(), []
    with top.lock():
        sites = list(map(top.within, within)) if options.all_heads else [top]
        read = [(site, site.folder.stamp(), read_contents(site.folder)) for site in sites]
        with operation(access, "import", write, create=True) as opened:
            for site, stamp, contents in read:
                head = head_of(opened, site) if options.all_heads else None
                if options.all_heads and head is None:
                    access.notice(f"Left out {site.folder.shown()}: its head was deleted or renamed.")
                    continue
                draft = opened.draft(head, write.expect)
                after = take_folder(draft, site, contents, stamp, rules, tally, write.message)
                labels.append((draft.base if write.dry_run else after).label)
    counts: dict[str, Any] = {**tally.counts}
    result = Imported(**counts, conflicts=tally.settled, version=", ".join(labels), dry_run=write.dry_run)
    return result, tally.skipped_at
