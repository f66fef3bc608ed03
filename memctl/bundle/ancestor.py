"""The third side of an import: what the bundle held when the store last wrote or read it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from msgspec.structs import replace
from pyroaring import AbstractBitMap, BitMap

from memctl.bundle import layout
from memctl.bundle.briefs import Bodies
from memctl.bundle.contents import Contents, bodies_in
from memctl.bundle.site import Site
from memctl.history.views import View
from memctl.storage import bundles, lineage, revisions, versions
from memctl.storage.bundles import Base
from memctl.storage.transaction import Transaction

_COMMITS_SEARCHED = 50


@dataclass(frozen=True)
class Ancestor:
    bodies: Bodies = field(default_factory=dict)
    """Only what is here can be removed."""
    past: AbstractBitMap = field(default_factory=BitMap)
    """The revisions that the bundle once held. One that returns was brought back on purpose."""
    aliases: Mapping[str, str] = field(default_factory=dict)
    guess: Callable[[], Bodies] = dict
    """An earlier state to tell who changed a line that `bodies` does not have."""


def bodies_of(tx: Transaction, numbers: AbstractBitMap) -> dict[str, bytes]:
    return {item_id: body for _, item_id, body in bundles.lines(tx, numbers)}


def ancestor_of(tx: Transaction, site: Site, base: Base | None, contents: Contents) -> Ancestor:
    if base is None:
        return Ancestor(guess=lambda: _where_branches_parted(tx, site))
    bodies = bodies_of(tx, base.held)
    withdrawn = _withdrawn(tx, site, base, bodies, contents.bodies)
    bodies = {key: body for key, body in {**bodies, **withdrawn}.items() if body}
    return Ancestor(bodies, base.past, base.details.aliases)


def before_undone_import(tx: Transaction, base: Base, view: View) -> Base:
    """An import that was undone or rolled back can be made again."""
    if base.details.imported is None:
        return base
    made = versions.get(tx, base.details.imported)
    later = versions.select(tx, "line = ? AND n > ? AND action IN ('undo', 'rollback')", made.line, made.n)
    if made.dropped or not later:
        return base
    toggled = versions.toggled(tx, made.n)
    added = toggled & versions.live(tx, made.n)
    if toggled & view.live != toggled - added or added & lineage.retired(tx, view.version):
        return base
    return Base(
        base.key, (base.held - added) | (toggled - added), base.past, replace(base.details, commit=None)
    )


def _where_branches_parted(tx: Transaction, site: Site) -> Bodies:
    others = [each.details.commit for each in bundles.of_folder(tx, site.path) if each.details.commit]
    if not (site.repository and site.commit and others):
        return {}
    return bodies_in(site.as_of(site.repository.value("merge-base", site.commit, *others)))


def _withdrawn(tx: Transaction, site: Site, base: Base, held: Bodies, now: Bodies) -> dict[str, bytes | None]:
    """What the branch has instead of lines that were never part of its history.

    An export that was stashed, reset, or committed on another branch leaves an old bundle behind,
    which must not be taken for one from which somebody deleted those lines.
    """
    repository, then = site.repository, base.details.commit
    if not (repository and site.commit and then) or held == now:
        return {}
    parted = repository.value("merge-base", site.commit, then)
    committed = bodies_in(site.as_of(parted))
    apart = {key for key in held.keys() | committed if held.get(key) != committed.get(key)}
    suspects = {key for key in apart if now.get(key) == committed.get(key)}
    if suspects and base.details.imported and not repository.moved_since(base.details.time):
        # What was typed in by hand can be taken back by hand.
        suspects -= set(revisions.ids(tx, versions.toggled(tx, base.details.imported)).values())
    if not suspects:
        return {}
    touched = {path[len(site.prefix) :] for path in repository.uncommitted(site.prefix)}
    generated = any(name.startswith((layout.META, layout.INDEX, layout.BY_TAG)) for name in touched)
    if generated or (touched and any(now.get(key) == held.get(key) for key in apart)):
        return {}
    span = f"{parted}..HEAD" if parted else "HEAD"
    since = repository.run(
        "rev-list", "--reverse", "--full-history", span, "--", site.prefix or "."
    ).text.split()
    for commit in since[:_COMMITS_SEARCHED]:
        there = bodies_in(site.as_of(commit))
        suspects = {key for key in suspects if there.get(key) != held.get(key)}
        if not suspects:
            break
    # A line that the store has never had is news, whatever became of the export.
    known = bundles.known(tx, [committed[key] for key in suspects if key in committed])
    return {key: committed.get(key) for key in suspects if key not in committed or committed[key] in known}
