"""How `undo` takes a rewind's files back, and makes the rewind again."""

from msgspec.structs import replace

from memctl.access import Access
from memctl.checkpoints import journal
from memctl.checkpoints.changes import swaps_between
from memctl.checkpoints.folders import Folders
from memctl.checkpoints.reading import holds
from memctl.checkpoints.retention import still_there
from memctl.history.subjects import Subject
from memctl.history.undo import IN_PERSON
from memctl.model.errors import Conflict, Forbidden, NotFound
from memctl.model.versions import Move
from memctl.model.workspace import Content, Swap, shown
from memctl.storage import checkpoints, trees
from memctl.storage.transaction import Transaction


def _carry_out(access: Access, tx: Transaction, move: Move) -> None:
    """Only the files that the rewind changed are touched, and only if they are still as it left them."""
    if access.caller.via not in (*IN_PERSON, "web"):
        raise Forbidden("undoing a rewind would write to files", hint="Run `memctl undo` on that machine.")
    saved, target = still_there(tx, move.key), checkpoints.get(tx, move.after or move.before or "")
    if target is None:
        raise NotFound(
            "the checkpoint that was rewound to has been deleted",
            hint=f"`memctl rewind {saved.id}` returns to the moment before that rewind.",
        )
    before, after = trees.read(tx, saved.tree), trees.read(tx, target.tree)
    swaps = swaps_between(before, after)[0]
    if move.after is None:
        swaps, after = [Swap(each.path, each.after, each.before) for each in swaps], before
    folders = Folders(saved.workspace)
    swaps = [each for each in swaps if not _is_at(folders, each.path, each.after)]
    if edited := [each.path for each in swaps if not _is_at(folders, each.path, each.before)]:
        more = f" and {len(edited) - 1:,} more have" if len(edited) > 1 else " has"
        raise Conflict(
            f"{shown(edited[0])}{more} been edited since the rewind",
            hint=f"`memctl rewind {move.after or saved.id}` saves the edits, and then goes there.",
        )
    journal.swap_files(access, tx, saved.workspace, swaps, after.folders)


def _is_at(folders: Folders, path: bytes, content: Content | None) -> bool:
    if not folders.has_file(path):
        return content is None
    return content is not None and holds(folders.at(path), content)


def _settle(access: Access) -> None:
    journal.settle(access)


FILES = Subject(
    "files",
    lambda tx, saved: still_there(tx, saved).rewound_to,
    lambda tx, saved, target: checkpoints.update(tx, replace(still_there(tx, saved), rewound_to=target)),
    lambda _, move: f"files as at checkpoint {move.after or move.key}",
    carry_out=_carry_out,
    afterwards=_settle,
)
"""The key is the checkpoint that a rewind took first, and the value the one that it went to."""
