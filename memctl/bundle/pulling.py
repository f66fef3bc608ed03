"""The half of `sync` that writes to the store: merging what the folder and the remote hold into heads."""

from msgspec.structs import replace
from pyroaring import BitMap

from memctl.access import Access
from memctl.bundle import layout
from memctl.bundle.ancestor import Ancestor
from memctl.bundle.choosing import filters_changed, refuse_other_head
from memctl.bundle.contents import bodies_in, read_contents
from memctl.bundle.git import Repository
from memctl.bundle.incoming import Rules
from memctl.bundle.site import Site
from memctl.bundle.taking import Tally, head_of, merge_into, take_folder
from memctl.history.selection import current_head
from memctl.history.write import OpenOperation
from memctl.model.bundles import Selection
from memctl.model.errors import WrongUsage
from memctl.model.versions import Head
from memctl.storage import bundles
from memctl.storage.transaction import Transaction


class Pull:
    """`tally` adds up over all that it takes."""

    def __init__(
        self,
        access: Access,
        top: Site,
        git: Repository,
        *,
        selection: Selection | None,
        all_heads: bool,
        rules: Rules,
        expect: str | None,
    ) -> None:
        self.tally = Tally()
        self._access, self._top, self._git = access, top, git
        self._selection, self._all_heads, self._rules, self._expect = selection, all_heads, rules, expect

    def take_local(self, opened: OpenOperation) -> None:
        """Edits by hand, and whatever git has brought since the last time."""
        top = self._top
        committed = top.as_of(top.commit)
        if not self._all_heads:
            refuse_other_head(self._access, opened.tx, top, current_head(self._access, opened.tx))
        if self._expect:
            opened.draft(expect=self._expect)
        for site, head in self._heads_in(opened, top.folder, committed):
            stamp = site.folder.stamp()
            untouched = (
                (each.key.branch, each.key.head, each.details.stamp) == (site.branch, head.n, stamp)
                for each in bundles.of_folder(opened.tx, site.path)
            )
            if not layout.is_bundle(site.folder):
                # The folder was deleted, which does not mean that everybody's memories are.
                draft = opened.draft(head)
                merge_into(draft, read_contents(site.as_of(top.commit)), Ancestor(), self._rules, self.tally)
                draft.commit()
            elif not any(untouched):
                take_folder(
                    opened.draft(head),
                    site,
                    read_contents(site.folder),
                    stamp,
                    self._rules,
                    self.tally,
                    None,
                )

    def take_remote(self, opened: OpenOperation, theirs: str, parted: str | None) -> None:
        tx, since = opened.tx, parted
        last = bundles.syncs(tx).get(self._top.path) or bundles.Sync(time=self._access.now())
        # An earlier attempt may have taken in more than git has merged.
        if last.merged and last.head == self._head_number(tx) and self._git.is_ancestor(last.merged, theirs):
            since = last.merged if not parted or self._git.is_ancestor(parted, last.merged) else parted
        for site, head in self._heads_in(opened, self._top.as_of(theirs)):
            contents, earlier = read_contents(site.as_of(theirs)), site.as_of(since)
            selection, bodies = contents.meta.selection, bodies_in(earlier)
            base = bundles.base(tx, site.key(head, selection))
            if _selection_in(earlier) != selection:
                if self._selection is None and _selection_in(site.folder) not in (None, selection):
                    raise filters_changed(contents.files)
                bodies = {key: body for key, body in bodies.items() if key in contents.bodies}
            draft = opened.draft(head)
            merge_into(
                draft,
                contents,
                Ancestor(bodies, base.past if base else BitMap()),
                self._rules,
                self.tally,
            )
            draft.commit()
        bundles.note_sync(tx, self._top.path, replace(last, merged=theirs, head=self._head_number(tx)))

    def _heads_in(self, opened: OpenOperation, *states: layout.Files) -> list[tuple[Site, Head]]:
        """Each bundle that some state of the folder has, with its head."""
        single = any(map(layout.is_bundle, states))
        within = sorted({name for files in states for name in layout.bundles_within(files)})
        if self._all_heads and single:
            raise WrongUsage(f"{self._top.folder.shown()} holds one head", hint="Leave out --all-heads.")
        if not self._all_heads:
            if within and not single:
                raise WrongUsage(
                    f"{self._top.folder.shown()} has a folder for each head", hint="Pass --all-heads."
                )
            return [(self._top, current_head(self._access, opened.tx))] if single else []
        return [(site, head) for site in map(self._top.within, within) if (head := head_of(opened, site))]

    def _head_number(self, tx: Transaction) -> int:
        return 0 if self._all_heads else current_head(self._access, tx).n


def _selection_in(files: layout.Files) -> Selection | None:
    return layout.read_meta(files).selection if layout.is_bundle(files) else None
