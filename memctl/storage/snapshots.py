"""Where this store's snapshots were written, so that `purge` can name them."""

import os
from pathlib import Path

from memctl.storage.care import Care, Erasure
from memctl.storage.transaction import Transaction

ANY_REVISION = 2**32


def record(tx: Transaction, path: Path, latest_revision: int) -> None:
    sql = "INSERT INTO snapshots VALUES (?, ?) ON CONFLICT (path) DO UPDATE SET latest = excluded.latest"
    tx.run(sql, os.fsencode(path), latest_revision)


def remove(tx: Transaction, path: Path) -> None:
    tx.run("DELETE FROM snapshots WHERE path = ?", os.fsencode(path))


def recorded(tx: Transaction) -> dict[Path, int]:
    """With the number of the latest revision in each."""
    rows = tx.rows("SELECT path, latest FROM snapshots ORDER BY path")
    return {Path(os.fsdecode(path)): latest for path, latest in rows}


def _copies(tx: Transaction, erasure: Erasure) -> list[str]:
    first = min(erasure.revisions)
    return [f"snapshot {path}" for path, latest in recorded(tx).items() if latest >= first]


CARE = Care(kept=("snapshots",), copies=_copies)
