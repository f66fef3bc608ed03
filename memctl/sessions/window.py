"""A session's short-term window: its last turns, after a summary of those before them."""

from msgspec import Struct
from msgspec.structs import replace

from memctl.model.turns import Turn, count_tokens, within_tokens
from memctl.sessions.extract import extract, quotes_in, quotes_of_summary, written
from memctl.settings.session import SessionSettings
from memctl.storage import sessions, turns
from memctl.storage.transaction import Transaction

_MOST_SUMMARISED_AT_ONCE = 200


class Window(Struct, frozen=True, kw_only=True):
    session: str
    summary: str | None
    turns: list[Turn]
    tokens: int
    """Of the turns; the summary has a limit of its own."""


def window(tx: Transaction, session: str, settings: SessionSettings) -> Window:
    kept: list[Turn] = []
    room = settings.window_tokens
    for turn in turns.numbered(tx, session, turns.way_back(tx, session, settings.window_turns)):
        if turn.tokens > room:
            kept = kept or [_cut(turn, room)]
            break
        kept.append(turn)
        room -= turn.tokens
    return Window(
        session=session,
        summary=sessions.summary(tx, session)[0] or None,
        turns=kept[::-1],
        tokens=sum(turn.tokens for turn in kept),
    )


def summarize_if_due(tx: Transaction, session: str, settings: SessionSettings) -> None:
    """Fold the turns that have left the window into the session's summary, once there are enough."""
    if not settings.summarize_after:
        return
    summary, covered = sessions.summary(tx, session)
    way = turns.way_back(tx, session, settings.window_turns + _MOST_SUMMARISED_AT_ONCE)
    shown = {turn.number for turn in window(tx, session, settings).turns}
    left = [number for number in way[: way.index(covered) if covered in way else None] if number not in shown]
    if len(left) >= settings.summarize_after:
        quotes = [*quotes_of_summary(summary or ""), *quotes_in(turns.numbered(tx, session, left[::-1]))]
        sessions.set_summary(tx, session, written(extract(quotes, settings.summary_tokens)), left[0])


def _cut(turn: Turn, room: int) -> Turn:
    """The newest turn is always shown, if only in part."""
    rest = f"… [cut: memctl session read {turn.citation}]"
    result = turn.result and within_tokens(turn.result, room // 2)
    text = within_tokens(turn.text, max(0, room - count_tokens(result or "") - count_tokens(rest))) + rest
    return replace(turn, text=text, result=result, tokens=count_tokens(text) + count_tokens(result or ""))
