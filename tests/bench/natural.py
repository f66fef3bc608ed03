"""A large store of sentences that people wrote, and questions that some of them answer.

The bulk is the docstrings of the standard library and the installed packages, so it differs a little from one
environment to the next.
"""

import random
import re
import sys
from pathlib import Path

from tests.bench.notes import questions_about
from tests.bench.recall_sets import DATA, conversations, everyday_case, turns_case, unrelated_prompts
from tests.bench.shortlists import Asked

_DOCSTRING = re.compile(r'"""(.*?)"""', re.DOTALL)
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n\s*\n")
_PROSE = re.compile(r"[A-Z][a-z]*,? [\w ,'`()/-]{25,160}[.!?]", re.ASCII)
_NOT_WORDING = re.compile(r"`+[^`]*`+|[^a-z ]")


def memories(count, locomo):
    answering = [
        {**memory, **{key: f"{n}-{memory[key]}" for key in ("external_id", "session") if key in memory}}
        for n, case in enumerate(_conversations(locomo))
        for memory in case.memories
    ]
    answering = _facts().memories + answering
    return [{"text": text} for text in sentences(count - len(answering))] + answering


def questions(count, locomo, half=0):
    """`count` of each kind. Half 0 is for reporting and half 1 for tuning."""
    kinds = {
        "everyday facts": [Asked(*each) for each in _facts().questions],
        "LoCoMo": [
            Asked(query, frozenset(f"{n}-{turn}" for turn in evidence))
            for n, case in enumerate(_conversations(locomo))
            for query, evidence in case.questions
        ],
        "words of a memory": [Asked(query) for query in questions_about(sentences(1000), 500)],
        "unrelated prompts": [Asked(prompt) for prompt in unrelated_prompts()],
    }
    for asked in kinds.values():
        random.Random(1).shuffle(asked)
    return {kind: asked[half::2][:count] for kind, asked in kinds.items() if asked}


def _facts():
    return everyday_case(DATA / "fitting-facts.jsonl", [])


def _conversations(locomo):
    return [turns_case(each) for each in conversations(locomo)] if locomo else []


def sentences(count):
    """No two differ only in code, figures or punctuation."""
    found = {}
    folders = {Path(each) for each in sys.path if "lib" in Path(each).parts}
    files = sorted({path for folder in folders for path in folder.rglob("*.py")})
    random.Random(1).shuffle(files)
    for path in files:
        if len(found) >= count:
            return list(found.values())[: max(count, 0)]
        for docstring in _DOCSTRING.findall(path.read_text("utf-8", errors="replace")):
            for piece in _SENTENCE_END.split(docstring):
                if _PROSE.fullmatch(sentence := " ".join(piece.split())):
                    found.setdefault(_NOT_WORDING.sub("", sentence.lower()), sentence)
    raise SystemExit(f"The installed packages have only {len(found):,} sentences; {count:,} are needed.")
