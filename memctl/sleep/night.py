"""What the stages share while they look at one head."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime
from functools import cached_property

from pyroaring import BitMap

from memctl.history.views import View, listed, memories_in
from memctl.model.filters import EVERYTHING
from memctl.model.items import Memory
from memctl.model.sleep import DROPS, Kind
from memctl.settings.sleep import SleepSettings
from memctl.sleep.clock import Clock
from memctl.storage import decisions
from memctl.storage.decisions import Decision
from memctl.storage.transaction import Transaction


class Refusals:
    """What people have reverted, in any head: a fork holds the same memories."""

    def __init__(self, tx: Transaction) -> None:
        self._by_memory: defaultdict[tuple[str, str], set[str]] = defaultdict(set)
        for decision in decisions.with_action(tx, ["reverted"]):
            for memory_id in decision.ids:
                kind = "drop" if decision.kind in DROPS else decision.kind
                self._by_memory[kind, memory_id].update(decision.ids)

    def keep(self, memory: Memory) -> bool:
        return ("drop", memory.id) in self._by_memory

    def part(self, kind: Kind, first: str, others: Iterable[str]) -> bool:
        parted = self._by_memory.get((kind, first))
        return parted is not None and not parted.isdisjoint(others)


class Night:
    def __init__(
        self, tx: Transaction, view: View, settings: SleepSettings, now: datetime, clock: Clock
    ) -> None:
        self.tx, self.view, self.settings, self.now, self.clock = tx, view, settings, now, clock
        self.held = memories_in(tx, [view])
        self.leaving = BitMap()
        """What the stages so far would drop or supersede."""

    @cached_property
    def current(self) -> BitMap:
        return listed(self.tx, [self.view], EVERYTHING, self.now)

    @cached_property
    def refusals(self) -> Refusals:
        return Refusals(self.tx)

    def decision(self, kind: Kind, about: Sequence[tuple[int, Memory]], reason: str) -> Decision:
        return Decision(
            head=self.view.head.n,
            kind=kind,
            ids=tuple(memory.id for _, memory in about),
            revisions=tuple(n for n, _ in about),
            reason=reason,
            time=self.now,
        )
