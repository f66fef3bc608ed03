"""Splitting text into the terms that the keyword index holds.

Words are folded and stemmed. A code-like token counts whole and by its parts. Scripts that are written
without spaces count by characters and by pairs of characters.
"""

import re
import threading
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import pairwise
from typing import Any

from memctl.model import stop_words

_LONGEST_TERM = 80
_HAN = "\u3005\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003134f"
_HANGUL = "\uac00-\ud7a3"
# Katakana, hiragana, then Thai, Lao, Burmese and Khmer.
_UNSPACED = (_HAN, _HANGUL, "\u30a1-\u30fa\u30fc", "\u3041-\u3096", "\u0e01-\u0eff\u1000-\u109f\u1780-\u17d3")
_UNSPACED_RUN = re.compile("(" + "|".join(f"[{script}]+" for script in _UNSPACED) + ")")
_HAN_CHARACTER = re.compile(f"[{_HAN}]")
_HANGUL_CHARACTER = re.compile(f"[{_HANGUL}]")

# `\w` leaves out the vowel signs of Indic scripts.
_WORD = r"[\w\u0900-\u0963\u0966-\u0dff]+"
_TOKEN = re.compile(rf"{_WORD}(?:(?:[-./@]|::?){_WORD})*(?:\+\+|#(?!\w))?")
_JOINER = re.compile(r"[-./@:_+#]+")
_HUMP = re.compile(r"(?<=[a-z0-9])(?=[A-Z][a-z])|(?<=[a-z]{2})(?=[A-Z])|(?<=[A-Z]{2})(?=[A-Z][a-z]{2})")
_NAME_AND_NUMBER = re.compile(r"([a-z]{2,})([0-9]+)|([0-9]+)([a-z]{2,})")
_CLITIC = re.compile(r"(?<=\w)['’](?:s|m|d|re|ve|ll)\b|\b[a-z]{1,7}n['’]t\b", re.IGNORECASE)
_SYMBOL = re.compile(r"""[^\w\s.,'"\x00-\x1f\x7f\ud800-\udfff]""")

# Accents, Hebrew and Arabic vowel points, and characters that are never seen.
_MARK = re.compile("[\u0300-\u036f\u0591-\u05bd\u064b-\u065f\u00ad\u200b-\u200f\u2060\ufe00-\ufe0f\ufeff]")
_PLAIN_LETTERS = str.maketrans({"ł": "l", "ø": "o", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe", "‐": "-"})
_STEMMERS = {"CYRILLIC": "russian", "GREEK": "greek", "ARABIC": "arabic", "DEVANAGARI": "hindi"}
_ROLES = ("user", "assistant", "system", "tool", "human", "ai", "agent", "developer")
_stemming = threading.Lock()


def index_terms(text: str) -> list[str]:
    """Every term by which a text can be found, in order and with repeats."""
    spaced, runs = _split(text)
    terms = [term for token in _TOKEN.findall(spaced) for term, _ in _token_terms(token)]
    for run in runs:
        terms += [*run, *_pairs(run)]
    return terms + _SYMBOL.findall(spaced)


def query_terms(text: str) -> list[str]:
    """The distinct terms to look for. Stop words and symbols count only where there is nothing else."""
    return content_terms(text) or list(dict.fromkeys(_plain_terms(text)))


def content_terms(text: str) -> list[str]:
    """The distinct terms that say what a text is about."""
    spaced, runs = _split(text)
    terms = [term for token in _TOKEN.findall(spaced) for term, stop in _token_terms(token) if not stop]
    for run in runs:
        terms += _run_content(run)
    return list(dict.fromkeys(terms))


def speaker_terms(speaker: str | None) -> list[str]:
    """The terms of a speaker's name. A role is no name: "user permissions" is not about who spoke."""
    return [] if not speaker or fold(speaker) in _ROLES else query_terms(speaker)


def fold(text: str) -> str:
    """The text without case, accents or differences of width."""
    return _unaccented(text).casefold().translate(_PLAIN_LETTERS)


def _unaccented(text: str) -> str:
    if text.isascii():
        return text
    return unicodedata.normalize("NFC", _MARK.sub("", unicodedata.normalize("NFKD", text)))


def _split(text: str) -> tuple[str, list[str]]:
    """The part of a text that has spaces between its words, and the runs that have none."""
    pieces = _UNSPACED_RUN.split(_unaccented(text))
    return _CLITIC.sub("", " ".join(pieces[::2])), pieces[1::2]


def _plain_terms(text: str) -> list[str]:
    terms = index_terms(text)
    return [term for term in terms if not _SYMBOL.fullmatch(term)] or terms


def _pairs(run: str) -> list[str]:
    return [first + second for first, second in pairwise(run)]


def _run_content(run: str) -> Iterator[str]:
    if _HAN_CHARACTER.match(run):
        # Most Chinese characters are words in themselves.
        for phrase in _han_stop_word().split(run):
            yield from (*phrase, *_pairs(phrase))
        return
    pairs = _pairs(run)
    yield from (pair for pair in pairs if pair not in stop_words.UNSPACED)
    # A Korean word of one syllable is written together with its particle.
    if _HANGUL_CHARACTER.match(run) and len(run) <= 2 and run not in stop_words.UNSPACED:
        yield run[0]


@cache
def _han_stop_word() -> re.Pattern[str]:
    words = sorted(filter(_HAN_CHARACTER.match, stop_words.UNSPACED), key=lambda word: (-len(word), word))
    return re.compile("|".join(words))


@lru_cache(maxsize=20_000)
def _token_terms(token: str) -> tuple[tuple[str, bool], ...]:
    """Each term of a token, and whether it is a stop word."""
    whole = fold(token)
    parts = [whole, *whole.split("/")]
    for word in _JOINER.split(token):
        parts += [fold(word), *map(fold, _HUMP.split(word))]
        if both := _NAME_AND_NUMBER.fullmatch(fold(word)):
            parts += both.groups("")
    # IT, US and WHO are not stop words.
    acronym = token.isupper() and 1 < len(token) < 4
    return tuple(
        (_stem(part[:_LONGEST_TERM]), part in stop_words.SPACED and not acronym)
        for part in dict.fromkeys(parts)
        if part
    )


def _stem(word: str) -> str:
    if not word[0].isalpha() or _JOINER.search(word):
        return word
    script = unicodedata.name(word[0], "").partition(" ")[0]
    with _stemming:
        return str(_stemmer(_STEMMERS.get(script, "english")).stemWord(word)) or word


@cache
def _stemmer(language: str) -> Any:
    import Stemmer

    return Stemmer.Stemmer(language, 0)
