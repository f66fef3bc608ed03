"""A text as terms, in whichever language it is."""

import re
from typing import NamedTuple

from memctl.sleep.wording import chinese, english
from memctl.sleep.wording.tokens import tokens

NEGATIONS = frozenset(("NOT", "FORBID", "NEEDLESS", "no", "without", "nobody", "none"))
UNSAID = frozenset(("THE", "A", "POSS", "AT", ",", '"', "`", "《", "》"))
"""These guide the rewriting, and are not compared."""
_MOST_TOKENS = 300
_LINKS = "IS ED ROLE WE YOU MUST SHOULD DOING will there to with by of for as on in at 被 把 在 对 担任"
_LIGHT_VERBS = """store save keep run set locate schedule hold happen host listen start live use have deploy
work send go write 用 做 有 存 运行 举行 开始 托管"""
# What `orders` may add or take away, so it must not be in the key by which repeats find each other.
_MOVABLE = UNSAID.union(_LINKS.split(), (f"V_{verb}" for verb in _LIGHT_VERBS.split()))
# After a negation these say a great deal: "not always", "not all", "does not own".
_DEGREES = re.compile(
    "O_(all|always|both|very|each|exactly|automatically|still|owning|keeping|lasting|taking)"
)
# These add nothing, so the text that stays need not have them.
_EMPTY = frozenset(
    f"O_{word}"
    for word in [
        "in",
        "each",
        "then",
        "through",
        "any",
        "topic",
        "once",
        "just",
        "a",
        "when",
        "from",
        "名",
        "位",
        "台",
        "辆",
        "只",
    ]
)
_OF_THE_NEXT = ("O_all", "O_both", "O_very", "O_exactly")


class Reading(NamedTuple):
    text: str
    tokens: list[str]
    terms: list[str]
    extras: frozenset[str]
    """Words that add to what is said without changing it, such as `currently`."""
    rewritten: bool
    """False in other languages than English and Chinese, whose terms are their tokens."""

    def key_terms(self) -> list[str]:
        """Texts that say the same have the same of these, in some order."""
        # Without their endings, since `orders` turns "is backed by" into "backs".
        return [t.rstrip("des") if t.isalpha() else t for t in self.terms if t not in _MOVABLE]


def read(text: str) -> Reading:
    given = tokens(text)
    language = chinese if chinese.is_chinese(text) else english if english.is_english(given) else None
    if language is None or len(given) > _MOST_TOKENS:
        return Reading(text, given, given, frozenset(), rewritten=False)
    found = language.terms(given)
    terms: list[str] = []
    extras = set()
    for at, term in enumerate(found):
        if term == "," and terms and terms[-1] in NEGATIONS:
            # Other commas are not compared, but this one ends what is denied.
            terms.append(";")
        elif not term.startswith("O_"):
            terms.append(term)
        elif _DEGREES.fullmatch(term) and not NEGATIONS.isdisjoint(found[:at]):
            terms.append(term[2:])
        elif term == "O_automatically":
            extras.add(f"{term} {_nearest_verb(found, at)}")
        elif term == "O_both" and found[at + 2 : at + 3] == ["and"]:
            continue
        elif term in _OF_THE_NEXT:
            after = (each for each in found[at + 1 :] if each not in _MOVABLE and not each.startswith("O_"))
            extras.add(f"{term} {next(after, '')}")
        elif term not in _EMPTY:
            extras.add(term)
    return Reading(text, given, terms, frozenset(extras), rewritten=True)


def _nearest_verb(terms: list[str], at: int) -> str:
    """The one right after an adverb, or else the last before it."""
    nearby = [*terms[at + 1 : at + 3], *reversed(terms[:at]), *terms[at + 1 :]]
    return next((term for term in nearby if term.startswith("V_")), "".join(terms[at + 1 : at + 2]))
