"""What an operation can move besides a head's version."""

from collections.abc import Callable
from dataclasses import dataclass

from memctl.access import Access
from memctl.model.versions import Move
from memctl.storage.transaction import Transaction


@dataclass(frozen=True, slots=True)
class Subject:
    """A sort of thing that has a value under a key, where None stands for no value.

    `OpenOperation.move` sets one and logs it. For `undo` to set it back, the subject must be listed
    in `api/operations.py`. Keys and values are kept for good, so they never hold memory text.
    """

    name: str
    read: Callable[[Transaction, str], str | None]
    write: Callable[[Transaction, str, str | None], None]
    """Raises a `MemctlError` for a value that cannot be set any more."""
    describe: Callable[[Transaction, Move], str]
    """A few words for `op log`."""
    carry_out: Callable[[Access, Transaction, Move], None] | None = None
    """For what lies outside the store, such as files: makes it match a move that `undo` has just made.

    It runs last and never in a dry run. If it raises, nothing in the store is undone.
    """
    afterwards: Callable[[Access], None] | None = None
    """Called once the transaction of any undo has ended, committed or not."""
