"""Where a revision was first written, whichever heads it has reached since."""

from memctl.model.versions import Version
from memctl.storage import versions
from memctl.storage.sqlite import Transaction


def first_to_hold(tx: Transaction, revision: int) -> Version:
    return versions.get(tx, tx.value("SELECT min(version) FROM changes WHERE revision = ?", revision))
