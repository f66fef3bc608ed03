"""The checkpoint that a hook takes before a prompt."""

import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from datetime import timedelta

from memctl.access import Access
from memctl.checkpoints import lookup, retention, workspace
from memctl.checkpoints.taking import Captured, record, take
from memctl.model.checkpoints import Record
from memctl.model.errors import MemctlError
from memctl.model.hooks import HookEvent
from memctl.model.turns import Said
from memctl.prompts import turns
from memctl.recall.indexing import fill_after_write
from memctl.sessions import log
from memctl.storage import checkpoints, exchanges
from memctl.storage.transaction import Transaction

Later = Callable[[Callable[[], None]], None]

_SAME_PROMPT = timedelta(seconds=2)


def checkpoint_before(access: Access, event: HookEvent, deadline: float, later: Later) -> str:
    """Returns what the person must be told, by `deadline` at the latest. It never raises.

    The work has a thread of its own, so nothing that hangs or fails there costs the prompt its context.
    """
    pool = ThreadPoolExecutor(1)
    taking = pool.submit(_take, access, event, deadline)
    pool.shutdown(wait=False)

    def finish() -> None:
        fill_after_write(access, taking.result())
        retention.prune_if_due(access)

    later(finish)
    if not wait([taking], max(0, deadline - time.monotonic())).done:
        return "memctl: the checkpoint was not ready before this prompt, so it may hold what happens next."
    if error := taking.exception():
        cause = error.message if isinstance(error, MemctlError) else f"of a {type(error).__name__}"
        return f"memctl: no checkpoint was taken, because {cause}."
    return ""


def _take(access: Access, event: HookEvent, deadline: float) -> int:
    """Returns how many exchanges it filed."""
    prompt = log.cleaned(Said(role="user", text=event.prompt or ""))[0].text
    digest = lookup.prompt_digest(prompt)
    with access.reading() as tx:
        root = workspace.workspace_of(access, tx)
        waiting = exchanges.waiting_prompt(tx, event.session) if event.session else None
        last = next(iter(checkpoints.of_workspace(tx, root, limit=1)), None)
    # One agent may run the same hook from two settings files.
    if last and waiting == prompt and last.prompt == digest and access.now() - last.time < _SAME_PROMPT:
        return 0
    workspace.refuse_if_no_workspace(access, root)
    # All that was said before this prompt belongs to the checkpoint, an interrupted prompt too.
    if event.session and waiting not in (None, prompt):
        with access.writing(durable=False) as tx:
            if exchanges.waiting_prompt(tx, event.session) == waiting:
                exchanges.finish(tx, event.session, None)
    filed = turns.file_queued(access)

    def note(tx: Transaction, files: Captured) -> Record:
        if time.monotonic() > deadline:
            return record(access, tx, files, "late", event.session)
        return record(access, tx, files, "prompt", event.session, prompt=digest)

    take(access, root, note)
    return filed
