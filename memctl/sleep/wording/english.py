"""Rewriting English as terms."""

import re
from collections.abc import Iterator
from functools import lru_cache

from memctl.sleep.wording import asides, frames
from memctl.sleep.wording import english_words as words
from memctl.sleep.wording.phrases import Phrases, clock, date, rewritten, rules

_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
sixteen seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_MONTHS = "january february march april may june july august september october november december"
_DAYS = "monday tuesday wednesday thursday friday saturday sunday"
_ORDINALS = {"first": "1 th", "third": "3 th", "fourth": "4 th", "fifth": "5 th", "tenth": "10 th"}
_CONTRACTIONS = {"can't": "cannot", "won't": "will not", "it's": "it is", "that's": "that is"}
_ENDINGS = {"n't": "not", "'re": "are", "'m": "am", "'ve": "have", "'ll": "will", "'s": "'s"}
_BE = {"is": "IS", "are": "IS", "be": "IS", "was": "ED IS", "were": "ED IS", "does": "do", "has": "V_have"}


def _verb_forms() -> Iterator[tuple[str, str]]:
    bases = {verb: f"V_{entry.split('/')[0]}" for entry in words.VERBS.split() for verb in entry.split("/")}
    for verb, term in bases.items():
        stem = verb[:-1] + "i" if re.search("[^aeiou]y$", verb) else verb
        yield stem + ("es" if re.search("(s|x|sh|ch|o|i)$", stem) else "s"), term
        yield from ((each + "ed", f"ED {term}") for each in (stem.removesuffix("e"), verb + verb[-1]))
        yield from ((each + "ing", f"ING {term}") for each in (verb.removesuffix("e"), verb + verb[-1]))
    for past, verb in map(str.split, words.PAST.split(",")):
        yield past, f"ED {bases[verb]}"
    yield from bases.items()


def _other_forms() -> Iterator[tuple[str, str]]:
    for table, plural in ((words.NOUNS, "s"), (words.UNITS, "")):
        for names in (entry.split("/") for entry in table.split()):
            yield from ((name, names[0]) for name in names)
            yield from ((name + "s", names[0] + plural) for name in names)
    small = _SMALL.split()
    yield from ((name, str(value)) for value, name in enumerate(small))
    for tens, name in enumerate(_TENS.split(), 2):
        yield name, f"{tens}0"
        yield from ((f"{name}-{small[ones]}", f"{tens}{ones}") for ones in range(1, 10))
    for number, name in enumerate(_DAYS.split(), 1):
        yield from ((each, f"T_day_{number}") for each in (name, name[:3]) if each not in ("sun", "sat"))
        yield name + "s", f"every T_day_{number}"


VERB_FORMS = dict(_verb_forms())
_FORMS = dict(_other_forms()) | VERB_FORMS | _ORDINALS | _BE
_MONTH_NUMBERS = {name[:size]: n for n, name in enumerate(_MONTHS.split(), 1) for size in (3, 9)}
_MONTH = f"({'|'.join(_MONTH_NUMBERS)})"
_DAY_OF_MONTH = r"(\d\d?) (?:th )?"
_YEAR = r"(?:(?:, )?(\d{4}) )?"
_HALF = r"(am|pm|a\.m|p\.m|in the morning|in the afternoon|in the evening) (?:\. )?"


def is_compound(token: str) -> bool:
    """Such as force-push, which is also written as two words."""
    return token not in _FORMS and token != "e-mail" and bool(re.fullmatch("[a-z]{2,}(?:-[a-z]{2,})+", token))


@lru_cache(maxsize=20_000)
def _inflected(token: str) -> tuple[str, ...]:
    for ending, word in _ENDINGS.items() if "'" in token else ():
        if token in _CONTRACTIONS or (token.endswith(ending) and token != ending):
            spelled = _CONTRACTIONS.get(token) or f"{token.removesuffix(ending)} {word}"
            return tuple(term for each in spelled.split() for term in _inflected(each))
    if is_compound(token):
        return tuple(term for part in token.split("-") for term in _inflected(part))
    return tuple(_FORMS.get(token, token).split())


def _spelled_out(given: list[str]) -> list[str]:
    return [term for token in given for term in _inflected(token)]


def _clock(found: re.Match[str]) -> str:
    half = found[3] and ("am" if found[3].startswith(("a", "in the m")) else "pm")
    return clock(int(found[1]), int(found[2] or 0), half)


