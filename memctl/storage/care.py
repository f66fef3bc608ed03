"""How a storage module has its tables looked after by `purge`, `gc` and `fsck`.

A module in this package that owns tables sets `CARE = Care(...)`. Nothing else has to be told.
"""

import pkgutil
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from importlib import import_module

from memctl import storage
from memctl.model.items import Item, Memory
from memctl.model.markdown import as_markdown
from memctl.storage.transaction import Row, Transaction

PURGED = "[purged]"
"""What stands where text was erased."""


@dataclass(frozen=True)
class Erasure:
    """What `purge` or `gc` is destroying. All of it can still be read while `erase` runs."""

    revisions: Mapping[int, Item]
    memories: tuple[Memory, ...] = ()
    """Every revision of the purged memories. Empty for `gc`, which drops history and no more."""
    ids: frozenset[str] = field(default_factory=frozenset)
    """The purged memories' ids."""

    def quoted_in(self, text: str) -> bool:
        """Whether the whole text of a purged memory stands in `text`."""
        return any(each in text for each in self._texts) and bool(self._pattern.search(text))

    def redacted(self, text: str) -> str:
        return self._pattern.sub(PURGED, text) if self.quoted_in(text) else text

    @cached_property
    def _texts(self) -> list[str]:
        plain = {memory.text.strip() for memory in self.memories}
        return sorted({*plain, *map(as_markdown, plain)}, key=len, reverse=True)

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        # Not within a word, or purging "ok" would reach into "token".
        inside_word = "(?<=[A-Za-z0-9])[A-Za-z0-9]"
        return re.compile(f"(?!{inside_word})(?:{'|'.join(map(re.escape, self._texts))})(?!{inside_word})")


@dataclass(frozen=True, kw_only=True)
class Care:
    kept: tuple[str, ...] = ()
    """Tables that cannot be made again. A repair copies them."""
    bulky: tuple[str, ...] = ()
    """Those of the kept tables that are too large for the scratch copy that `fsck` holds in memory."""
    derived: tuple[str, ...] = ()
    """Tables that `revisions.index` or `rebuild` fills. A repair starts them empty."""
    erase: Callable[[Transaction, Erasure], None] | None = None
    """Without it, kept tables hold no memory text, and derived ones lose rows by their `revision` column."""
    rebuild: Callable[[Transaction], None] | None = None
    """Fills the derived tables that `revisions.index` does not, once every revision is indexed."""
    check: Callable[[Transaction, Transaction], Iterable[str]] | None = None
    """Given the store and a scratch copy with all derived afresh, yields what is wrong, quoting no text.

    Without it, each derived table must have the same rows in both.
    """
    costly: bool = False
    """A repair carries the derived tables over if `check` finds nothing, as they take a model to make."""
    holds: Callable[[Transaction], Iterable[int]] | None = None
    """The `n` of each version that `gc` must leave readable."""
    copies: Callable[[Transaction, Erasure], Iterable[str]] | None = None
    """Places beyond the reach of `purge` known to hold what it erases, such as `bundle /srv/memory`."""

    def remove(self, tx: Transaction, erasure: Erasure) -> None:
        if self.erase:
            self.erase(tx, erasure)
            return
        for table in self.derived:
            tx.run(f"DELETE FROM {table} WHERE revision IN (?*)", list(erasure.revisions))

    def findings(self, tx: Transaction, fresh: Transaction) -> list[str]:
        if self.check:
            return list(self.check(tx, fresh))
        return [line for table in self.derived for line in differences(tx, fresh, table)]


def differences(tx: Transaction, fresh: Transaction, table: str, columns: str = "*") -> Iterator[str]:
    """A finding if the table's rows, in whatever order, are not the same in both."""
    return disagreement(table, *(each.stream(f"SELECT {columns} FROM {table}") for each in (tx, fresh)))


def disagreement(table: str, *both: Iterable[Row]) -> Iterator[str]:
    found, expected = map(_summed, both)
    if found != expected:
        yield f"{table} does not agree with the objects ({found[0]:,} rows; {expected[0]:,} expected)"


def _summed(rows: Iterable[Row]) -> tuple[int, int]:
    count = total = 0
    for row in rows:
        count += 1
        total += hash(repr(row))
    return count, total


@cache
def cares() -> list[Care]:
    modules = (import_module(f"{storage.__name__}.{m.name}") for m in pkgutil.iter_modules(storage.__path__))
    return [module.CARE for module in modules if hasattr(module, "CARE")]
