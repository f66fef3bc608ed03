"""Finding the names, identifiers and paths in a text, by their spelling alone."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

from memctl.model import stop_words
from memctl.model.common_words import NEVER_NAMES, OPENERS
from memctl.model.terms import fold

Kind = Literal["name", "identifier", "path"]
MOST_IN_A_TEXT = 64
LONGEST_NAME = 200
_MOST_WORDS = 4
_QUERY_START = 400
_LONGEST_PHRASE = 6
# In scripts without spaces, from U+0E00 on, a name may start and end at any character.
_QUERY_WORD = re.compile(r"[^\W\u0e00-\U0010ffff]+|\w")

# Latin, Greek and Cyrillic: the scripts whose capitals mark a name.
_ALPHABETS = "".join(map(chr, (*range(0x250), *range(0x370, 0x530), *range(0x1E00, 0x1F00))))
_CAPITAL = "".join(filter(str.isupper, _ALPHABETS))
_SMALL = "".join(filter(str.islower, _ALPHABETS)) + "\u0300-\u036f"
_CHARACTER = f"[{_CAPITAL}{_SMALL}0-9_]"
_JOINER = r"(?:[-./@\\]|::|:?\\|:/+|/\.|(?<=\b[OD])['’])"
# A token is only worth a look if it is more than small letters.
_CANDIDATE = re.compile(
    rf"""(?<!{_CHARACTER})(?![{_SMALL}]++[ ,])(?:
        `(?P<code>[^`\n]{{2,60}})`
      | [《「『](?P<title>[^《》「」『』\n]{{2,30}})[》」』]
      | (?P<token>(?:~?/\.?|\.\.?/|[.@])?{_CHARACTER}++(?:{_JOINER}{_CHARACTER}++)*+(?:\+\+|\#(?!\w))?)
    ) | (?P<katakana>[\u30a1-\u30fa][\u30a1-\u30fc]{{2,}})""",
    re.VERBOSE,
)
_WORD = re.compile(rf"(?:[OD]['’]|Ma?c)?[{_CAPITAL}][{_SMALL}]+(?:-[{_CAPITAL}][{_SMALL}]+)*")
_ACRONYM = re.compile(rf"[{_CAPITAL}]{{2,}}s?")
_NOT_CODE = re.compile(
    rf"""_+ | [~.@/]*\d[\d_./-]*[A-Za-z]{{0,3}}(?:[-/][\d.]*[A-Za-z]+)*  # 3rd, 2.5GB, 10-year-old, 2027-01-05
      | \d[\d-]+T\d+ | (?:[A-Za-z]\.)+[A-Za-z] | [A-Za-z]/[A-Za-z]  # a time, e.g, w/o
      | [{_CAPITAL}]?[{_SMALL}]*(?:-[{_SMALL}]+)*  # well-known
      | [{_CAPITAL}{_SMALL}][{_SMALL}]+\.[{_CAPITAL}][{_SMALL}]*  # a full stop without its space
      | and/or | either/or | s?he/s?he | his/her | him/her | yes/no | on/off""",
    re.VERBOSE,
)
_PATH = re.compile(
    r".*[/\\].*|.+\.(?:py|[jt]sx?|go|rs|java|rb|sh|sql|md|txt|csv|json|ya?ml|toml|ini|conf|lock)"
)
_SENTENCE_START = re.compile(r"""(?:\A|[.!?:…\n]|[\U0001f300-\U0001faff]|\s[-–—])[\s"'“‘(\[*#>•-]*\Z""")
# What follows the subject of a sentence: Alice's, Alice:, Alice owns, Alice moved, Alice and Bob.
_AFTER_SUBJECT = re.compile(
    rf"""['’]s\b | :\s | ,?\ (?:and|&|or)\ (?:[{_CAPITAL}]|her\b|his\b)
      | \ ?[\u0370-\u1fff\u3040-\ud7a3] | \ \d+(?:\.\d+)*\ (?:is|was|has)\b
      | \ (?:(?:also|only|never|always|now|still|just|often|[a-z]+ly)\ )?
          (?!(?:this|his|its|as|us|yes)\b)
          (?:[a-z]+(?:[^su\W]s|ed)|is|had|did|will|can|cannot|must|should|would|could|went|said|took|made|got
            |met|left|wrote|built|ran|won|lost|told|gave|found|bought|felt|saw|began|leads?|[a-z]+n['’]t)\b""",
    re.VERBOSE,
)


class Entity(NamedTuple):
    name: str
    kind: Kind


@lru_cache(maxsize=20_000)
def entity_key(name: str) -> str:
    """The form in which two spellings are one entity."""
    return " ".join(fold(name).split())


def entities_in(text: str) -> dict[str, Entity]:
    """The entities that a text mentions, by their keys and in order."""
    found: dict[str, Entity] = {}
    for entity in _mentions(text):
        if len(entity.name) <= LONGEST_NAME and (key := entity_key(entity.name)):
            found.setdefault(key, entity)
            if len(found) == MOST_IN_A_TEXT:
                break
    return found


def possible_keys(query: str) -> set[str]:
    """The keys that a query may name, however it is capitalised."""
    folded = entity_key(query[:_QUERY_START])
    spans = [match.span() for match in _QUERY_WORD.finditer(folded)]
    phrases = {
        folded[start:end]
        for at, (start, _) in enumerate(spans)
        for _, end in spans[at : at + _LONGEST_PHRASE]
    }
    return phrases - stop_words.SPACED | entities_in(query).keys()


def _mentions(text: str) -> Iterator[Entity]:
    words: list[re.Match[str]] = []
    for match in _CANDIDATE.finditer(text):
        spelled = match[match.lastgroup or 0]
        kind = _token_kind(spelled) if match.lastgroup == "token" else None
        if words and (kind != "name" or text[words[-1].end() : match.start()] != " "):
            yield from _name(text, words)
            words = []
        if kind == "name":
            words.append(match)
        elif kind:
            yield Entity(spelled.removeprefix("@"), kind)
        elif match.lastgroup == "code":
            yield Entity(spelled.strip(), "path" if _PATH.fullmatch(spelled) else "identifier")
        elif match.lastgroup != "token":
            yield Entity(spelled, "name")
    if words:
        yield from _name(text, words)


@lru_cache(maxsize=20_000)
def _token_kind(token: str) -> Kind | None:
    if len(token) > LONGEST_NAME or token.lower() in NEVER_NAMES:
        return None
    if _WORD.fullmatch(token):
        return "name"
    if _ACRONYM.fullmatch(token):
        # US and IT are names; NOT and THE are shouting.
        return None if len(token) > 2 and token.lower() in OPENERS else "identifier"
    if _NOT_CODE.fullmatch(token):
        return None
    return "path" if _PATH.fullmatch(token) else "identifier"


def _name(text: str, words: list[re.Match[str]]) -> Iterator[Entity]:
    """The name in a run of capitalised words. A sentence's first word has its capital anyway."""
    start = words[0].start()
    first = words[0][0].lower()
    if _SENTENCE_START.search(text, max(start - 8, 0), start):
        if len(words) == 1:
            is_name = bool(_AFTER_SUBJECT.match(text, words[0].end()))
        else:
            # Not "Visiting Paris" or "Migrated Postgres", but "Beijing Capital" and "United States".
            is_name = len(first) < 8 or not first.endswith(("ing", "ed", "ly"))
        if first in OPENERS or not is_name:
            words = words[1:]
    elif first in stop_words.SPACED and first != "will" and (len(words) == 1 or first == "the"):
        words = words[1:]
    if 0 < len(words) <= _MOST_WORDS:
        yield Entity(text[words[0].start() : words[-1].end()], "name")
