"""The default distiller. It goes by wording alone, and would rather miss a memory than store junk.

A sentence is kept if it was asked to be, or if it has the form of something lasting and no sign of
being a question, a supposition, a passing matter or a reference to what was said before.
"""

import re
from collections.abc import Iterator

from memctl.intake import chinese, english
from memctl.intake.language import Language
from memctl.intake.wording import CHANGE
from memctl.model.credentials import REDACTED
from memctl.model.intakes import Candidate, Kind
from memctl.model.terms import content_terms
from memctl.model.turns import Role, Turn, count_tokens
from memctl.sessions.prose import sentences

ASKED_FOR = 0.7
_LONGEST_STATEMENT = 70
_LONGEST_REQUEST = 1000
_MOST_LISTED = 50
# A longer turn is mostly pasted material, whose sentences are not the user's own.
_LONGEST_OWN_TURN = 500
_OPENER = re.compile(r"(?:an?|all|always|do|don|every|from|i|if|in|my|never|our|the|use|we|when)(?:'\w+)?")
_HAN = re.compile("[\u4e00-\u9fff]")
_QUOTED_LINE = re.compile(r"^[ \t]*>.*", re.MULTILINE)
_LIST_ITEM = re.compile(r"^[ \t]*(?:[-*]|\d+[.)]) ", re.MULTILINE)
_QUOTATION = re.compile(r'"[^"]{20,}"|“[^”]{8,}”|「[^」]{8,}」')
_NOT_PROSE = re.compile(r"[{}]|;\Z|\A(?:\$|//|\w*(?:Error|Exception)\b|(?i:error|warning|fatal|todo)\b\S*:)")
_OPT_OUT = re.compile(
    r"[/#]nomem\b|\b(?:don't|do not|no need to) (?:remember|save|store|record) (?:this|that|it)\b"
    r"|off the record|(?:不用|不要|别|不必)记(?![错混])",
    re.IGNORECASE,
)


def distil(turn: Turn) -> Iterator[Candidate]:
    text = _QUOTED_LINE.sub("", turn.text)
    if _OPT_OUT.search(_plain(text)):
        return
    found = sentences(text)
    corrects = any(_language(each).correction.match(_plain(each)) for each in (text, *found))
    requested = dict(_requests(found, turn.role, is_list=bool(_LIST_ITEM.search(text))))
    is_own = turn.role == "user" and turn.tokens <= _LONGEST_OWN_TURN
    for index, sentence in enumerate(found):
        language = _language(sentence)
        statement = requested.get(index) or _without_lead_in(sentence)
        if index in requested:
            kind = (language.kind_of(_plain(statement)) or "fact") if requested[index] else None
        else:
            kind = _stated(_plain(statement), language, corrects) if is_own else None
            is_own = is_own and not language.introduces_paste.search(sentence[: 4 * _LONGEST_STATEMENT])
        if kind and REDACTED not in statement:
            yield Candidate(
                text=_tidied(statement),
                kind=kind,
                turns=(turn.number,),
                importance=ASKED_FOR if index in requested else 0.5,
                corrects=corrects or bool(CHANGE.search(statement)),
            )


def _requests(found: list[str], role: Role, *, is_list: bool) -> Iterator[tuple[int, str]]:
    """What each sentence was asked to be kept as; empty where the request is not worth granting."""
    for index, sentence in enumerate(map(_without_lead_in, found)):
        language = _language(sentence)
        request = (language.request if role == "user" else language.lesson).match(_plain(sentence))
        if not request:
            continue
        rest = sentence[request.end() :]
        if not rest.strip(" .!。！"):
            # "Remember this:" points forward, and "Remember that." back.
            forward = sentence.endswith((":", "：")) or index == 0
            meant = range(index + 1, len(found))[: _MOST_LISTED if is_list else 1] if forward else [index - 1]
            yield index, ""
            yield from ((each, _granted(found[each], plainly=forward)) for each in meant)
        elif rest.startswith(",") and request[0].lower() == "remember":
            # A figure of speech more often than a request.
            statement = _without_lead_in(rest)
            yield index, statement if _stated(_plain(statement), language, corrects=False) else ""
        else:
            is_polite = request[0].lower().startswith(("can", "could"))
            plainly = request[0].endswith((":", "："))
            yield index, _granted(rest.rstrip("?") if is_polite else rest, plainly=plainly)


def _granted(asked: str, *, plainly: bool) -> str:
    """After "remember:" anything goes. After "remember that", a question or a passing matter does not."""
    statement = _without_lead_in(asked)
    language = _language(statement)
    if count_tokens(statement) > _LONGEST_REQUEST or not content_terms(statement):
        return ""
    objections = () if plainly else (language.doubtful, language.dangling, language.passing)
    return "" if any(each.search(_plain(statement)) for each in objections) else statement


def _language(text: str) -> Language:
    return chinese.CHINESE if _HAN.search(text) else english.ENGLISH


def _plain(text: str) -> str:
    return text.replace("’", "'")


def _without_lead_in(sentence: str) -> str:
    lead_in, plain, start = _language(sentence).lead_in, _plain(sentence), 0
    while found := lead_in.match(plain, start):
        start = found.end()
    return sentence[start:]


def _stated(statement: str, language: Language, corrects: bool) -> Kind | None:
    if count_tokens(statement) > _LONGEST_STATEMENT or _NOT_PROSE.search(statement):
        return None
    own = _QUOTATION.sub("…", statement)
    if len(content_terms(own)) < 2 or language.doubtful.search(own) or language.dangling.search(own):
        return None
    if language.passing.search(own) and not language.standing.search(own):
        return None
    kind = language.kind_of(own)
    return kind or ("fact" if corrects and language.corrected.search(own) else None)


def _tidied(statement: str) -> str:
    statement = statement.strip().rstrip("!！").strip()
    first = statement.split()[0]
    # Only a plain word gets a capital: `pnpm` and `iOS` are names.
    return statement[0].upper() + statement[1:] if _OPENER.fullmatch(first) else statement
