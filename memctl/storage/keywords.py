"""The keyword index, on FTS5."""

from pyroaring import FrozenBitMap

from memctl.model.items import Memory
from memctl.model.terms import index_terms, speaker_terms
from memctl.storage.facets import topped_up
from memctl.storage.sqlite import Transaction

_SPEAKER = "=="
"""No term of a text begins so."""


def terms_of(memory: Memory) -> set[str]:
    names = speaker_terms(memory.speaker)
    return {*index_terms(" ".join((memory.text, *memory.tags))), *names, *(_SPEAKER + name for name in names)}


def add(tx: Transaction, revision: int, memory: Memory) -> None:
    tx.run("INSERT INTO keywords (rowid, terms) VALUES (?, ?)", revision, " ".join(terms_of(memory)))


def postings(tx: Transaction, term: str) -> FrozenBitMap:
    """The revisions that hold a term, in all history."""
    phrase = '"' + term.replace('"', '""') + '"'
    sql = "SELECT rowid FROM keywords WHERE keywords MATCH ? AND rowid > ?"
    return topped_up(tx, "postings", term, lambda after: tx.numbers(sql, phrase, after))


def spoken_by(tx: Transaction, term: str) -> FrozenBitMap:
    """The revisions whose speaker has a term in their name."""
    return postings(tx, _SPEAKER + term)


def clear(tx: Transaction) -> None:
    tx.run("INSERT INTO keywords (keywords) VALUES ('delete-all')")
