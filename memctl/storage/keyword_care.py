"""Erasing from and checking the keyword index."""

from collections.abc import Iterator

from memctl.model.items import Memory
from memctl.storage import keywords
from memctl.storage.care import Care, Erasure, disagreement
from memctl.storage.transaction import Row, Transaction


def _erase(tx: Transaction, erasure: Erasure) -> None:
    """FTS5 notes a deletion beside the term, so only merging its segments takes the term away."""
    if tx.engine == "postgres":
        tx.run("DELETE FROM keywords WHERE revision IN (?*)", list(erasure.revisions))
        return
    tx.run_many(
        "INSERT INTO keywords (keywords, rowid, terms) VALUES ('delete', ?, ?)",
        (
            (n, " ".join(keywords.terms_of(item)))
            for n, item in erasure.revisions.items()
            if isinstance(item, Memory)
        ),
    )
    tx.run("INSERT INTO keywords (keywords) VALUES ('optimize')")


def _check(tx: Transaction, fresh: Transaction) -> Iterator[str]:
    yield from disagreement("keywords", _entries(tx), _entries(fresh))


def _entries(tx: Transaction) -> Iterator[Row]:
    if tx.engine == "postgres":
        return tx.stream("SELECT term, revision FROM keywords")
    tx.run("CREATE VIRTUAL TABLE IF NOT EXISTS temp.postings USING fts5vocab(main, keywords, instance)")
    return tx.stream("SELECT term, doc FROM postings")


CARE = Care(derived=("keywords",), erase=_erase, check=_check)
