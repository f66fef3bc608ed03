"""Moving a session back to where it was at a checkpoint. No turn is lost."""

from datetime import datetime

from memctl.history.subjects import Subject
from memctl.history.write import OpenOperation
from memctl.model.checkpoints import Conversation, Record
from memctl.model.turns import Said
from memctl.sessions import log
from memctl.sessions.summaries import extractive
from memctl.settings.hooks import HookSettings
from memctl.settings.session import SessionSettings
from memctl.storage import exchanges, sessions, turns
from memctl.storage.checkpoint_care import SUMMARY_KEY
from memctl.storage.transaction import Transaction


def position_of(tx: Transaction, session: str | None) -> int | None:
    found = sessions.get(tx, session) if session else None
    return found.position if found else None


POSITION = Subject(
    "conversation",
    lambda tx, session: str(position_of(tx, session) or 0),
    lambda tx, session, value: log.move(tx, session, int(value or 0) or None),
    lambda _, move: f"session {move.key} at turn {move.after}",
)


def turns_apart(
    tx: Transaction, session: str, before: int | None, after: int | None
) -> tuple[list[int], list[int]]:
    """The turns only on the way to `before`, and those only on the way to `after`, in the order spoken."""
    parents = turns.parents(tx, session)

    def way_to(number: int | None) -> dict[int, None]:
        way: dict[int, None] = {}
        while number is not None:
            way[number] = None
            number = parents[number]
        return way

    old, new = way_to(before), way_to(after)
    return [n for n in reversed(old) if n not in new], [n for n in reversed(new) if n not in old]


def file_unanswered(opened: OpenOperation, session: str, now: datetime) -> None:
    """The prompt that a person interrupted still waits for its reply, and would land after the rewind."""
    prompt = exchanges.waiting_prompt(opened.tx, session)
    if prompt is not None:
        exchanges.remove_waiting(opened.tx, session)
        if opened.access.settings(HookSettings).turns:
            log.append(opened.tx, session, Said(role="user", text=prompt), now)


def rewind_conversation(opened: OpenOperation, target: Record, summarize: bool) -> Conversation | None:
    tx, session, now = opened.tx, target.session, opened.access.now()
    if session is None:
        return None
    file_unanswered(opened, session, now)
    start = position_of(tx, session)
    removed, restored = turns_apart(tx, session, start, target.position)
    if not (removed or restored):
        return None
    summary, end = None, target.position
    if summarize and (later := turns.numbered(tx, session, removed)):
        summary = extractive(later, opened.access.settings(SessionSettings).summary_tokens)[0] or None
    if summary:
        log.move(tx, session, target.position)
        end = turns.add(tx, session, Said(role="summary", text=summary), now, SUMMARY_KEY).number
        log.move(tx, session, start)
    opened.move(POSITION, session, str(end or 0))
    return Conversation(
        session=session,
        turn=target.position,
        turns_removed=len(removed),
        turns_restored=len(restored),
        summary=summary,
    )
