"""Replacing phrases and patterns among terms."""

import re
from collections.abc import Callable, Iterable, Sequence

Replacement = str | Callable[[re.Match[str]], str]
Rule = tuple[re.Pattern[str], Replacement]


class Phrases:
    """From entries such as `terms = phrase | phrase`, parted by semicolons or line breaks."""

    def __init__(self, table: str, read: Callable[[str], list[str]]) -> None:
        self._meanings: dict[tuple[str, ...], list[str]] = {}
        self._longest: dict[str, int] = {}
        for entry in filter(str.strip, re.split("[;\n]", table)):
            meaning, _, spellings = entry.partition("=")
            for phrase in (tuple(read(each.strip())) for each in spellings.split("|")):
                self._meanings[phrase] = meaning.split()
                self._longest[phrase[0]] = max(self._longest.get(phrase[0], 0), len(phrase))

    def __contains__(self, term: str) -> bool:
        return (term,) in self._meanings

    def replaced(self, terms: Sequence[str]) -> list[str]:
        """From left to right, the longest phrase first."""
        result: list[str] = []
        at = 0
        while at < len(terms):
            for length in range(self._longest.get(terms[at], 0), 0, -1):
                if (meaning := self._meanings.get(tuple(terms[at : at + length]))) is not None:
                    break
            else:
                length, meaning = 1, [terms[at]]
            result += meaning
            at += length
        return result


def rules(*entries: tuple[str, Replacement]) -> list[Rule]:
    """Patterns over a line of terms, in which a space follows each term. They start where a term does."""
    return [(re.compile(rf"(?<!\S)(?:{pattern})"), replacement) for pattern, replacement in entries]


def line_of(terms: Iterable[str]) -> str:
    return " ".join((*terms, ""))


def rewritten(terms: Iterable[str], by: Sequence[Rule]) -> list[str]:
    line = line_of(terms)
    for pattern, replacement in by:
        line = pattern.sub(replacement, line)
    return line.split()


def clock(hour: int, minute: int, half: str | None) -> str:
    """`half` is `am`, `pm` or None."""
    if half and 1 <= hour <= 12:
        hour = hour % 12 + 12 * (half == "pm")
    return f"{'O_am ' * (half == 'am')}T_clock_{hour}:{minute:02} "


def date(year: str | None, month: str | int, day: str) -> str:
    return f"T_date_{year or ''}-{int(month)}-{int(day)} "
