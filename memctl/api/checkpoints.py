"""Points in a session to rewind to."""

import builtins
import os
from collections.abc import Sequence
from itertools import islice

from msgspec.structs import replace

from memctl.api.group import Group
from memctl.checkpoints import lookup, retention, workspace
from memctl.checkpoints.recovery import settle_first
from memctl.checkpoints.taking import Captured, record, take
from memctl.history.mounting import project_here
from memctl.history.write import operation
from memctl.model.checkpoints import (
    ALL_PARTS,
    Checkpoint,
    Compared,
    Parts,
    Pruned,
    Record,
    Rewound,
    Shown,
)
from memctl.model.errors import WrongUsage
from memctl.model.versions import PLAIN_WRITE, Write
from memctl.settings.checkpoints import CheckpointSettings
from memctl.storage import checkpoints, trees
from memctl.storage.transaction import Transaction


class Checkpoints(Group):
    """A checkpoint is given by its id or the start of it, by its name in this workspace, or as `latest`."""

    def take(self, name: str | None = None, *, session: str | None = None) -> Shown:
        """Record the heads' versions, the conversation's position and the workspace's files.

        Without `session` it is for the one last spoken in here. With a name, it is kept until dropped.
        """
        access, name = self._access, None if name is None else lookup.checked_name(name)
        with access.reading() as tx:
            root, session = workspace.workspace_of(access, tx), lookup.session_meant(access, tx, session)
            workspace.refuse_if_no_workspace(access, root)
            lookup.refuse_if_taken(tx, root, name)

        def note(tx: Transaction, files: Captured) -> Shown:
            lookup.refuse_if_taken(tx, root, name)
            made = record(access, tx, files, "manual", session, name=name)
            return lookup.in_detail(self._described(tx, [made])[0], files.tree)

        taken = take(access, root, note)
        retention.prune_if_due(access)
        return taken

    def list(
        self,
        *,
        session: str | None = None,
        everywhere: bool = False,
        trash: bool = False,
        limit: int | None = None,
    ) -> builtins.list[Checkpoint]:
        """Those of this workspace, or of all, newest first; or else those in the trash."""
        access = self._access
        with access.reading() as tx:
            root = workspace.workspace_of(access, tx)
            session = session and lookup.session_meant(access, tx, session)
            records = checkpoints.everything(tx) if everywhere else checkpoints.of_workspace(tx, root)
            wanted = (r for r in records if bool(r.trashed) == trash and session in (None, r.session))
            return self._described(tx, [*islice(wanted, limit)])

    def show(self, checkpoint: str, *, files: bool = False) -> Shown:
        """One checkpoint with what was left out of it and, if asked, its files."""
        with self._access.reading() as tx:
            found = lookup.find(self._access, tx, checkpoint)
            return lookup.in_detail(
                self._described(tx, [found])[0], trees.read(tx, found.tree), contents=files
            )

    def diff(self, before: str, after: str | None = None, *, patch: bool = False) -> Compared:
        """What happened from one checkpoint to another, or to the present."""
        from memctl.checkpoints.comparing import compare

        with self._access.reading() as tx:
            start = lookup.find(self._access, tx, before)
            end = None if after is None else lookup.find(self._access, tx, after)
        return compare(self._access, start, end, patch=patch)

    def pin(self, checkpoint: str) -> Checkpoint:
        """Keep it until it is dropped. This also takes it out of the trash."""
        with operation(self._access, "checkpoint pin") as opened:
            found = lookup.find(self._access, opened.tx, checkpoint)
            opened.move(retention.TRASHED, found.id, None)
            opened.move(retention.PINNED, found.id, "1")
            return self._described(opened.tx, [retention.still_there(opened.tx, found.id)])[0]

    def unpin(self, checkpoint: str) -> Checkpoint:
        """Let it expire again, unless it has a name."""
        with operation(self._access, "checkpoint unpin") as opened:
            found = lookup.find(self._access, opened.tx, checkpoint)
            opened.move(retention.PINNED, found.id, None)
            return self._described(opened.tx, [replace(found, pinned=False)])[0]

    def drop(self, given: Sequence[str], *, dry_run: bool = False) -> builtins.list[Checkpoint]:
        """Put checkpoints into the trash, from which `undo` or `pin` brings them back for a day."""
        with operation(self._access, "checkpoint drop", Write(dry_run=dry_run)) as opened:
            found = self._all_named(opened.tx, given)
            for each in found:
                opened.move(retention.TRASHED, each.id, (each.trashed or self._access.now()).isoformat())
            return self._described(opened.tx, [retention.still_there(opened.tx, each.id) for each in found])

    def erase(self, given: Sequence[str], *, dry_run: bool = False) -> Pruned:
        """Delete checkpoints for good, and rewrite the store's file so that nothing of them lingers."""
        with self._access.reading() as tx:
            ids = [each.id for each in self._all_named(tx, given)]
        return retention.erase(self._access, ids, dry_run=dry_run)

    def prune(self, *, dry_run: bool = False) -> Pruned:
        """Trash what has expired, and delete what has been in the trash for a day."""
        return retention.prune(self._access, dry_run=dry_run)

    def is_automatic(self) -> bool:
        """Whether the hooks take a checkpoint before every prompt in the caller's project."""
        with self._access.reading() as tx:
            return workspace.is_automatic(self._access, tx)

    def set_automatic(self, on: bool) -> Shown | None:
        """Turning it on takes a first checkpoint, so that no prompt has to wait for all files to be read."""
        first = self.take() if on and not self.is_automatic() else None
        with self._access.reading() as tx:
            at_top = self._access.changed(cwd=os.fsdecode(workspace.workspace_of(self._access, tx)))
        with operation(at_top, "checkpoint auto", create=on) as opened:
            if on != workspace.is_automatic(self._access, opened.tx):
                opened.move(workspace.AUTOMATIC, project_here(opened).key, "on" if on else "off")
        return first

    def rewind(
        self,
        checkpoint: str,
        parts: Parts = ALL_PARTS,
        *,
        approve: str | None = None,
        write: Write = PLAIN_WRITE,
    ) -> Rewound:
        """Return to a checkpoint, as one operation that `undo` takes back. A dry run gives the plan.

        With `approve`, it fails with a conflict unless the plan is still that one.
        """
        from memctl.checkpoints.rewind import Rewind
        from memctl.prompts import given, turns

        access = self._access
        if not (parts.memory or parts.conversation or parts.files or parts.summary):
            raise WrongUsage("there is nothing to rewind", hint="Choose memory, conversation or files.")
        with access.reading() as tx:
            target = lookup.find(access, tx, checkpoint)
        if not access.caller.read_only:
            settle_first(access)
            # Left in the queue, they would be filed after the rewind as if they came later.
            self._embed_written(PLAIN_WRITE, turns.file_queued(access))
        rewind = Rewind(access, target, parts, write)
        result = rewind.plan() if write.dry_run else rewind.apply(approve)
        if result.conversation and not write.dry_run:
            given.start_afresh(access, result.conversation.session)
        if result.memory:
            self._embed_written(write)
        return result

    def rewind_memory(
        self, checkpoint: str, *, approve: str | None = None, write: Write = PLAIN_WRITE
    ) -> Rewound:
        """`rewind` for memory and the conversation. No file of the workspace is changed or shown."""
        return self.rewind(checkpoint, Parts(files=False), approve=approve, write=write)

    def _all_named(self, tx: Transaction, given: Sequence[str]) -> builtins.list[Record]:
        found = (lookup.find(self._access, tx, each) for each in given)
        return [*{each.id: each for each in found}.values()]

    def _described(self, tx: Transaction, records: Sequence[Record]) -> builtins.list[Checkpoint]:
        keep_days = self._access.settings(CheckpointSettings).keep_days
        return [lookup.described(tx, each, keep_days) for each in records]
