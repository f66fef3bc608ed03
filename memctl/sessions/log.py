"""Adding turns to a session, and reading them back."""

from datetime import datetime, timedelta

from msgspec.structs import replace

from memctl.model import limits
from memctl.model.context_block import without_context
from memctl.model.credentials import redact, refuse_credentials
from memctl.model.errors import BadInput, Conflict, NotFound, WrongUsage
from memctl.model.items import Memory
from memctl.model.turns import Said, Session, Turn, turns_cited
from memctl.storage import sessions, transcripts, turns
from memctl.storage.transaction import Transaction

_SHORTEST_PREFIX = 4
_LIST_HINT = "See the sessions with `memctl session list`."
# How far a hook's turn may lag behind the transcript that already showed it.
_LAG = timedelta(hours=1)
_LAG_TURNS = 2


def cleaned(said: Said) -> tuple[Said, int]:
    """The turn without memctl's own context or any credential, and how many credentials it held."""
    text, in_text = redact(without_context(said.text).strip())
    result, in_result = (None, 0) if said.result is None else redact(without_context(said.result))
    return replace(said, text=text, result=result), in_text + in_result


def check_labels(session: str, **labels: str | None) -> None:
    if not session.strip():
        raise BadInput("the session's id is empty", hint="Give the session a name.")
    # A citation adds the turn's number to the id, and must still fit in a label.
    limits.check_text(session, "the session's id", limits.LABEL_BYTES // 2)
    for name, label in labels.items():
        limits.check_text(label or "", f"the {name}", limits.LABEL_BYTES)
    refuse_credentials({"session's id": session, **labels})


def check_turn(said: Said) -> None:
    limits.check_text(said.text, "the turn", limits.TRANSCRIPT_LINE_BYTES)
    limits.check_text(said.result or "", "the result", limits.TRANSCRIPT_LINE_BYTES)
    if (said.role == "tool") != bool(said.tool) or (said.result is not None and not said.tool):
        raise BadInput(
            "a tool's turn needs the tool's name, and no other turn has a tool or a result",
            hint="Give the call as the text, with the tool's name and its result.",
        )
    if not (said.tool or without_context(said.text).strip()):
        raise BadInput("the turn's text is empty", hint="Give what was said.")


def enter(tx: Transaction, session: str, time: datetime, *, user: str | None, **labels: str | None) -> None:
    """Start the session, unless it is there."""
    sessions.add(tx, session, time, user=user, **labels)
    if user is not None and (found := sessions.get(tx, session)) and found.user != user:
        raise Conflict(f"session {session!r} is not {user}'s", hint="Choose another id for the session.")


def append(
    tx: Transaction,
    session: str,
    said: Said,
    now: datetime,
    *,
    source: str | None = None,
    user: str | None = None,
    agent: str | None = None,
) -> Turn:
    """Add a cleaned turn at the session's position, unless `ingest` has only just read that turn."""
    time = said.time or now
    enter(tx, session, time, source=source, user=user, agent=agent)
    latest = turns.way_back(tx, session, _LAG_TURNS)
    for turn in transcripts.not_yet_appended(tx, session, turns.digest_of(said)):
        if turn.number in latest or abs(turn.time - time) < _LAG:
            transcripts.mark_appended(tx, turn)
            return turn
    return turns.add(tx, session, said, time)


def session_named(tx: Transaction, given: str | None) -> Session:
    """By its id or a unique prefix of it. None stands for the one last spoken in."""
    limits.check_text(given or "", "the session's id", limits.LABEL_BYTES)
    if given is None:
        found = sessions.existing(tx)[:1]
    elif exact := sessions.get(tx, given):
        found = [exact] if exact.turns else []
    else:
        found = sessions.with_prefix(tx, given) if len(given) >= _SHORTEST_PREFIX else []
    if len(found) > 1:
        names = ", ".join(each.id for each in found)
        raise WrongUsage(f"{given!r} could be any of the sessions {names}", hint="Give the whole id.")
    if not found and given is None:
        raise NotFound("there is no session yet", hint="Record one with `memctl ingest` or `session add`.")
    if not found:
        raise NotFound(f"there is no session {given!r}", hint=_LIST_HINT)
    return found[0]


def turn_range(
    tx: Transaction, session: str, first: int | None = None, last: int | None = None
) -> list[Turn]:
    """The turns with these numbers on the way to the session's position, in the order spoken."""
    way = reversed(turns.way_back(tx, session))
    return turns.numbered(tx, session, [n for n in way if (first or 0) <= n <= (n if last is None else last)])


def empty_range(session: str) -> NotFound:
    return NotFound(
        f"session {session!r} has no turn in that range",
        hint=f"See the numbers with `memctl session show {session}`.",
    )


def turn_numbered(tx: Transaction, session: str, number: int) -> Turn:
    """On any branch."""
    turn = turns.get(tx, session, number)
    if turn is None:
        raise NotFound(
            f"session {session!r} has no turn {number}",
            hint=f"See them with `memctl session show {session}`.",
        )
    return turn


def evidence(tx: Transaction, memory: Memory) -> list[Turn]:
    """The turns that a memory cites, as far as this store has them. Erased ones are marked."""
    return [turn for session, number in turns_cited(memory) if (turn := turns.get(tx, session, number))]


def move(tx: Transaction, session: str, position: int | None) -> None:
    """Go back or forward to a turn, or with None to before the first. No turn is lost."""
    if position is not None:
        turn_numbered(tx, session, position)
    sessions.move(tx, session, position)


def delete(tx: Transaction, session: str) -> int:
    """Erase every turn. Returns how many there were."""
    sessions.move(tx, session, None)
    return turns.erase(tx, session, range(1, turns.newest(tx, session) + 1))
