"""Where a revision was first written, whichever heads it has reached since."""

from memctl.model.versions import Version
from memctl.storage import versions
from memctl.storage.transaction import Transaction


def first_version(tx: Transaction, revision: int) -> int:
    """The `n` of the version that first held it, or 0 if none did."""
    return int(tx.value("SELECT min(version) FROM changes WHERE revision = ?", revision) or 0)


def first_to_hold(tx: Transaction, revision: int) -> Version:
    return versions.get(tx, first_version(tx, revision))
