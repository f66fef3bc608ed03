"""The store's format version, and the steps from each to the next.

`schema/NNNN/*.sql` takes a store from format NNNN - 1 to NNNN. A released step is never edited.
A script named `*.postgres.sql` is for that engine alone.
"""

from functools import cache
from pathlib import Path

from memctl.model.errors import StoreUnavailable
from memctl.storage.transaction import Transaction

SCHEMA = Path(__file__).with_name("schema")


@cache
def steps() -> list[Path]:
    return sorted(SCHEMA.glob("[0-9]*"))


def stored_format(tx: Transaction) -> int:
    """The store's format, if this release can read it."""
    found = int(tx.meta("format") or 0)
    if found > len(steps()):
        raise StoreUnavailable(
            f"the store has format {found}, and this memctl reads up to {len(steps())}",
            hint="Upgrade memctl. The store was left untouched.",
        )
    return found


def migrate(tx: Transaction, start: int) -> None:
    """Run every step after format `start`. Being one transaction, it happens wholly or not at all."""
    for step in steps()[start:]:
        for script in sorted(step.glob("*.sql")):
            if script.suffixes in ([".sql"], [f".{tx.engine}", ".sql"]):
                tx.run_script(script.read_text(encoding="utf-8"))
    tx.set_meta("format", str(len(steps())))
    tx.new_generation()


def failed(store: str, error: Exception) -> StoreUnavailable:
    return StoreUnavailable(
        f"cannot bring {store} up to format {len(steps())}: {error}",
        hint="It was left as it was, so the release that wrote it still reads it.",
    )
