"""How a new statement stands to an older one, going by their words.

A wrong update retires something true, so only clear cases count. In doubt, both stay.
"""

import re
from functools import lru_cache
from itertools import takewhile
from typing import Literal, NamedTuple

from memctl.model.terms import content_terms, fold

Relation = Literal["repeats", "replaces", "refines"]

CHANGE = re.compile(
    r"\b(?:actually|correction|now|no longer|any ?more|instead|moved|changed|switched|renamed|rescheduled)\b"
    r"|改成|改为|改到|改用|换成|换到|挪到|搬到|现在|不再|更正|纠正",
    re.IGNORECASE,
)
_ADDS = re.compile(r"\b(?:also|too|as well|another|both)\b|也|还|另外")
_NEGATION = re.compile(r"\b(?:not|never|no longer|no|cannot|avoid)\b|n't\b|不再|不要|不能|不许|禁止|别|不|没")
_FILLER = re.compile(
    r"\b(?:a|an|the|please|always|really|actually|now|any ?more|do|does|did|we|our|i|my|user(?:'s)?|has|have"
    r"|been|should|is|are|am|at|to|moved|changed|switched|rescheduled)\b|'(?:m|re|ve)\b"
    r"|改成|改为|改到|换成|换到|挪到|现在|我们|[我请的了是为在都]"
)
_VALUE = re.compile(
    r"\d+(?:[.:/-]\d+)*(?: ?[ap]m\b|[点号]半?)?|\b(?:mon|tues|wednes|thurs|fri|satur|sun)days?\b"
    r"|(?:周|星期)[一二三四五六日天]|[一二两三四五六七八九十]+点半?"
)
_TOKEN = re.compile(
    rf"(?P<value>{_VALUE.pattern})|[a-z][a-z0-9]*(?:[._/-][a-z0-9]+)*[+#]*|[^\W\u2e80-\U0010ffff]+|\w"
)
_EQUATES = re.compile(r"\b(?:is|are)\b|是|为")
_HAS_ONE_VALUE = re.compile(
    r"(?:my|the user's) (?:name|time ?zone|editor|shell|email|favou?rite \w+) is |(?:i|the user) lives? in "
    r"|我住在|我的(?:名字|时区|邮箱)是"
)
_DISPLACED = re.compile(r"(?:\binstead of|\brather than|, not|而不是|,不是|,不用|,不要用)(.+)")


class _Words(NamedTuple):
    plain: str
    words: list[str]
    """In order, without a plural's ending, filler or negation. A value starts with `=`."""
    negated: bool
    subject: frozenset[str]


def relation(new: str, old: str, *, corrects: bool) -> Relation | None:
    ours, theirs = _words(new), _words(old)
    if ours.plain == theirs.plain:
        return "repeats"
    if not (ours.words and theirs.words):
        return None
    if ours.words == theirs.words:
        if ours.negated and theirs.negated:
            return "repeats" if _denied(ours) == _denied(theirs) else None
        return "repeats" if ours.negated == theirs.negated else "replaces"
    if not _ADDS.search(ours.plain) and _replaces(ours, theirs, corrects or bool(CHANGE.search(new))):
        return "replaces"
    shared = ours.subject & theirs.subject
    return "refines" if len(shared) >= max(2, 0.6 * len(theirs.subject)) else None


def overlap(one: str, other: str) -> float:
    first, second = _words(one).subject, _words(other).subject
    return len(first & second) / max(1, len(first | second))


def _denied(statement: _Words) -> list[list[str]]:
    return [_words(part).words for part in _NEGATION.split(statement.plain)]


def _replaces(ours: _Words, theirs: _Words, is_change: bool) -> bool:
    if displaced := _DISPLACED.search(ours.plain):
        dropped, kept = _words(displaced[1]).words, _words(ours.plain[: displaced.start()]).words
        before = _words(_DISPLACED.sub("", theirs.plain))
        fits = set(before.words) <= {*dropped, *kept} and not before.negated
        if fits and set(before.words) - set(kept):
            return True
        ours = _words(ours.plain[: displaced.start()])
    if ours.negated or theirs.negated or ours.words == theirs.words:
        return False
    one_value = [_HAS_ONE_VALUE.match(each.plain) for each in (ours, theirs)]
    if one_value[0] and one_value[1] and one_value[0][0] == one_value[1][0]:
        return True
    same = sum(takewhile(bool, map(str.__eq__, ours.words, theirs.words, strict=False)))
    new_end, old_end = ours.words[same:], theirs.words[same:]
    if not (same and new_end and old_end) or new_end[1:] != old_end[1:]:
        return False
    if new_end[0].startswith("=") and old_end[0].startswith("="):
        # A number before the verb, as in "server 2 is in Paris", names another subject.
        verb = _EQUATES.search(ours.plain)
        if verb and new_end[0][1:] not in ours.plain[verb.end() :].replace(" ", ""):
            return False
        return is_change or bool(verb and _EQUATES.search(theirs.plain))
    return is_change and same >= 2 and len(new_end) == 1


@lru_cache(maxsize=4096)
def _words(text: str) -> _Words:
    plain = " ".join(fold(text).replace("’", "'").split()).rstrip(".!。")
    bare = _FILLER.sub(" ", _NEGATION.sub(" ", plain))
    words = [
        f"={found[0].replace(' ', '').removesuffix('s')}" if found["value"] else found[0].removesuffix("s")
        for found in _TOKEN.finditer(bare)
    ]
    return _Words(plain, words, bool(_NEGATION.search(plain)), frozenset(content_terms(plain)))
