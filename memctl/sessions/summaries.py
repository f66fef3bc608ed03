"""Storing the summary of a range of turns as a memory."""

from collections.abc import Sequence

from msgspec import Struct

from memctl.history import memories
from memctl.history.draft import Draft
from memctl.model.errors import BadInput
from memctl.model.fields import Given
from memctl.model.items import Memory, Scope
from memctl.model.turns import SUMMARY_KIND, Session, Turn
from memctl.sessions.extract import extract, quotes_in, written
from memctl.storage import facets, revisions

_FEWEST_TOKENS = 50


class Summary(Struct, frozen=True, kw_only=True):
    id: str
    text: str
    session: str
    first: int
    last: int
    turns: int
    tokens_before: int
    tokens_after: int
    tokens_saved: int
    version: str


def extractive(turns: Sequence[Turn], most_tokens: int) -> tuple[str, list[Turn]]:
    """A summary of at most a third of the turns' length, and the turns that it quotes."""
    room = min(most_tokens, max(_FEWEST_TOKENS, sum(turn.tokens for turn in turns) // 3))
    quotes = list(quotes_in(turns))
    picked = extract(quotes, room) or extract(quotes, most_tokens)
    return written(picked), list({quote.turn: None for quote in picked if quote.turn})


def store_summary(
    draft: Draft, session: Session, turns: Sequence[Turn], text: str, quoted: Sequence[Turn], scope: Scope
) -> Memory:
    """Summarising the same range again replaces the summary."""
    if not text.strip():
        raise BadInput("those turns say nothing to summarise", hint="Choose a wider range.")
    citations = [turn.citation for turn in quoted]
    sources = {n for citation in citations for n in facets.lookup(draft.tx, "cites", citation) & draft.live}
    given: Given = {
        "text": text,
        "kind": SUMMARY_KIND,
        "external_id": f"summary:{turns[0].citation}-{turns[-1].number}",
        "user": session.user,
        "agent": session.agent,
        "source": "summarize",
        "session": session.id,
        "scope": scope,
        "created_at": turns[-1].time,
        "cites": citations,
        "derived_from": sorted(
            each.id for each in revisions.memories(draft.tx, sources).values() if each.captured
        ),
    }
    return memories.remember(draft, given)
