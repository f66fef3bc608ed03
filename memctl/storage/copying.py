"""Copying a whole store from one transaction to another, on the same engine or not."""

from collections.abc import Collection, Iterator

from memctl.model.encoding import decode_item
from memctl.model.items import Memory
from memctl.storage import checking, keywords, migrations
from memctl.storage.care import cares, differences
from memctl.storage.object_care import copy_table
from memctl.storage.transaction import Transaction

KEYWORDS = "keywords"
"""The one table whose shape differs between the engines. It is made again, not copied."""


def every_table() -> list[str]:
    return [table for care in cares() for table in (*care.kept, *care.derived)]


def copy_tables(source: Transaction, target: Transaction, tables: Collection[str]) -> None:
    with target.loading(tables):
        for table in tables:
            if table == KEYWORDS:
                keywords.clear(target)
                keywords.add_many(target, _memories(source))
            else:
                copy_table(source, target, table)


def copy_into_blank(source: Transaction, target: Transaction) -> None:
    """For a database that has no tables yet."""
    migrations.migrate(target, 0)
    copy_tables(source, target, every_table())


def copy_store(source: Transaction, target: Transaction) -> list[str]:
    """Returns what is wrong with the copy: a hash that does not match, or a table that differs."""
    copy_tables(source, target, every_table())
    faults = [finding.message for finding in checking.object_findings(target)]
    faults += [
        f"the copy of {table} differs"
        for table in every_table()
        if table != KEYWORDS and any(differences(source, target, table))
    ]
    target.new_generation()
    return faults


def _memories(tx: Transaction) -> Iterator[tuple[int, Memory]]:
    sql = "SELECT n, type, body FROM revisions WHERE type = 'memory' AND body IS NOT NULL ORDER BY n"
    for n, item_type, body in tx.stream(sql):
        if isinstance(item := decode_item(item_type, body), Memory):
            yield n, item
