"""Automatic intake: choosing its targets, and working off its queue."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from functools import cache

from msgspec.structs import replace

from memctl.access import Access
from memctl.intake import running
from memctl.model.intakes import UNFINISHED, Job
from memctl.model.mounts import Place
from memctl.model.turns import Turn
from memctl.model.versions import Head
from memctl.sessions.arrivals import targets_in
from memctl.settings.intake import IntakeSettings
from memctl.settings.llm import LlmSettings
from memctl.storage import heads, intake_queue, intakes, sessions, turns
from memctl.storage.intake_queue import Chosen, Queued
from memctl.storage.transaction import Transaction

LEASE = timedelta(seconds=60)
"""How long a job that was taken is left to its process, which may have been killed."""
_FIRST_PAUSE = timedelta(seconds=60)
_MOST_DOUBLINGS = 6


def choose(access: Access, tx: Transaction, place: Place, targets: Sequence[Head], *, backfill: bool) -> None:
    """With `backfill`, the targets also get the turns that the place's sessions have already."""
    now, kept = access.now(), {each.head: each for each in intake_queue.chosen(tx, [place])[1]}
    numbers = dict.fromkeys(head.n for head in targets)
    intake_queue.choose(tx, place, [kept.get(n, Chosen(n, now)) for n in numbers])
    chosen_for = cache(lambda folder: targets_in(access, tx, folder))
    for session, head, intake in intake_queue.entries(tx):
        chooser, chosen = chosen_for(sessions.folder(tx, session))
        if chooser == place and head not in {each.head for each in chosen}:
            intake_queue.remove(tx, session, head)
            for target in intakes.targets(tx, intake or 0):
                if target.head == head and target.state in UNFINISHED:
                    intakes.save_target(tx, replace(target, state="abandoned"))
    for found in sessions.existing(tx) if backfill else ():
        if chosen_for(sessions.folder(tx, found.id))[0] == place:
            for head in numbers:
                intake_queue.enqueue(tx, found.id, head, 0, now)
                intake_queue.start_over(tx, found.id, head)
            intake_queue.flush(tx, found.id)


def jobs(access: Access, tx: Transaction) -> list[Job]:
    settings = access.settings(IntakeSettings)
    return [
        Job(
            session=row.session,
            head=heads.get(tx, row.head).name,
            position=row.position,
            user_turns=row.user_turns,
            tokens=row.tokens,
            due=_due(row, settings),
            intake=row.intake,
        )
        for row in intake_queue.waiting(tx)
    ]


def next_due(access: Access) -> datetime | None:
    settings = access.settings(IntakeSettings)
    with access.reading() as tx:
        return min(filter(None, (_due(row, settings) for row in intake_queue.waiting(tx))), default=None)


def run_due(access: Access) -> list[int]:
    """Returns the intakes that it ran. It takes the write lock only when something is due."""
    ran = []
    while (due := next_due(access)) and due <= access.now():
        with access.writing() as tx:
            intake = _take(access, tx)
        if intake:
            running.carry_out(access, intake)
            _pause_if_failed(access, intake)
            ran.append(intake)
    return ran


def _due(row: Queued, settings: IntakeSettings) -> datetime | None:
    if row.intake:
        moment = row.held_until
    elif row.flushed > row.position:
        moment = row.arrived
    elif row.user_turns >= settings.after_turns or row.tokens >= settings.after_tokens:
        moment = row.arrived + settings.idle_seconds * 10**6
    else:
        return None
    return datetime.fromtimestamp(0, UTC) + timedelta(microseconds=moment)


def _take(access: Access, tx: Transaction) -> int | None:
    """Lease one job. Heads that stand at the same turn share an intake, so that it is distilled once."""
    now, settings, llm = access.now(), access.settings(IntakeSettings), access.settings(LlmSettings)
    ready = [row for row in intake_queue.waiting(tx) if (due := _due(row, settings)) and due <= now]
    if not ready:
        return None
    session, position, intake = job = ready[0].session, ready[0].position, ready[0].intake
    rows = [row for row in ready if (row.session, row.position, row.intake) == job]
    if intake is None:
        found = running.spoken(tx, session, position + 1, None)
        if not found:
            # A rewind has left them all behind.
            for row in rows:
                intake_queue.advance(tx, session, row.head, None, turns.newest(tx, session))
            return None
        if settings.distiller == "llm":
            found = _start_of(found, llm.ask_above_tokens)
        intake = intakes.add(tx, running.range_of(found, settings.distiller), now, automatic=True)
        for row in rows:
            intakes.add_target(tx, intake, heads.get(tx, row.head).name, row.head)
    span = running.stored_intake(tx, intake).span
    requests = 2 * span.tokens // llm.segment_tokens + 1 if span.distiller == "llm" else 0
    for row in rows:
        intake_queue.hold(tx, row, intake, now + LEASE + requests * timedelta(seconds=llm.timeout_seconds))
    return intake


def _start_of(found: list[Turn], most_tokens: int) -> list[Turn]:
    """A long backlog goes in steps, so that one failure does not cost all of it again."""
    taken: list[Turn] = []
    for turn in sorted(found, key=lambda each: each.number):
        if (most_tokens := most_tokens - turn.tokens) < 0 and taken:
            break
        taken.append(turn)
    return taken


def _pause_if_failed(access: Access, intake: int) -> None:
    with access.writing() as tx:
        if attempts := [each.attempts for each in intakes.targets(tx, intake) if each.state in UNFINISHED]:
            until = access.now() + _FIRST_PAUSE * 2 ** min(max(attempts) - 1, _MOST_DOUBLINGS)
            intake_queue.hold_intake(tx, running.stored_intake(tx, intake).span.session, intake, until)
