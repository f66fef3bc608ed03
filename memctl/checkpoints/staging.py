"""The folder through which a rewind moves files, forward or back. Each step can be made again."""

import os
import shutil
from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path

import msgspec

from memctl.access import Access
from memctl.checkpoints.folders import Folders
from memctl.checkpoints.reading import holds
from memctl.files import write_atomically
from memctl.model.errors import Conflict
from memctl.model.workspace import LINK, Content, Swap, folders_of, shown
from memctl.storage import chunks
from memctl.storage.transaction import Transaction


class Steps(msgspec.Struct, frozen=True):
    swaps: Sequence[Swap]
    folders_before: dict[bytes, int]
    folders_after: dict[bytes, int]
    """Of the folders that hold the swapped paths, those that are to be there, with their modes."""


class Staging:
    def __init__(self, root: bytes, name: bytes) -> None:
        self.folders, self.name = Folders(root), name
        self._folder = self.folders.at(name)
        self._steps_file = Path(os.fsdecode(self._folder), "steps")

    def _old(self, number: int) -> bytes:
        return b"%s/old-%d" % (self._folder, number)

    def _new(self, number: int) -> bytes:
        return b"%s/new-%d" % (self._folder, number)

    def stage(
        self, access: Access, tx: Transaction, swaps: Sequence[Swap], folders_after: dict[bytes, int]
    ) -> Steps:
        os.makedirs(self._folder, mode=0o700)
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
        steps = Steps(swaps, before, after)
        write_atomically(self._steps_file, [msgspec.msgpack.encode(steps)])
        return steps

    def steps(self) -> Steps | None:
        """None until all is staged, and again once clearing up has begun."""
        if not (self._is_there() and self._steps_file.exists()):
            return None
        return msgspec.msgpack.decode(self._steps_file.read_bytes(), type=Steps)

    def go_forward(self, steps: Steps) -> None:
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

    def go_back(self, steps: Steps) -> Iterator[tuple[bytes, bytes]]:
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

    def finish(self, steps: Steps) -> Iterator[tuple[bytes, bytes]]:
        """A program that had an old file open may have written to it since it was checked."""
        for number, swap in enumerate(steps.swaps):
            if swap.before and os.path.lexists(old := self._old(number)) and not holds(old, swap.before):
                yield swap.path, self._keep_beside(old, swap.path)
        self.folders.remove_if_empty(steps.folders_before.keys() - steps.folders_after.keys())

    def remove(self) -> None:
        if self._is_there():
            self._steps_file.unlink(missing_ok=True)
            shutil.rmtree(self._folder)

    def _is_there(self) -> bool:
        return os.path.realpath(self._folder) == self._folder and self.folders.is_folder(self.name)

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
