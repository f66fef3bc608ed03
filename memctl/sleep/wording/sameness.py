"""Whether two texts say the same."""

import re

from memctl.sleep.wording.english import VERB_FORMS, is_abbreviated, is_compound
from memctl.sleep.wording.orders import orders, said
from memctl.sleep.wording.phrases import line_of
from memctl.sleep.wording.reading import Reading
from memctl.sleep.wording.tokens import cased_tokens, plain, tokens

_REWORDED = 0.99
_EXTRA_WEIGHT = 0.2
_QUOTED = re.compile(r"`([^`]+)`|\"([^\"]+)\"|《([^》]+)》|(?<!\w)'([^']+)'(?!\w)")
_UNIT = re.compile(r"[kmgt]i?b(?:/s|ps)?|m[wvlm]", re.IGNORECASE)
_NAMED_THINGS = ("branch", "tag", "named", "called", "namespace", "bucket", "table", "folder", "directory")
_INDEFINITE = ("a", "an", "any", "no")
_ALSO_VERBS = ("head", "default")
_DETERMINERS = ("the", "a", "an", "my", "our", "one", "this")


def similarity(fuller: Reading, other: Reading) -> float:
    """1 if only case, spacing and end punctuation differ. 0 unless `fuller` surely says all of `other`."""
    if _differ_by_case(fuller.text, other.text):
        return 0
    if fuller.tokens == other.tokens:
        return 1
    if not (fuller.rewritten and other.rewritten and other.extras <= fuller.extras):
        return 0
    if _loses_something(fuller, other) or _loses_something(other, fuller):
        return 0
    if said(fuller.terms) != said(other.terms) and orders(fuller).isdisjoint(orders(other)):
        return 0
    shared = len(said(fuller.terms)) + len(said(other.terms))
    return shared and min(shared / (shared + _EXTRA_WEIGHT * len(fuller.extras - other.extras)), _REWORDED)


def _differ_by_case(first: str, second: str) -> bool:
    """-r is not -R, nor Mb MB. A text that is in one case throughout says little of that."""
    texts = first, second
    if any(text in (text.upper(), text.title()) and " " in text for text in texts):
        return False
    careless = any(text in (text.lower(), text.capitalize()) for text in texts)
    theirs = set(cased_tokens(second))
    spellings = {token.lower(): token for token in theirs}
    for token in set(cased_tokens(first)) - theirs:
        if other := spellings.get(token.lower()):
            is_unit = _UNIT.fullmatch(token) and not (token.islower() or other.islower())
            if is_unit or token.startswith("-") or (not careless and re.search("[/_]", token)):
                return True
    return False


def _loses_something(one: Reading, other: Reading) -> bool:
    """What rewriting must not touch: quotations, names that look like words, plurals and articles."""
    line = f" {line_of(other.tokens)}"
    for quoted in _QUOTED.findall(plain(one.text)):
        if f" {line_of(tokens(''.join(quoted)))}" not in line:
            return True
    cased = ["", *cased_tokens(one.text), ""]
    for before, token, after in zip(cased, cased[1:], cased[2:], strict=False):
        word = token.lower()
        if (
            word in _INDEFINITE
            and f" the {after.lower()} " in line
            and f" {word} {after.lower()} " not in line
        ):
            return True
        if word in other.tokens:
            continue
        if token.istitle() and before not in ".:!?" and (word in VERB_FORMS or word == "a"):
            return True
        if is_compound(word) and f" {word.replace('-', ' ')} " not in line:
            return True
        if not {before.lower(), after.lower()}.isdisjoint(_NAMED_THINGS) and is_abbreviated(word):
            return True
        is_noun = before.lower() in _DETERMINERS and word not in _ALSO_VERBS
        if is_noun and not {f"{word}s", word[:-1]}.isdisjoint(other.tokens):
            return True
    return False
