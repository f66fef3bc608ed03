"""Where this store's snapshots were written."""

from memctl.storage.care import Care
from memctl.storage.sqlite import Transaction

CARE = Care(kept=("snapshots",))


def record(tx: Transaction, path: str) -> None:
    tx.run("INSERT INTO snapshots VALUES (?) ON CONFLICT DO NOTHING", path)


def paths(tx: Transaction) -> list[str]:
    return [path for (path,) in tx.rows("SELECT path FROM snapshots ORDER BY path")]