_NUMBERS = rules(
    (r"\d{1,3}(?:,\d{3})+ ", lambda found: found[0].replace(",", "")),
    (r"(\d+) (hundred|thousand) ", lambda found: f"{found[1]}{'00' if found[2] == 'hundred' else '000'} "),
    (r"(\d+) million ", r"\g<1>000000 "),
    (r"(\d+) (?:st|nd|rd) ", r"\1 th "),
    (r"(\d+) - (?=[a-z])", r"\1 "),
    (r"(\d+) s ", r"\1 second "),
    (r"(\d+) h ", r"\1 hour "),
    (r"(?<=[$€£] )(\d+) k ", r"\g<1>000 "),
    (r"£ ([\d.]+) ", r"\1 pounds "),
    (r"\$ ([\d.]+) ", r"\1 dollars "),
    (r"€ ([\d.]+) ", r"\1 euros "),
    (r"(?:version |v)(?=\d)", "O_version "),
    (rf"(\d\d?)(?::(\d\d))? {_HALF}", _clock),
    (r"(\d\d?):(\d\d) ()", lambda found: clock(int(found[1]), int(found[2]), None)),
    (r"(?<=at )(\d\d?) (?=$|on |every |o'clock |, )", r"T_clock_\1:00 "),
    (r"(\d{4})-(\d\d)-(\d\d) ", lambda found: date(found[1], found[2], found[3])),
    (
        rf"(?:the )?{_DAY_OF_MONTH}(?:of )?{_MONTH} {_YEAR}",
        lambda found: date(found[3], _MONTH_NUMBERS[found[2]], found[1]),
    ),
    (
        rf"{_MONTH} (?:the )?{_DAY_OF_MONTH}{_YEAR}",
        lambda found: date(found[3], _MONTH_NUMBERS[found[1]], found[2]),
    ),
)
_AM = rules(("(?<=i )am ", "IS "))
_PHRASES = Phrases(words.PHRASES, lambda phrase: _spelled_out(phrase.split()))
_GRAMMAR = rules(
    (r"' ", "POSS "),
    (r"^THE team (?=V_)", "WE "),
    (r"(?:on )?every (other )?T_day_", lambda found: f"T_every_{'other_' * bool(found[1])}"),
    (r"(?:at|on|in) (O_am )?(?=T_)", r"\1AT "),
    (r"(?:in )?(last|next|this) (day|week|month|year|quarter|T_day_.) ", r"T_relative_\1_\2 "),
    (r"of T_every_month ", "of THE month "),
    (
        r"(?<!AT )(?<!THE )(?<!A )(?<!by )(?<!until )(?<!since )(?<!from )(?<!to )"
        r"(?=T_(?:every|relative|part)\S+ (?!POSS ))",
        "AT ",
    ),
    (rf"{_MONTH} of (?=\d{{4}} )", r"\1 "),
    (r"in (\d{4}) ", r"AT T_year_\1 "),
    (r"(?:at|on|during) (?=startup |V_boot |login |checkout )", "at "),
    (r"(?:in|on) (?=THE (?:\S+ ){0,2}team )", "on "),
    (r"(?:at|on) port ", "on port "),
    (r"V_get (?=ED )", "IS "),
    (r"^every ((?:[a-z]\S* )??[a-z]\S*) (?=V_|MUST |SHOULD |IS )", r"O_all \1s "),
    (r"(V_say|V_think|V_believe) that ", r"\1 "),
    (r"on (?=staging |production )", "in "),
    (r"IS (NOT )?((?:O_\w+ )*)ING ", r"\1\2"),
    (r"(?:by )?ING V_use (?<!^ING V_use )", "with "),
    (r"IS (?=V_(?:set|run|put|read|reset) )", "IS ED "),
    # "Has lived in Paris" still does, and "lived in Paris" no longer does.
    (r"(?<!ED )V_have been (?=ED )", "ED IS "),
    (r"(?<!ED )V_have (?=ED V_(?!live|work|own|use|know|lead|manage|maintain|like|study|teach|play))", ""),
    (r"(V_like|V_prefer|V_start) to (?=V_)", r"\1 ING "),
    (r"(before|after|when) (?:ING|YOU|WE) (?=V_)", r"\1 "),
    (r"(V_prefer (?:(?!to |over )\S+ )+)(?:to|over|NOT) (?!V_)", r"\1over "),
    (r"V_have A (\S+) allergy $", r"IS allergic to \1 "),
    (r"^((?:(?!IS |: )\S+ )+)[:=] (?!.*(?:IS|:) )", r"\1IS "),
)
_FOREIGN = frozenset(words.FOREIGN.split())
_ALSO_FOREIGN = frozenset(("a", "an", "no", "was", "also", "per", "via", "will", "do"))


def is_english(given: list[str]) -> bool:
    """These rules would do harm elsewhere: Spanish marks an object with `a`, and German 1,000 is one."""
    return _FOREIGN.isdisjoint(given) and any(
        token in _FORMS
        or token in _PHRASES
        or token in ("at", "of", "with", "for", ":", "to", "i", "i'm", "don't", "from", "this", "that")
        for token in given
        if token not in _ALSO_FOREIGN
    )


def is_abbreviated(token: str) -> bool:
    """Whether it is read as a longer word, as `prod` is. As the name of a branch it is not that word."""
    return any(term.islower() and len(term) > len(token) for term in _PHRASES.replaced(_inflected(token)))


def names_unified(given: list[str]) -> list[str]:
    """For the English words in another language's text."""
    return [term for token in given for term in (_PHRASES.replaced([token]) if len(token) > 2 else [token])]


def terms(given: list[str]) -> list[str]:
    found = rewritten(_spelled_out(rewritten(given, asides.ENGLISH)), _AM)
    if any(term[-1].isdigit() for term in found):
        found = rewritten(found, _NUMBERS)
    return rewritten(_PHRASES.replaced(found), frames.ENGLISH + _GRAMMAR)
