"""What differs between two views. It costs what differs, whatever the heads' size."""

from msgspec.structs import asdict

from memctl.history.views import View
from memctl.model.diff import Diff, Outcome, compare
from memctl.storage import revisions
from memctl.storage.transaction import Transaction


def between(tx: Transaction, before: View, after: View) -> Diff:
    return compare(
        revisions.items(tx, before.live - after.live).values(),
        revisions.items(tx, after.live - before.live).values(),
    )


def outcome(tx: Transaction, before: View, after: View, *, dry_run: bool) -> Outcome:
    version = (before if dry_run else after).label
    return Outcome(**asdict(between(tx, before, after)), version=version, dry_run=dry_run)
