"""Finding what is wrong in a store."""

from collections.abc import Callable, Iterable
from typing import Literal

import apsw
from msgspec import Struct

from memctl.storage import replay
from memctl.storage.care import Care, cares
from memctl.storage.object_care import copy_table, fill_afresh
from memctl.storage.sqlite_database import empty_store
from memctl.storage.transaction import Transaction

Kind = Literal["file", "object", "index", "checkpoint"]
UNSCRUBBED = "unscrubbed"
"""Set in `meta` from when text is deleted until the file has been rewritten without it."""


class Finding(Struct, frozen=True):
    """A repair mends the kinds `file` and `index`. A damaged `object` or `checkpoint` needs a snapshot."""

    kind: Kind
    message: str


def findings(tx: Transaction) -> list[Finding]:
    found = _found(tx, "file", "part of the file", tx.damage)
    if tx.meta(UNSCRUBBED):
        found.append(Finding("file", "a purge was cut short, so erased text may linger in old pages"))
    if faults := object_findings(tx):
        return found + faults
    with empty_store(lambda _: None) as fresh:
        if faults := _found(
            tx, "object", "a table that cannot be rebuilt", lambda: fill_afresh(tx, fresh, bulk=False)
        ):
            return found + faults
        return found + [each for care in cares() for each in index_findings(care, tx, fresh)]


def object_findings(tx: Transaction) -> list[Finding]:
    return [
        *_found(tx, "object", "the revisions", lambda: replay.revision_faults(tx)),
        *_found(tx, "object", "the versions", lambda: replay.history_faults(tx)),
    ]


def index_findings(care: Care, tx: Transaction, fresh: Transaction) -> list[Finding]:
    return _found(tx, "index", ", ".join(care.derived or care.kept), lambda: care.findings(tx, fresh))


def carry_over(care: Care, tx: Transaction, fresh: Transaction) -> None:
    """Put the store's own derived tables into the rebuilt one, if every row of them can be read."""
    fresh.run("SAVEPOINT carrying")
    try:
        for table in care.derived:
            copy_table(tx, fresh, table)
    except apsw.CorruptError:
        fresh.run("ROLLBACK TO carrying")
        tx.restart()
    fresh.run("RELEASE carrying")


def counts(tx: Transaction) -> tuple[int, int]:
    """Of revisions and versions."""
    return tx.value("SELECT count(body) FROM revisions"), tx.value("SELECT count(*) FROM version_bodies")


def _found(
    tx: Transaction, kind: Kind, subject: str, check: Callable[[], Iterable[str] | None]
) -> list[Finding]:
    try:
        messages = list(check() or ())
    except (apsw.CorruptError, apsw.SQLError) as error:
        messages = [f"cannot read {subject}: {error}"]
    if messages:
        tx.restart()
    return [Finding(kind, " ".join(message.split())) for message in messages]
