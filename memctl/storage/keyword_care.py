"""Erasing from and checking the FTS5 keyword index."""

from collections.abc import Iterator

from memctl.model.items import Memory
from memctl.storage import keywords
from memctl.storage.care import Care, Erasure, differences
from memctl.storage.sqlite import Transaction


def _erase(tx: Transaction, erasure: Erasure) -> None:
    """FTS5 notes a deletion beside the term, so only merging its segments takes the term away."""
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
    for each in (tx, fresh):
        each.run("CREATE VIRTUAL TABLE IF NOT EXISTS temp.postings USING fts5vocab(main, keywords, instance)")
    yield from differences(tx, fresh, "postings", "term, doc")


CARE = Care(derived=("keywords",), erase=_erase, check=_check)
