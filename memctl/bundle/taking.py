"""Merging bundles into heads, within one operation."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from urllib.parse import unquote

from msgspec.structs import replace
from pyroaring import BitMap

from memctl.bundle import old_copies
from memctl.bundle.ancestor import Ancestor, ancestor_of, before_undone_import
from memctl.bundle.briefs import type_of
from memctl.bundle.contents import Contents
from memctl.bundle.incoming import Incoming, Rules
from memctl.bundle.site import Site
from memctl.history.draft import Draft
from memctl.history.names import add_head
from memctl.history.tangles import untangle
from memctl.history.views import View
from memctl.history.write import OpenOperation
from memctl.model.conflicts import MergeConflict
from memctl.model.versions import Head
from memctl.storage import bundles, heads, revisions, tombstones
from memctl.storage.bundles import Base, Details


@dataclass
class Tally:
    counts: Counter[str] = field(default_factory=Counter)
    settled: list[str] = field(default_factory=list)
    skipped_at: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))


def head_of(opened: OpenOperation, site: Site) -> Head | None:
    """The head that a folder is named after, made if it is new. None for one that was deleted or renamed."""
    name = unquote(site.folder.path.name)
    if head := heads.named(opened.tx, name):
        return head
    return None if bundles.of_folder(opened.tx, site.path) else add_head(opened, name)


def take_folder(
    draft: Draft, site: Site, contents: Contents, stamp: str, rules: Rules, tally: Tally, message: str | None
) -> View:
    """Commits the draft, and makes the folder as it is now the base of the next import."""
    tx, key = draft.tx, site.key(draft.base.head, contents.meta.selection)
    recorded = bundles.base(tx, key)
    base = before_undone_import(tx, recorded, draft.base) if recorded and rules.repeatable else recorded
    if recorded is None and bundles.of_folder(tx, site.path):
        draft.access.notice(
            f"First import of {site.folder.shown()} for this head, filter and branch: nothing is removed."
        )
    if recorded and not rules.overwrite and old_copies.is_old_copy(site, recorded.details.marks):
        draft.access.notice(
            f"{site.folder.shown()} holds an older export, so nothing is removed or set back. "
            "To go back to it, import it with --overwrite."
        )
        merge_into(draft, contents, Ancestor(aliases=recorded.details.aliases), rules, tally)
        return draft.commit(message)
    incoming = merge_into(draft, contents, ancestor_of(tx, site, base, contents), rules, tally)
    after = draft.commit(message)
    held = _revisions_of(draft, incoming, base)
    details = recorded.details if recorded else Details(time=draft.now)
    moved = after.version != draft.base.version
    if moved or (stamp, held) != (details.stamp, recorded and recorded.held):
        details = replace(
            details, time=draft.now, stamp=stamp, commit=site.commit, intact=False, aliases=incoming.aliases
        )
        details = replace(details, marks=old_copies.after_import(details.marks, contents))
        details = replace(details, imported=after.version.n) if moved else details
        bundles.save(tx, Base(key, held, held | base.past if base else held, details))
    return after


def merge_into(draft: Draft, contents: Contents, ancestor: Ancestor, rules: Rules, tally: Tally) -> Incoming:
    incoming = Incoming(draft.tx, draft.base, contents, ancestor, draft.now, rules)
    if incoming.conflicts:
        raise MergeConflict(draft.base.label, incoming.conflicts)
    counts, changes = Counter[str](), incoming.changes()
    with draft.access.progress("Storing", len(changes)) as advance:
        for key in changes:
            if item := incoming.after.get(key):
                draft.put(item)
            else:
                draft.remove(key)
            did = "removed" if item is None else "updated" if key in incoming.before else "created"
            counts[did if type_of(key) == "memory" else f"{type_of(key)}s"] += 1
            advance(1)
    settle = replace(rules.settle, side=rules.settle.side or "theirs") if rules.both else rules.settle
    tangled = {each.id for each in untangle(draft, incoming.before.values(), incoming.after.values(), settle)}
    tally.settled += sorted(tangled)
    counts["updated"] -= sum(draft.get(key) == incoming.before.get(key) for key in tangled)
    for reason, places in incoming.skipped_at.items():
        tally.skipped_at[reason] += places
        counts["skipped"] += len(places)
    lines = sum(":" not in key for key in contents.bodies)
    counts["unchanged"] = max(lines - counts["created"] - counts["updated"] - counts["skipped"], 0)
    counts["redacted"] = incoming.redacted
    tally.counts.update(counts)
    tally.settled += incoming.settled
    return incoming


def _revisions_of(draft: Draft, incoming: Incoming, base: Base | None) -> BitMap:
    """A line that lost against the head's is stored too, in no version, to merge its next change from."""
    tx, bodies = draft.tx, incoming.contents.bodies
    known = {body: n for n, _, body in bundles.lines(tx, draft.live | base.held if base else draft.live)}
    held = BitMap()
    for key, body in bodies.items():
        if body in known:
            held.add(known[body])
        elif (ours := incoming.aliases.get(key, key)) == key or ours not in bodies:
            item = incoming.read.get(ours) or incoming.contents.item(key, draft.now)
            if n := revisions.number_of(tx, item):
                held.add(n)
            elif ours in incoming.read and not tombstones.bars(tx, item, draft.base.head.n):
                held.add(revisions.put(tx, item))
    return held
