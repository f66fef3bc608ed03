"""Finding a session's own turns by their words, also those that have left the window."""

from collections import Counter
from math import log

from msgspec import Struct

from memctl.model import limits
from memctl.model.terms import query_terms
from memctl.model.turns import Turn
from memctl.storage import turns
from memctl.storage.transaction import Transaction


class TurnHit(Struct, frozen=True):
    turn: Turn
    score: float
    """The share of the query that the turn holds, with rare terms counting for more."""


def search_turns(tx: Transaction, session: str, query: str, k: int) -> list[TurnHit]:
    """Best first, and of two alike the later. Turns that a rewind left behind are not searched."""
    limits.check_text(query, "the query", limits.QUERY_BYTES)
    terms = query_terms(query)
    way = set(turns.way_back(tx, session))
    held = {number: shared for number, shared in turns.holding(tx, session, terms) if number in way}
    spread = Counter(term for shared in held.values() for term in shared)
    rarity = {term: log(1 + len(way) / max(1, spread[term])) for term in terms}
    whole = sum(rarity.values())
    scores = {number: sum(rarity[term] for term in shared) / whole for number, shared in held.items()}
    best = sorted(scores, key=lambda number: (scores[number], number), reverse=True)[:k]
    return [TurnHit(turn, round(scores[turn.number], 4)) for turn in turns.numbered(tx, session, best)]
