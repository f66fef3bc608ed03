"""An extractive summary: the sentences that cover most of what was said, within a number of tokens."""

import heapq
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from math import log, sqrt
from typing import NamedTuple

from memctl.model.terms import content_terms
from memctl.model.turns import Turn, count_tokens, within_tokens
from memctl.sessions.prose import sentences

_LONGEST_QUOTE = 80
_READ_CHARACTERS = 8000
_SETTLES = re.compile(
    r"\b(?:decid|agree|prefer|remember|always|never|must|instead|because|fixed|deadline)|决定|记住|必须|不要|因为|喜欢",
    re.IGNORECASE,
)
_ANNOUNCES = re.compile(r"(?:let me|let's see|i'll|now i|here's|here is)\b|.*[:：?？]\Z", re.IGNORECASE)


class Quote(NamedTuple):
    speaker: str
    text: str
    turn: Turn | None = None

    @property
    def line(self) -> str:
        return f"{self.speaker}: {self.text}"


def quotes_in(turns: Iterable[Turn]) -> Iterator[Quote]:
    for turn in turns:
        for sentence in sentences(turn.text[:_READ_CHARACTERS]) if turn.role != "tool" else ():
            start = within_tokens(sentence, _LONGEST_QUOTE)
            yield Quote(turn.speaker or turn.role, start + "…" * (start != sentence), turn)


def quotes_of_summary(summary: str) -> list[Quote]:
    return [Quote(*line.partition(": ")[::2]) for line in summary.splitlines()]


def written(quotes: Iterable[Quote]) -> str:
    return "\n".join(quote.line for quote in quotes)


def extract(quotes: list[Quote], most_tokens: int) -> list[Quote]:
    """In the order spoken. Each pick is the quote whose terms, not covered so far, are worth most."""
    terms = [set(content_terms(quote.text)) for quote in quotes]
    spread = Counter(term for each in terms for term in each)
    # A term that recurs is a subject, unless it is in nearly every sentence.
    worth = {term: sqrt(1 + log(count)) * log(1 + len(quotes) / count) for term, count in spread.items()}
    costs = [count_tokens(quote.line) + 1 for quote in quotes]
    weights = [_weight(quote) / sqrt(cost) for quote, cost in zip(quotes, costs, strict=True)]

    def gain(index: int) -> float:
        return weights[index] * sum(sorted(worth.get(term, 0) for term in terms[index]))

    # Gains only fall, so a quote needs scoring again only when it reaches the top.
    waiting = sorted((-gain(index), index) for index in range(len(quotes)))
    picked = []
    while waiting:
        _, index = heapq.heappop(waiting)
        if costs[index] > most_tokens or not (now := gain(index)):
            continue
        if waiting and now < -waiting[0][0]:
            heapq.heappush(waiting, (-now, index))
            continue
        picked.append(index)
        most_tokens -= costs[index]
        for term in terms[index]:
            worth.pop(term, None)
    return [quotes[index] for index in sorted(picked)]


def _weight(quote: Quote) -> float:
    """What a person said and what settles something count for more; questions and lead-ins for less."""
    weight = 1.0 if quote.speaker == "assistant" else 1.5
    return weight * (1.5 if _SETTLES.search(quote.text) else 0.6 if _ANNOUNCES.match(quote.text) else 1)
