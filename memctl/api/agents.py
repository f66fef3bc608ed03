"""What agents' hooks do."""

import os
import time
from collections.abc import Callable
from functools import partial
from shlex import quote

from memctl.access import Access
from memctl.api.group import Group
from memctl.api.memories import Memories
from memctl.checkpoints.workspace import is_automatic
from memctl.history.projects import upwards
from memctl.history.selection import in_session
from memctl.history.write import operation
from memctl.model import limits
from memctl.model.errors import BadInput, StoreBusy, WrongUsage
from memctl.model.filters import EVERYTHING, Filter
from memctl.model.hooks import Context, HookAnswer, HookEvent
from memctl.model.items import short_id
from memctl.model.versions import PLAIN_WRITE
from memctl.prompts import adopting, given, pausing, turns
from memctl.prompts.context import context_for
from memctl.prompts.requests import skips_recall, text_to_remember
from memctl.settings.context import ContextSettings
from memctl.settings.hooks import HookSettings
from memctl.storage import intake_queue

Job = Callable[[], float | None]
"""Work for after a hook has answered. It returns in how many seconds to run it again, if at all."""

_PATIENCE_SECONDS = 0.3
_BUSY = "memctl: not stored yet, since the store is busy. Check with `memctl log`."
_CHECKPOINT_SECONDS = 2.5
"""Half of what a hook has in all."""
_AGENTS_CAP = 10_000
"""Agents put a longer answer into a file, and show the model only its start."""


class Agents(Group):
    def context(
        self, query: str, *, where: Filter = EVERYTHING, budget: int | None = None, start: bool = False
    ) -> Context:
        """The block to put before a prompt: whole relevant memories within `budget` bytes, or nothing.

        The session `where.session` is told nothing twice. Its first block, like one for a `start`, also has
        the pinned memories, the profile and the usage policy.
        """
        limits.check_text(query, "the query", limits.QUERY_BYTES)
        if budget is not None and budget < 0:
            raise WrongUsage(f"the budget is {budget}", hint="Give a number of bytes.")
        return context_for(self._access, query, where, budget, start=start)

    def hook(self, event: HookEvent, later: Callable[[Job], None]) -> HookAnswer:
        """Do what is quick and cannot wait. The rest is handed to `later`."""
        access, started = in_session(self._access, event.session), time.monotonic()
        if self.is_paused():
            return HookAnswer()
        settings = access.settings(HookSettings)
        wanted = (
            text_to_remember(event.prompt or "") if event.moment == "prompt" and settings.remember else None
        )
        context = self._context_for(event) if settings.recall and not wanted else ""
        # In plan mode too, since the edits follow a plan with no further prompt.
        warning = _checkpoint(access, event, started + _CHECKPOINT_SECONDS, later)
        if access.caller.read_only or event.planning:
            why = "plan mode" if event.planning else "read-only mode"
            return HookAnswer(context=context, message=f"memctl: not stored in {why}." if wanted else warning)
        try:
            message = _record(_hurried(access), event, wanted, settings)
        except StoreBusy:
            later(partial(_record_late, access, event, wanted, settings))
            message = _BUSY if wanted else ""
        if event.moment != "prompt" and not event.tentative:
            over = event.session if event.moment in ("compact", "end") else None
            later(partial(self._after_turn, over, settings.intake))
        return HookAnswer(context=context, message=f"{message} {warning}".strip())

    def file_turns(self) -> None:
        """Add the turns that hooks have queued to their sessions and diaries."""
        if filed := turns.file_queued(self._access):
            self._embed_written(PLAIN_WRITE, filed)

    def run_intake(self) -> float | None:
        """Run the automatic intake that is due. Returns the seconds until more is, if any is in sight."""
        from memctl.api.intake import Intake

        due = Intake(self._access).run_due()
        return None if due is None else max(0, (due - self._access.now()).total_seconds())

    def _after_turn(self, ended: str | None, intake: bool) -> float | None:
        """A session that has `ended`, or is about to be compacted, does not wait for more turns."""
        self.file_turns()
        if intake and ended:
            with self._access.writing() as tx:
                intake_queue.flush(tx, ended)
        return self.run_intake() if intake else None

    def set_up(self, *, hooks: bool) -> str | None:
        """Get the store and the model ready for an agent. Returns the head that hooks here distil into."""
        from memctl.recall.indexing import ready_embedder

        access = self._access
        access.refuse_if_read_only()
        access.create()
        ready_embedder(access, "hybrid")
        if not hooks:
            return None
        adopting.note_installed(access)
        return _adopt(access)

    def try_recall(self) -> None:
        """Raises what would keep a hook's recall from working in full. It leaves no trace."""
        from memctl.api.search import Search

        Search(_hurried(self._access).read_only()).recall("memctl", mode="vector")

    def project(self) -> str:
        """The caller's worktree, or outside a repository its folder."""
        folder = os.path.realpath(self._access.caller.cwd)
        return next((each for each in upwards(folder) if os.path.exists(os.path.join(each, ".git"))), folder)

    def pause(self) -> str:
        """Make the hooks do nothing in the caller's project. Returns its folder."""
        with operation(self._access, "pause", create=True) as opened:
            return pausing.pause(opened).name

    def resume(self) -> list[str]:
        """Returns the folders that were paused."""
        with operation(self._access, "resume") as opened:
            return [place.name for place in pausing.resume(opened)]

    def is_paused(self) -> bool:
        with self._access.reading() as tx:
            return bool(pausing.paused_places(self._access, tx))

    def _context_for(self, event: HookEvent) -> str:
        access, prompt = _hurried(self._access), event.prompt or ""
        if event.moment == "compact" and event.session:
            given.note_compaction(access, event.session, tentative=event.tentative)
        if event.moment not in ("start", "prompt") or skips_recall(prompt):
            return ""
        where = Filter(session=event.session)
        budget = min(access.settings(ContextSettings).budget, _AGENTS_CAP)
        start = event.moment == "start" and not event.resumed
        return context_for(access, prompt, where, budget, start=start, counts=not event.planning).text


