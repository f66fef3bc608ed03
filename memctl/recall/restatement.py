"""Noticing that a newer memory gives another value for the same fact, though nobody linked the two."""

import re
from collections.abc import Collection
from functools import lru_cache

from memctl.model.items import Memory
from memctl.model.terms import content_terms

_LONGEST_FACT = 400
_CHANGE = re.compile(
    r"\b(?:now|no longer|anymore|instead|moved|changed|switched|migrated|replaced|renamed|postponed"
    r"|rescheduled|upgraded|downgraded|raised|lowered|increased|reduced|bumped|updated|took over)\b"
    r"|改[为成到用]|换[成到了]|搬[到去]|现在|不再|调整|変更|変わ|변경|바뀌",
    re.IGNORECASE,
)
# One can like many things and go to many places, so another of these replaces nothing.
_ADDS_UP = re.compile(
    r"\b(?:likes?|loves?|enjoys?|hates?|knows?|speaks?|plays?|allergic|also|too|another"
    r"|was|were|had|did|went|met|saw|got|took|made|bought|(?<!is )[a-z]{3,}ed)\b|喜欢|过敏|[也了]",
    re.IGNORECASE,
)
# A change is seldom told with the verb that the old state was: "we use", then "we switched to".
_STATES = frozenset(content_terms("use live work run"))
_NUMBER = re.compile(r"\d")


def restates(newer: Memory, older: Memory, asked: Collection[str], alike: float) -> bool:
    """`asked` are the query's terms, and `alike` is the cosine of the two memories, or 0 if not known."""
    if newer.created_at <= older.created_at or (newer.user, newer.speaker) != (older.user, older.speaker):
        return False
    if max(len(newer.text), len(older.text)) > _LONGEST_FACT or newer.text.endswith("?"):
        return False
    new, old = _terms(newer.text), _terms(older.text)
    shared, dropped = new & old, old - new
    if not dropped or not new - old:
        return False
    missed = dropped.intersection(asked)
    if _CHANGE.search(newer.text):
        # "I moved to Lisbon" answers where I live without that word, but not what I did in Berlin.
        if missed:
            return missed <= _STATES and (
                bool(shared.intersection(asked)) or (alike >= 0.4 and len(old) <= 3)
            )
        return alike >= 0.6 or len(shared) >= len(old) / 3
    # A query that names what only the older one says is asking for the older one.
    if missed or not shared or _ADDS_UP.search(newer.text):
        return False
    if _values(dropped) and _values(new - old):
        return len(shared) >= 0.66 * min(len(new - _values(new)), len(old - _values(old)))
    # With no word of change and no figure, the query must be about what the two have in common.
    swapped = len(new) <= len(old) and len(shared) >= len(old) / 2
    return swapped and bool(shared.intersection(asked) or alike >= 0.75)


@lru_cache(maxsize=1024)
def _terms(text: str) -> frozenset[str]:
    return frozenset(content_terms(text))


def _values(terms: frozenset[str]) -> frozenset[str]:
    return frozenset(filter(_NUMBER.search, terms))
