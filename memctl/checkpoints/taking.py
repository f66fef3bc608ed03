"""Taking a checkpoint."""

import secrets
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from memctl.access import Access
from memctl.checkpoints.chunking import Storer
from memctl.checkpoints.recovery import settle_first
from memctl.checkpoints.retention import prune
from memctl.checkpoints.scan import scan
from memctl.history.selection import choices, head_named, mounted_view
from memctl.model.checkpoints import Cause, OverBudget, Record
from memctl.model.errors import StoreBusy
from memctl.model.workspace import Tree
from memctl.settings.checkpoints import CheckpointSettings
from memctl.storage import checkpoints, chunks, sessions, trees, versions
from memctl.storage.transaction import Lane, Transaction

_ATTEMPTS = 3


@dataclass(frozen=True)
class Captured:
    """A workspace whose chunks are in the store, though nothing holds them yet."""

    root: bytes
    tree: Tree
    top: bytes
    stored: int


def take[R](access: Access, root: bytes, note: Callable[[Transaction, Captured], R]) -> R:
    """Store the files within the budget, and have `note` record them."""
    access.refuse_if_read_only()
    access.create()
    settle_first(access)
    while True:
        try:
            with captured(access, root, access.settings(CheckpointSettings).budget_mib) as (tx, files):
                return note(tx, files)
        except OverBudget:
            # This also clears away what the attempt had stored.
            if not prune(access, for_room=True).deleted:
                raise


@contextmanager
def captured(
    access: Access, root: bytes, budget_mib: int | None, also: Collection[bytes] = ()
) -> Iterator[tuple[Transaction, Captured]]:
    """Store the files, then open the write transaction in which to `record` them."""
    for _ in range(_ATTEMPTS):
        with access.reading() as tx:
            era = chunks.era(tx)
        sink = Storer(access, budget_mib)
        tree = scan(access, root, sink, also)
        top = trees.write(tree, sink.put)
        sink.flush()
        with access.writing(lane=Lane.ALONE) as tx:
            if chunks.era(tx) == era:
                yield tx, Captured(root, tree, top, sink.stored)
                return
    raise StoreBusy("the store kept being cleaned up while the files were read", hint="Try again.")


def record(
    access: Access,
    tx: Transaction,
    files: Captured,
    cause: Cause,
    session: str | None,
    *,
    name: str | None = None,
    prompt: str | None = None,
    heads: dict[int, int] | None = None,
) -> Record:
    conversation = sessions.get(tx, session) if session else None
    made = Record(
        id=secrets.token_hex(4),
        name=name,
        cause=cause,
        time=access.now(),
        author=access.caller.author,
        workspace=files.root,
        session=session,
        position=conversation.position if conversation else None,
        prompt=prompt,
        heads=heads_at_hand(access, tx, session) if heads is None else heads,
        newest=versions.newest(tx),
        tree=files.top,
        files=len(files.tree.files),
        size=sum(content.size for content in files.tree.files.values()),
        stored=files.stored,
    )
    if checkpoints.get(tx, made.id):
        return record(access, tx, files, cause, session, name=name, prompt=prompt, heads=heads)
    checkpoints.add(tx, made)
    return made


def heads_at_hand(access: Access, tx: Transaction, session: str | None) -> dict[int, int]:
    """The head that is written to and those that are mounted, each at its newest version."""
    chosen = choices(access, tx, session)
    current = head_named(tx, access.caller.head) if access.caller.head else chosen.head()
    mounted = (view.head for mount in chosen.mounts if (view := mounted_view(tx, mount)))
    return {head.n: head.version for head in (current, *mounted) if head}
