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
from memctl.model.turns import Turn, count_tokens
from memctl.sessions.prose import sentences

ASKED_FOR = 0.7
_LONGEST_STATEMENT = 70
_LONGEST_REQUEST = 250
# A longer turn is mostly pasted material, whose sentences are not the user's own.
_LONGEST_OWN_TURN = 500
_OPENER = re.compile(r"(?:an?|all|always|do|don|every|from|i|if|in|my|never|our|the|use|we|when)(?:'\w+)?")
_HAN = re.compile("[\u4e00-\u9fff]")
_QUOTED_LINE = re.compile(r"^[ \t]*>.*", re.MULTILINE)
_QUOTATION = re.compile(r'"[^"]{20,}"|“[^”]{8,}”|「[^」]{8,}」')
_NOT_PROSE = re.compile(r"[{}]|;\Z|\A(?:\$|//|\w*(?:Error|Exception)\b|(?i:error|warning|fatal|todo)\b\S*:)")
_OPT_OUT = re.compile(
    r"[/#]nomem\b|\b(?:don't|do not|no need to) (?:remember|save|store|record) (?:this|that|it)\b"
    r"|off the record|(?:不用|不要|别|不必)记(?![错混])",
    re.IGNORECASE,
)


def distil(turn: Turn) -> Iterator[Candidate]:
    text = _QUOTED_LINE.sub("", turn.text)
    if _OPT_OUT.search(text.replace("’", "'")):
        return
    found = sentences(text)
    only_requests = turn.role != "user" or turn.tokens > _LONGEST_OWN_TURN
    asked = corrects = pasted = False
    for index, sentence in enumerate(found):
        language = chinese.CHINESE if _HAN.search(sentence) else english.ENGLISH
        plain = sentence.replace("’", "'")
        corrects = corrects or bool(language.correction.match(plain))
        start = _after(language.lead_in, plain, 0)
        request = (language.request if turn.role == "user" else language.lesson).match(plain, start)
        if request or asked:
            statement = sentence[_after(language.lead_in, plain, request.end() if request else start) :]
            if request and not statement.strip(" .!。！"):
                # "Remember this:" points forward, and "Remember that." back.
                asked = sentence.endswith((":", "：")) or index == 0
                statement = "" if asked else found[index - 1]
            else:
                asked = asked and bool(re.search(r"^\s*(?:[-*]|\d+[.)])\s", text, re.MULTILINE))
            if request and request[0].lower().startswith(("can", "could")):
                statement = statement.rstrip("?")
            kind = _requested(statement, language, plainly=not request or request[0].rstrip()[-1] in ":：")
            importance = ASKED_FOR
        elif only_requests or pasted:
            continue
        else:
            statement, importance = sentence[start:], 0.5
            kind = _stated(statement.replace("’", "'"), language, corrects)
            pasted = bool(language.introduces_paste.search(plain))
        if kind and REDACTED not in statement:
            yield Candidate(
                text=_tidied(statement),
                kind=kind,
                turns=(turn.number,),
                importance=importance,
                corrects=corrects or bool(CHANGE.search(statement)),
            )


def _after(pattern: re.Pattern[str], text: str, start: int) -> int:
    while (found := pattern.match(text, start)) and found.end() > start:
        start = found.end()
    return start


def _requested(statement: str, language: Language, *, plainly: bool) -> Kind | None:
    """After "remember:" anything goes. After "remember to", a passing chore does not."""
    if not content_terms(statement) or count_tokens(statement) > _LONGEST_REQUEST:
        return None
    if not plainly and (language.doubtful.search(statement) or language.dangling.search(statement)):
        return None
    if not plainly and language.passing.search(statement):
        return None
    return language.kind_of(statement) or "fact"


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
