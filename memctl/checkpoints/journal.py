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
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import msgspec

from memctl.access import Access
from memctl.checkpoints.folders import Folders
from memctl.checkpoints.reading import holds
from memctl.model.checkpoints import ChunkDamaged
from memctl.model.errors import Conflict, StoreUnavailable
from memctl.model.workspace import LINK, Content, Swap, folders_of, shown
from memctl.storage import chunks
from memctl.storage.files import write_atomically
from memctl.storage.transaction import Transaction

_COMMITTED = "rewind committed"


class _Steps(msgspec.Struct, frozen=True):
    swaps: Sequence[Swap]
    folders_before: dict[bytes, int]
    folders_after: dict[bytes, int]
    """Of the folders that hold the swapped paths, those that are to be there, with their modes."""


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
    journal = _Journal(root, f".memctl-rewind-{secrets.token_hex(8)}".encode())
    with _file_errors(root):
        marker = msgspec.msgpack.encode((_store_of(access), root, journal.name))
        os.makedirs(access.places.data, mode=0o700, exist_ok=True)
        write_atomically(Path(access.places.rewind), [marker], mode=0o600)
        steps = journal.stage(access, tx, swaps, folders_after)
        journal.go_forward(steps)
    tx.set_meta(_COMMITTED, journal.name.decode())


def settle(access: Access) -> bool | None:
    """Whether the rewind that was under way took effect. None if there was none."""
    if not os.path.exists(access.places.rewind):
        return None
    with access.writing() as tx:
        return _settle(access, tx)


def _settle(access: Access, tx: Transaction) -> bool | None:
    marker = Path(access.places.rewind)
    if not marker.exists():
        return None
    store, root, name = msgspec.msgpack.decode(marker.read_bytes(), type=tuple[str | None, bytes, bytes])
    if store != _store_of(access):
        raise Conflict(
            f"a rewind of {shown(root)} was begun with another store",
            hint="Run any command with that store, which settles it.",
        )
    journal = _Journal(root, name)
    committed = tx.meta(_COMMITTED) == journal.name.decode()
    with _file_errors(journal.folders.root):
        if steps := journal.steps():
            for path, beside in journal.finish(steps) if committed else journal.go_back(steps):
                access.notice(f"{shown(path)} changed during a rewind. The other version is {shown(beside)}.")
        journal.remove()
        marker.unlink()
    return committed


def _store_of(access: Access) -> str | None:
    """Only the store that was written to knows whether it committed."""
    return None if access.database.is_local else access.database.label


