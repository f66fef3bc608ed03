"""The keyword index: FTS5 on SQLite, and a row for each term on PostgreSQL. Both get the same terms."""

from collections.abc import Iterable

from pyroaring import FrozenBitMap

from memctl.model.items import Memory
from memctl.model.terms import index_terms, speaker_terms
from memctl.storage.facets import topped_up
from memctl.storage.transaction import Transaction

_SPEAKER = "=="
"""No term of a text begins so."""


def terms_of(memory: Memory) -> set[str]:
    names = speaker_terms(memory.speaker)
    return {*index_terms(" ".join((memory.text, *memory.tags))), *names, *(_SPEAKER + name for name in names)}


def add(tx: Transaction, revision: int, memory: Memory) -> None:
    add_many(tx, [(revision, memory)])


def add_many(tx: Transaction, memories: Iterable[tuple[int, Memory]]) -> None:
    if tx.engine == "postgres":
        rows = ((term, revision) for revision, memory in memories for term in terms_of(memory))
        tx.run_many("INSERT INTO keywords VALUES (?, ?)", rows)
    else:
        texts = ((revision, " ".join(terms_of(memory))) for revision, memory in memories)
        tx.run_many("INSERT INTO keywords (rowid, terms) VALUES (?, ?)", texts)


def postings(tx: Transaction, term: str) -> FrozenBitMap:
    """The revisions that hold a term, in all history."""
    if tx.engine == "postgres":
        sql, sought = "SELECT revision FROM keywords WHERE term = ? AND revision > ?", term
    else:
        sql = "SELECT rowid FROM keywords WHERE keywords MATCH ? AND rowid > ?"
        sought = '"' + term.replace('"', '""') + '"'
    return topped_up(tx, "postings", term, lambda after: tx.numbers(sql, sought, after))


def spoken_by(tx: Transaction, term: str) -> FrozenBitMap:
    """The revisions whose speaker has a term in their name."""
    return postings(tx, _SPEAKER + term)


def clear(tx: Transaction) -> None:
    is_fts = tx.engine == "sqlite"
    tx.run("INSERT INTO keywords (keywords) VALUES ('delete-all')" if is_fts else "DELETE FROM keywords")
