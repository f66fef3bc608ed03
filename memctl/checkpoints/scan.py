"""Looking at a workspace as it is now. Only files that may have changed are read."""

import os
import stat
import time
from collections.abc import Collection, Iterable
from contextlib import suppress

from memctl.access import Access
from memctl.checkpoints.chunking import Hasher
from memctl.checkpoints.git_listing import Listing, listing
from memctl.checkpoints.reading import opened
from memctl.checkpoints.workspace import own_paths
from memctl.history.projects import is_checkout, is_linked_worktree
from memctl.model.checkpoints import ChunkDamaged
from memctl.model.errors import BadInput
from memctl.model.workspace import Content, Tree, mode_of
from memctl.settings.checkpoints import CheckpointSettings
from memctl.storage import checkpoints, trees

OWN = "part of memctl's store"
_COARSEST_TICK_NS = 2_100_000_000
"""FAT keeps times to two seconds. A file younger than this could change again and keep its times."""


def scan(access: Access, root: bytes, sink: Hasher, also: Collection[bytes] = ()) -> Tree:
    """Paths in `also` are looked at even if git would ignore them."""
    if not os.path.isdir(root):
        return Tree()
    with listing(root, access.caller.env) as listed:
        scanner = _Scanner(access, root, sink)
        scanner.add_listed(listed, b"")
    tree = scanner.tree
    scanner.add([path for path in also if path not in tree.files])
    for path in tree.left_out.keys() & tree.files.keys():
        del tree.left_out[path]
    return tree


class _Scanner:
    def __init__(self, access: Access, root: bytes, sink: Hasher) -> None:
        self.tree = Tree()
        self._access, self._sink, self._root = access, sink, os.path.join(root, b"")
        self._settled_before = time.time_ns() - _COARSEST_TICK_NS
        self._largest_mib = access.settings(CheckpointSettings).largest_file_mib
        self._usable = {b"": True}
        self._known: dict[bytes, Content] = {}
        with access.reading() as tx, suppress(ChunkDamaged):
            self._own = set(own_paths(access, tx, root))
            for last in checkpoints.of_workspace(tx, root, limit=1):
                self._known = trees.read(tx, last.tree).files

    def add_listed(self, listed: Listing, prefix: bytes) -> None:
        paths, left_out = listed.wanted()
        for folder in self.add([prefix + path for path in paths] if prefix else paths):
            self._add_repository(folder)
        for path, reason in (listed.ignored() | left_out).items():
            if self._is_usable((prefix + path).rpartition(b"/")[0]):
                self.tree.left_out.setdefault(prefix + path, reason)

    def add(self, paths: Iterable[bytes]) -> list[bytes]:
        """Returns those that are folders."""
        files, folders, unread = self.tree.files, [], {}
        for path in paths:
            folder = path.rpartition(b"/")[0]
            if not (self._usable.get(folder) or self._is_usable(folder)) or not (found := self._look(path)):
                continue
            known = self._known.get(path)
            if known and known.stamp == _stamp(found):
                files[path] = known
            elif stat.S_ISDIR(found.st_mode):
                folders.append(path)
            else:
                unread[path] = found
        with self._access.progress("Reading files", len(unread)) as advance:
            for path, found in unread.items():
                self._read(path, found)
                advance(1)
        return folders

    def _look(self, path: bytes) -> os.stat_result | None:
        if path in self._own:
            self.tree.left_out[path] = OWN
            return None
        try:
            return os.lstat(self._root + path)
        except FileNotFoundError, NotADirectoryError:
            return None
        except OSError as error:
            self.tree.left_out[path] = _cause(error)
            return None

    def _is_usable(self, folder: bytes) -> bool:
        """Git goes on listing tracked files under a folder that has become a link to somewhere else."""
        if folder not in self._usable:
            found = self._look(folder) if self._is_usable(folder.rpartition(b"/")[0]) else None
            if found and stat.S_ISDIR(found.st_mode):
                self.tree.folders[folder] = stat.S_IMODE(found.st_mode)
            self._usable[folder] = folder in self.tree.folders
        return self._usable[folder]

    def _read(self, path: bytes, found: os.stat_result) -> None:
        if reason := self._why_not(found):
            self.tree.left_out[path] = reason
            return
        try:
            with opened(self._root + path, found) as file:
                size, content_hash, index = self._sink.cut(file)
        except FileNotFoundError:
            return
        except OSError as error:
            self.tree.left_out[path] = _cause(error)
            return
        stamp = _stamp(found) if max(found.st_mtime_ns, found.st_ctime_ns) < self._settled_before else None
        self.tree.files[path] = Content(mode_of(found.st_mode), size, content_hash, index, stamp)

    def _why_not(self, found: os.stat_result) -> str | None:
        if not (stat.S_ISREG(found.st_mode) or stat.S_ISLNK(found.st_mode)):
            return "not a regular file"
        if found.st_size > self._largest_mib << 20:
            return f"larger than {self._largest_mib:,} MiB"
        if found.st_nlink > 1:
            for own in (self._access.places.store, self._access.places.key):
                if os.path.exists(own) and os.path.samestat(found, os.stat(own)):
                    return OWN
        return None

    def _add_repository(self, path: bytes) -> None:
        """A submodule or a clone has ignore rules of its own."""
        folder = self._root + path
        if is_linked_worktree(os.fsdecode(folder)):
            self.tree.left_out[path] = "another worktree"
        elif is_checkout(os.fsdecode(folder)):
            try:
                with listing(folder, self._access.caller.env) as listed:
                    self.add_listed(listed, path + b"/")
            except BadInput as error:
                self.tree.left_out[path] = error.message


def _stamp(found: os.stat_result) -> int:
    return hash((found.st_mtime_ns, found.st_ctime_ns, found.st_ino, found.st_size, found.st_mode))


def _cause(error: OSError) -> str:
    return (error.strerror or "unreadable").lower()