class _Journal:
    def __init__(self, root: bytes, name: bytes) -> None:
        self.folders, self.name = Folders(root), name
        self._staging = self.folders.at(name)
        self._steps_file = Path(os.fsdecode(self._staging), "steps")

    def _old(self, number: int) -> bytes:
        return b"%s/old-%d" % (self._staging, number)

    def _new(self, number: int) -> bytes:
        return b"%s/new-%d" % (self._staging, number)

    def stage(
        self, access: Access, tx: Transaction, swaps: Sequence[Swap], folders_after: dict[bytes, int]
    ) -> _Steps:
        os.makedirs(self._staging, mode=0o700)
        self._steps_file.with_name(".gitignore").write_bytes(b"*\n")
        with access.progress("Restoring files", len(swaps)) as advance:
            for number, swap in enumerate(swaps):
                # What is about to be replaced must be fit to be brought back.
                for _ in chunks.stream(tx, swap.before) if swap.before else ():
                    pass
                if swap.after:
                    _write(tx, swap.after, self._new(number))
                advance(1)
        touched = _folders_holding(swaps)
        there = (each for each in touched if self.folders.reaches(each) and self.folders.is_folder(each))
        before = {each: os.lstat(self.folders.at(each)).st_mode & 0o7777 for each in there}
        after = {each: mode for each, mode in folders_after.items() if each in touched}
        # The caller's shell is not left in a deleted folder.
        here = os.fsencode(os.path.realpath(access.caller.cwd))
        after = {each: mode for each, mode in before.items() if self.folders.at(each) == here} | after
        steps = _Steps(swaps, before, after)
        write_atomically(self._steps_file, [msgspec.msgpack.encode(steps)])
        return steps

    def steps(self) -> _Steps | None:
        """None until all is staged, and again once clearing up has begun."""
        if not (self._is_there() and self._steps_file.exists()):
            return None
        return msgspec.msgpack.decode(self._steps_file.read_bytes(), type=_Steps)

    def go_forward(self, steps: _Steps) -> None:
        for number, swap in enumerate(steps.swaps):
            if swap.before:
                if not self.folders.has_file(swap.path):
                    raise _changed(swap.path)
                # Checked after the move, so that no edit can fall between the check and the move.
                os.rename(self.folders.at(swap.path), self._old(number))
                if not holds(self._old(number), swap.before):
                    raise _changed(swap.path)
        for number, swap in enumerate(steps.swaps):
            if swap.after and (
                found := self.folders.place(self._new(number), swap.path, steps.folders_after)
            ):
                raise _changed(found)
        self.folders.sync([b"", self.name, *_folders_holding(steps.swaps)])

    def go_back(self, steps: _Steps) -> Iterator[tuple[bytes, bytes]]:
        """Yields each path at which something else was found, and where the old file went instead."""
        for number, swap in enumerate(steps.swaps):
            was_placed = not os.path.lexists(self._new(number)) and self.folders.has_file(swap.path)
            if swap.after and was_placed and holds(self.folders.at(swap.path), swap.after):
                os.rename(self.folders.at(swap.path), self._new(number))
        for number, swap in enumerate(steps.swaps):
            old = self._old(number)
            if os.path.lexists(old) and self.folders.place(old, swap.path, steps.folders_before):
                yield swap.path, self._keep_beside(old, swap.path)
        self.folders.remove_if_empty(_folders_holding(steps.swaps) - steps.folders_before.keys())
        self.folders.sync([b"", *steps.folders_before])

    def finish(self, steps: _Steps) -> Iterator[tuple[bytes, bytes]]:
        """A program that had an old file open may have written to it since it was checked."""
        for number, swap in enumerate(steps.swaps):
            if swap.before and os.path.lexists(old := self._old(number)) and not holds(old, swap.before):
                yield swap.path, self._keep_beside(old, swap.path)
        self.folders.remove_if_empty(steps.folders_before.keys() - steps.folders_after.keys())

    def remove(self) -> None:
        if self._is_there():
            self._steps_file.unlink(missing_ok=True)
            shutil.rmtree(self._staging)

    def _is_there(self) -> bool:
        return os.path.realpath(self._staging) == self._staging and self.folders.is_folder(self.name)

    def _keep_beside(self, source: bytes, path: bytes) -> bytes:
        folder, slash, name = path.rpartition(b"/")
        start = (folder + slash if self.folders.reaches(path) else b"") + name[:200] + b".before-rewind"
        names = (start if n == 1 else b"%s-%d" % (start, n) for n in count(1))
        beside = next(each for each in names if not os.path.lexists(self.folders.at(each)))
        os.rename(source, self.folders.at(beside))
        return beside


def _folders_holding(swaps: Sequence[Swap]) -> set[bytes]:
    return {folder for swap in swaps for folder in folders_of(swap.path)}


def _write(tx: Transaction, content: Content, path: bytes) -> None:
    if content.mode == LINK:
        os.symlink(b"".join(chunks.stream(tx, content)), path)
        return
    with open(path, "xb") as file:
        file.writelines(chunks.stream(tx, content))
        file.flush()
        os.chmod(path, content.mode & 0o777)
        os.fsync(file.fileno())


def _changed(path: bytes) -> Conflict:
    return Conflict(
        f"{shown(path)} changed after the rewind was planned",
        hint="It was kept, and nothing was rewound. Stop what is writing to it, then try again.",
    )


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
