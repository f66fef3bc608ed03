"""What differs between two states of a workspace."""

import os
from collections.abc import Callable, Iterator
from difflib import unified_diff

from memctl.checkpoints.reading import opened
from memctl.model.workspace import IGNORED, Content, FileChange, Swap, Tree, shown
from memctl.storage import chunks
from memctl.storage.transaction import Transaction

_LARGEST_PATCHED = 1 << 20
Source = Callable[[bytes, Content], bytes]


def swaps_between(before: Tree, after: Tree) -> tuple[list[Swap], dict[bytes, str]]:
    """What turns one into the other, and the paths that must stay as they are, with the reason.

    `before` must have been scanned with the paths of `after`, so that ignore rules hide none of them.
    """
    swaps, untouched = [], {}
    for path in sorted(before.files.keys() | after.files.keys()):
        old, new = before.files.get(path), after.files.get(path)
        if old and old.same_as(new):
            continue
        if new is None and (reason := after.why_left_out(path)):
            untouched[path] = f"left out of the checkpoint: {reason}"
        elif old is None and (reason := before.why_left_out(path)) not in (None, IGNORED):
            untouched[path] = reason
        else:
            swaps.append(Swap(path, old, new))
    return swaps, untouched


def change_of(swap: Swap, patch: str | None = None) -> FileChange:
    return FileChange(
        shown(swap.path),
        "changed" if swap.before and swap.after else "added" if swap.after else "removed",
        patch,
    )


def in_store(tx: Transaction) -> Source:
    return lambda _, content: b"".join(chunks.stream(tx, content))


def on_disk(root: bytes) -> Source:
    def read(path: bytes, _: Content) -> bytes:
        whole = os.path.join(root, path)
        with opened(whole, os.lstat(whole)) as file:
            return file.read(_LARGEST_PATCHED)

    return read


def patch_of(swap: Swap, old: Source, new: Source) -> str:
    return "".join(f"{line}\n" for line in _patch_lines(swap, old, new))


def _patch_lines(swap: Swap, old: Source, new: Source) -> Iterator[str]:
    before, after, name = swap.before, swap.after, shown(swap.path)
    if before and after and before.mode != after.mode:
        yield f"mode {before.mode:o} -> {after.mode:o}"
        if before.hash == after.hash:
            return
    if any(each and each.size > _LARGEST_PATCHED for each in (before, after)):
        yield "too large to show"
        return
    sides = [source(swap.path, each) if each else b"" for source, each in ((old, before), (new, after))]
    if any(b"\0" in side for side in sides):
        yield "binary"
        return
    old_lines, new_lines = ([shown(line) for line in side.splitlines(keepends=True)] for side in sides)
    names = (f"a/{name}" if before else "/dev/null", f"b/{name}" if after else "/dev/null")
    for line in unified_diff(old_lines, new_lines, *names):
        yield line.removesuffix("\n")
        if not line.endswith("\n"):
            yield "\\ No newline at end of file"
