"""Planning a rewind, and carrying it out as one operation."""

from msgspec.structs import replace

from memctl.access import Access
from memctl.checkpoints import journal
from memctl.checkpoints.changes import change_of, swaps_between
from memctl.checkpoints.chunking import Hasher
from memctl.checkpoints.conversation import POSITION, position_of, rewind_conversation
from memctl.checkpoints.memory import MemoryRewind
from memctl.checkpoints.retention import still_there
from memctl.checkpoints.scan import scan
from memctl.checkpoints.taking import captured, record
from memctl.checkpoints.undoing import FILES
from memctl.history.selection import existing_head, in_session
from memctl.history.write import OpenOperation, operation
from memctl.model.checkpoints import Parts, Record, Rewound
from memctl.model.encoding import fingerprint
from memctl.model.errors import Conflict
from memctl.model.versions import HEAD_VERSION, Write
from memctl.model.workspace import Swap, Tree, left_out_of, shown
from memctl.storage import checkpoints, revisions, trees, versions
from memctl.storage.transaction import Lane


class Rewind:
    def __init__(self, access: Access, target: Record, parts: Parts, write: Write) -> None:
        # As the session's own write, which a rewind to an earlier checkpoint takes back too.
        self._access = in_session(access, target.session)
        self._target, self._parts, self._write = target, parts, write
        with access.reading() as tx:
            self._tree = trees.read(tx, target.tree) if parts.files else Tree()

    def plan(self) -> Rewound:
        root = self._target.workspace
        present = scan(self._access, root, Hasher(), self._tree.files) if self._parts.files else Tree()
        with operation(self._access, "rewind", replace(self._write, dry_run=True)) as opened:
            return self._in_store(opened, present, dry_run=True)[0]

    def apply(self, approve: str | None) -> Rewound:
        access, target = self._access, self._target
        access.refuse_if_read_only()
        planned = self.plan()
        _check_approval(planned, approve)
        if planned.is_empty():
            return replace(planned, dry_run=False)
        # With no budget: a full one must not stand between a person and the way back.
        with captured(access, target.workspace, None, also=self._tree.files) as (tx, present):
            tips = {head.n: head.version for n in target.heads if (head := existing_head(tx, n))}
            saved = record(access, tx, present, "rewind", target.session, heads=tips)
        try:
            with operation(access, "rewind", self._write, lane=Lane.ALONE) as opened:
                result, swaps = self._in_store(opened, present.tree, dry_run=False)
                _check_approval(result, planned.plan)
                self._note_position(opened, saved)
                if swaps:
                    opened.move(FILES, saved.id, target.id)
                    journal.swap_files(access, opened.tx, target.workspace, swaps, self._tree.folders)
        finally:
            journal.settle(access)
        return replace(result, saved=saved.id)

    def _in_store(self, opened: OpenOperation, present: Tree, *, dry_run: bool) -> tuple[Rewound, list[Swap]]:
        """Rewinds memory and conversation, and says what is to be done to the files."""
        tx, parts, target = opened.tx, self._parts, still_there(opened.tx, self._target.id)
        if self._write.expect is not None:
            opened.draft(expect=self._write.expect)
        swaps, untouched = swaps_between(present, self._tree) if parts.files else ([], {})
        if parts.files:
            journal.refuse_if_blocked(target.workspace, swaps)
        memory = MemoryRewind(opened, target) if parts.memory else None
        outcomes = memory.carry_out(replace(self._write, dry_run=dry_run)) if memory else []
        position = position_of(tx, target.session)
        conversation = None
        if parts.conversation or parts.summary:
            conversation = rewind_conversation(opened, target, parts.summary)
        contents = [
            (each.path, *(c and (c.mode, c.hash) for c in (each.before, each.after))) for each in swaps
        ]
        covered = (
            target.id,
            parts,
            _memory_changes(opened),
            conversation and (position, conversation),
            contents,
        )
        result = Rewound(
            checkpoint=target.id,
            workspace=shown(target.workspace),
            plan=fingerprint(*covered)[:16],
            memory=outcomes,
            others=memory.others if memory else [],
            conflicts=sorted(memory.conflicts) if memory else [],
            conversation=conversation,
            files=[change_of(each) for each in swaps],
            untouched=left_out_of(untouched),
            dry_run=dry_run,
        )
        return result, swaps

    def _note_position(self, opened: OpenOperation, saved: Record) -> None:
        """An unanswered prompt has become a turn since the present was saved, and belongs to it."""
        for move in opened.moves:
            if move.subject == POSITION.name:
                checkpoints.update(opened.tx, replace(saved, position=int(move.before or 0) or None))


def _memory_changes(opened: OpenOperation) -> list[tuple[str, list[bytes]]]:
    made = [(move.key, int(move.after or 0)) for move in opened.moves if move.subject == HEAD_VERSION]
    return [
        (head, sorted(row[2] for row in revisions.ids_and_hashes(opened.tx, versions.toggled(opened.tx, n))))
        for head, n in made
    ]


def _check_approval(planned: Rewound, approve: str | None) -> None:
    if approve is not None and approve != planned.plan:
        raise Conflict(
            f"the plan is no longer {approve}: files, memory or the conversation have changed since",
            hint="Nothing was rewound. Run it again to see the plan as it is now.",
        )
