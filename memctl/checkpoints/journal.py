"""Swapping a workspace's files so that, whenever the process dies, all of it happened or none.

1. A marker beside the store names a staging folder in the workspace.
2. The new files are written there and verified, and then the list of steps.
3. Each old file is moved there and checked, and then each new one is moved to its place.
4. The store's transaction commits, with the staging folder's name. This decides the outcome.
5. `settle` clears up if it did commit, and otherwise moves everything back.

All of it happens under the store's write lock, so whoever holds that and finds a marker may settle it.
"""

import os
import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import msgspec
from msgspec.structs import replace

from memctl.access import Access
from memctl.checkpoints.folders import Folders
from memctl.checkpoints.staging import Staging
from memctl.files import write_atomically
from memctl.model.checkpoints import ChunkDamaged
from memctl.model.errors import Conflict, StoreUnavailable
from memctl.model.workspace import Swap, shown
from memctl.storage.transaction import Transaction

_COMMITTED = "rewind committed"


class _Marker(msgspec.Struct, frozen=True):
    store: str | None
    root: bytes
    name: bytes
    moving: bool = False
    """The staging folder may hold files that belong in the workspace."""

    def write(self, access: Access) -> None:
        os.makedirs(access.places.data, mode=0o700, exist_ok=True)
        write_atomically(Path(access.places.rewind), [msgspec.msgpack.encode(self)], mode=0o600)


def refuse_if_blocked(root: bytes, swaps: Sequence[Swap]) -> None:
    if os.path.realpath(root) != root or (os.path.lexists(root) and not os.path.isdir(root)):
        raise Conflict(
            f"{shown(root)} is no longer the folder that was checkpointed",
            hint="Put the folder back in place of the link or file, or rewind without the files.",
        )
    folders, leaving = Folders(root), {swap.path for swap in swaps if swap.before}
    for swap in swaps:
        parts = set(swap.path.lower().replace(os.fsencode(os.sep), b"/").split(b"/"))
        if parts & {b"", b".", b"..", b".git"} or os.path.splitdrive(swap.path)[0]:
            raise ChunkDamaged(f"{shown(swap.path)} is not a path in the workspace")
        with _file_errors(root):
            if swap.after and (obstacle := folders.obstacle(swap.path, leaving)):
                raise Conflict(
                    f"{shown(obstacle)} is in the way of {shown(swap.path)}, and no checkpoint holds it",
                    hint="Nothing was changed. Move it away, then try again.",
                )


def swap_files(
    access: Access, tx: Transaction, root: bytes, swaps: Sequence[Swap], folders_after: dict[bytes, int]
) -> None:
    """Call it last in a write transaction, and `settle` once that has ended, however it did."""
    _settle(access, tx)
    refuse_if_blocked(root, swaps)
    if not swaps:
        return
    staging = Staging(root, f".memctl-rewind-{secrets.token_hex(8)}".encode())
    with _file_errors(root):
        marker = _Marker(_store_of(access), root, staging.name)
        marker.write(access)
        steps = staging.stage(access, tx, swaps, folders_after)
        replace(marker, moving=True).write(access)
        staging.go_forward(steps)
    tx.set_meta(_COMMITTED, staging.name.decode())


def settle(access: Access) -> str | None:
    """What became of the rewind that was under way, if one was."""
    if not os.path.exists(access.places.rewind):
        return None
    with access.writing() as tx:
        return _settle(access, tx)


def _settle(access: Access, tx: Transaction) -> str | None:
    file = Path(access.places.rewind)
    if not file.exists():
        return None
    marker = msgspec.msgpack.decode(file.read_bytes(), type=_Marker)
    if marker.store != _store_of(access):
        raise Conflict(
            f"a rewind of {shown(marker.root)} was begun with another store",
            hint="Run any command with that store, which settles it.",
        )
    staging, committed = Staging(marker.root, marker.name), tx.meta(_COMMITTED) == marker.name.decode()
    outcome = "it has been finished" if committed else "everything was put back"
    with _file_errors(marker.root):
        if steps := staging.steps():
            for path, beside in staging.finish(steps) if committed else staging.go_back(steps):
                access.notice(f"{shown(path)} changed during a rewind. The other version is {shown(beside)}.")
        elif marker.moving and not committed:
            outcome = (
                f"its folder in {shown(marker.root)} is gone, so files there may be missing. "
                "Rewind to one of the checkpoints in `memctl checkpoint list`"
            )
        if marker.moving and not committed:
            replace(marker, moving=False).write(access)
        staging.remove()
        file.unlink()
    return outcome


def _store_of(access: Access) -> str | None:
    """Only the store that was written to knows whether it committed."""
    return None if access.database.is_local else access.database.label


@contextmanager
def _file_errors(root: bytes) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        paths = [
            os.fsencode(each) for each in (error.filename, error.filename2) if isinstance(each, str | bytes)
        ]
        path = next((each for each in paths if b".memctl-rewind-" not in each), root)
        raise StoreUnavailable(
            f"cannot write {shown(path)}: {error.strerror}",
            hint="Check its permissions and the free disk space, then try again.",
        ) from None
