"""What happened between two checkpoints, or since one."""

from msgspec.structs import asdict

from memctl.access import Access
from memctl.checkpoints import changes
from memctl.checkpoints.chunking import Hasher
from memctl.checkpoints.conversation import position_of, turns_apart
from memctl.checkpoints.scan import scan
from memctl.history.diff import between
from memctl.history.views import view_of
from memctl.model.checkpoints import Compared, HeadDiff, Record
from memctl.storage import heads, trees, versions
from memctl.storage.transaction import Transaction


def compare(access: Access, before: Record, after: Record | None, *, patch: bool) -> Compared:
    with access.reading() as tx:
        old = trees.read(tx, before.tree)
        new = trees.read(tx, after.tree) if after else scan(access, before.workspace, Hasher(), old.files)
        sources = changes.in_store(tx), changes.in_store(tx) if after else changes.on_disk(before.workspace)
        removed, added = _turns(tx, before, after)
        return Compared(
            before=before.id,
            after=after.id if after else None,
            memory=[each for each in _memory(tx, before, after) if not each.is_empty()],
            turns_added=len(added),
            turns_removed=len(removed),
            files=[
                changes.change_of(swap, changes.patch_of(swap, *sources) if patch else None)
                for swap in changes.swaps_between(old, new)[0]
            ],
        )


def _memory(tx: Transaction, before: Record, after: Record | None) -> list[HeadDiff]:
    found = []
    for number, version in before.heads.items():
        head = heads.get(tx, number)
        if later := after.heads.get(number) if after else head.version:
            old, new = (view_of(tx, head, versions.get(tx, n)) for n in (version, later))
            found.append(HeadDiff(**asdict(between(tx, old, new)), before=old.label, after=new.label))
    return found


def _turns(tx: Transaction, before: Record, after: Record | None) -> tuple[list[int], list[int]]:
    if before.session is None or (after and after.session != before.session):
        return [], []
    end = after.position if after else position_of(tx, before.session)
    return turns_apart(tx, before.session, before.position, end)
