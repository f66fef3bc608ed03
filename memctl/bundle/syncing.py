"""`sync`. The commit is made aside and pushed first, so a failure leaves nothing to undo."""

import random
import time
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from memctl.access import Access
from memctl.bundle import committing, exporting, layout
from memctl.bundle.choosing import selection_for
from memctl.bundle.exporting import Export
from memctl.bundle.git_tags import make_tags
from memctl.bundle.incoming import Rules
from memctl.bundle.pulling import Pull
from memctl.bundle.remote import Remote, merged_apart_from
from memctl.bundle.site import Site
from memctl.bundle.trees import commit_tree, own_files, tree_with
from memctl.history.selection import current_head
from memctl.history.views import view_of
from memctl.history.write import operation
from memctl.model.bundles import Selection, Synced
from memctl.model.errors import Conflict, MemctlError, NotFound, WrongUsage
from memctl.model.versions import Write
from memctl.storage import bundles, heads
from memctl.storage.transaction import Transaction

_ATTEMPTS = 8


class Sync:
    def __init__(
        self,
        access: Access,
        given: str | Path,
        selection: Selection | None,
        all_heads: bool,
        rules: Rules,
        write: Write,
    ) -> None:
        self._access, self._selection, self._all_heads, self._write = access, selection, all_heads, write
        self._top = Site.at(access.caller, given)
        if self._top.repository is None:
            raise NotFound(
                f"{given} is not in a git repository",
                hint=f"Clone one there, or start one with `memctl export {given} --commit`.",
            )
        self._git = self._top.repository
        if all_heads and write.expect:
            raise WrongUsage("--expect is about one head", hint="Leave it out, or --all-heads.")
        self._pull = Pull(
            access,
            self._top,
            self._git,
            selection=selection,
            all_heads=all_heads,
            rules=rules,
            expect=write.expect,
        )

    def run(self) -> Synced:
        if self._write.dry_run:
            with self._top.lock():
                return self._rehearse()
        self._access.refuse_if_read_only()
        self._access.create()
        with self._top.lock():
            try:
                result = self._run()
            except MemctlError as error:
                self._note(error.message.encode(errors="replace").decode())
                raise
            self._note(None)
        return result

    def _fetched(self) -> tuple[Remote | None, str | None]:
        committing.refuse_if_busy(self._git)
        if not self._top.branch.startswith("refs/heads/"):
            raise Conflict(
                f"no branch is checked out in {self._git.root}", hint="Go to one with `git switch`."
            )
        remote = Remote.of(self._git, self._top.branch)
        return remote, remote.fetch() if remote else None

    def _rehearse(self) -> Synced:
        """It fetches, and changes nothing else."""
        (remote, theirs), top = self._fetched(), self._top
        with operation(self._access, "sync", Write(dry_run=True)) as opened:
            self._pull.take_local(opened)
            if theirs and (parted := self._parted_from(theirs)) != theirs:
                self._pull.take_remote(opened, theirs, parted)
            exports = self._prepared(opened.tx, theirs)
        written = [e.site.folder.shown(name) for e in exports for name in exporting.write(e, dry_run=True)]
        ahead = self._parted_from(theirs) != top.commit or any(
            (each.files or own_files(each.site.folder)) != own_files(each.site.as_of(theirs))
            for each in exports
        )
        pushed = bool(remote) and ahead
        return self._result(
            exports, changed=bool(written) or pushed, files=written, pushed=pushed, dry_run=True
        )

    def _run(self) -> Synced:
        remote, theirs = self._fetched()
        with operation(self._access, "sync") as opened:
            self._pull.take_local(opened)
        self._top.folder.create()
        for attempt in range(1, _ATTEMPTS + 1):
            exports, commit, around = self._merged_with(theirs)
            refusal = remote.push(commit) if remote and commit != theirs else None
            if not (remote and refusal):
                break
            time.sleep(random.uniform(0, 0.05 * 2**attempt) if attempt > 1 else 0)
            before, theirs = theirs, remote.fetch()
            if theirs == before or attempt == _ATTEMPTS:
                raise remote.failure("push to", refusal)
        written = self._check_out(exports, commit, around)
        tags = make_tags(self._access, exports)
        with self._access.writing() as tx:
            for each in exports:
                exporting.record(self._access, tx, each, commit, self._selection is not None, committed=True)
        if remote:
            self._push_tags(remote, tags, commit)
        else:
            self._access.notice("The repository has no remote, so nothing was pulled or pushed.")
        pushed = bool(remote) and commit != theirs
        return self._result(
            exports,
            changed=bool(written or tags or pushed) or commit != self._top.commit,
            commit=None if commit in (self._top.commit, theirs) else commit,
            tags=tags,
            files=written,
            pushed=pushed,
        )

    def _result(self, exports: list[Export], *, changed: bool, **outcome: Any) -> Synced:
        counts = self._pull.tally.counts
        return Synced(
            changed=changed
            or any(counts[did] for did in ("created", "updated", "removed", "edges", "pages")),
            versions=[each.view.label for each in exports],
            created=counts["created"],
            updated=counts["updated"],
            removed=counts["removed"],
            conflicts=self._pull.tally.settled,
            **outcome,
        )

    def _parted_from(self, theirs: str | None) -> str | None:
        local = self._top.commit
        return self._git.value("merge-base", local, theirs) if local and theirs else None

    def _merged_with(self, theirs: str | None) -> tuple[list[Export], str, str | None]:
        """The exports, the commit that holds them, and a tree of that commit's other files if they differ."""
        git, local = self._git, self._top.commit
        parted = self._parted_from(theirs)
        if theirs and parted != theirs:
            with operation(self._access, "sync") as opened:
                self._pull.take_remote(opened, theirs, parted)
        with self._access.reading() as tx:
            exports = self._prepared(tx, theirs)
        parents = [
            each for each in dict.fromkeys((local, theirs)) if each and (each != parted or local == theirs)
        ]
        start = parents[0] if parents else None
        if len(parents) == 2:
            start = merged_apart_from(git, parents[0], parents[1], parted, lambda path: _is_in(exports, path))
        files = {each.site.prefix: each.files or own_files(each.site.folder) for each in exports}
        committing.refuse_if_ignored(git, (prefix + name for prefix in files for name in files[prefix]))
        tree = tree_with(git, start, files)
        if len(parents) == 1 and tree == git.value("rev-parse", f"{parents[0]}^{{tree}}"):
            commit = parents[0]
        else:
            states = (
                (each.site.as_of(parents[-1] if parents else None), each.site.as_of(tree)) for each in exports
            )
            subject = self._write.message or committing.subject_for(committing.what_changed(states))
            commit = commit_tree(
                git, tree, parents, committing.commit_message(subject, (each.view for each in exports))
            )
        if start == local:
            return exports, commit, None
        around = tree_with(
            git, tree, {each.site.prefix: own_files(each.site.as_of(local)) for each in exports}
        )
        self._move_other_files(around, "--dry-run")
        return exports, commit, around

    def _prepared(self, tx: Transaction, theirs: str | None) -> list[Export]:
        access, top, exports = self._access, self._top, []
        for head in heads.existing(tx) if self._all_heads else [current_head(access, tx)]:
            site, view = top.of_head(head) if self._all_heads else top, view_of(tx, head)
            states: tuple[layout.Files, ...] = (site.folder, site.as_of(theirs), site.as_of(top.commit))
            files = next(filter(layout.is_bundle, states), site.folder)
            selection = selection_for(tx, site, view, self._selection, files)
            exports.append(
                exporting.prepared(access, tx, site, view, selection, force=False, merged=states[1:])
            )
        return exports

    def _check_out(self, exports: list[Export], commit: str, around: str | None) -> list[str]:
        git, local = self._git, self._top.commit
        written = [each.site.folder.shown(name) for each in exports for name in exporting.write(each)]
        if around:
            self._move_other_files(around)
        if commit != local:
            git.run("update-ref", "-m", "memctl sync", self._top.branch, commit, local or "")
        staged = git.names(
            "diff-index", "--cached", "-z", "--name-only", commit, "--", self._top.prefix or "."
        )
        if paths := [path for path in staged if _is_in(exports, path)]:
            git.run("reset", "--quiet", commit, "--", *paths)
        return written

    def _move_other_files(self, around: str, *options: str) -> None:
        """As `git checkout` would: the person's uncommitted work stays, or stops it."""
        self._git.attempt("update-index", "-q", "--refresh")
        start = self._top.commit or tree_with(self._git, None, {})
        ran = self._git.attempt("read-tree", "-m", "-u", *options, start, around)
        if ran.code:
            raise Conflict(
                f"uncommitted work is in the way: {ran.cause}", hint="Commit it or stash it, then sync again."
            )

    def _push_tags(self, remote: Remote, tags: list[str], commit: str) -> None:
        """A commit on no branch may hold what has been forgotten since, so it stays here."""
        for ref in (f"refs/tags/{tag}" for tag in tags):
            if self._git.is_ancestor(ref, commit) and (refusal := remote.push(ref, ref)):
                self._access.notice(f"{ref} was not pushed: {refusal}")

    def _note(self, failure: str | None) -> None:
        now = self._access.now()
        with self._access.writing() as tx:
            last = bundles.syncs(tx).get(self._top.path) or bundles.Sync(time=now)
            bundles.note_sync(tx, self._top.path, replace(last, time=now, failure=failure))


def _is_in(exports: list[Export], path: str) -> bool:
    prefixes = (each.site.prefix for each in exports)
    return any(path.startswith(prefix) and layout.in_layout(path[len(prefix) :]) for prefix in prefixes)