def _hurried(access: Access) -> Access:
    """While a prompt waits, nothing is downloaded and no other writer is waited for."""
    return access.changed(patience=_PATIENCE_SECONDS, env={**access.caller.env, "HF_HUB_OFFLINE": "1"})


def _adopt(access: Access) -> str:
    from memctl.api.intake import Intake

    head = adopting.adopt(access)
    Intake(access).auto_on([head], unless_chosen=True)
    adopting.note_adopted(access)
    return head


def _checkpoint(access: Access, event: HookEvent, deadline: float, later: Callable[[Job], None]) -> str:
    if event.moment != "prompt" or access.caller.read_only:
        return ""
    with access.reading() as tx:
        if not is_automatic(access, tx):
            return ""
    from memctl.api.before_prompt import checkpoint_before

    return checkpoint_before(access, event, deadline, later)


def _record_late(access: Access, event: HookEvent, wanted: str | None, settings: HookSettings) -> None:
    _record(access, event, wanted, settings)


def _record(access: Access, event: HookEvent, wanted: str | None, settings: HookSettings) -> str:
    """All that a hook writes. It is harmless to do again."""
    message = ""
    if event.moment in ("start", "prompt") and adopting.awaits_adoption(access):
        _adopt(access)
    if wanted:
        try:
            stored = Memories(access).remember(wanted)
        except BadInput as error:
            message = f"memctl: not stored, because {error.message}."
        else:
            undo = f"`memctl forget {quote(short_id(stored.id))}` takes it back"
            message = f"memctl: remembered in {stored.version}; {undo}."
    if event.session and (settings.turns or settings.diary) and event.moment in ("prompt", "stop", "end"):
        turns.queue(access, event, event.session)
    return message
