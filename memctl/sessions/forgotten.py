"""What a head has forgotten of a turn, so that nothing made from the turn later brings it back."""

from functools import cached_property

from pyroaring import BitMap

from memctl.history.views import View
from memctl.model.items import Memory
from memctl.model.turns import SUMMARY_KIND
from memctl.storage import facets, lineage, revisions
from memctl.storage.transaction import Transaction


class Forgotten:
    def __init__(self, tx: Transaction, view: View) -> None:
        self._tx, self._view = tx, view

    def retired_from(self, citation: str) -> list[Memory]:
        """The revisions made from a turn that were forgotten or edited since. Summaries do not count."""
        citing = facets.lookup(self._tx, "cites", citation) - self._view.live
        found = revisions.memories(self._tx, citing & self._retired).values() if citing else ()
        return [memory for memory in found if memory.kind != SUMMARY_KIND]

    def made_from(self, citation: str) -> list[Memory]:
        """Those of them whose memory has left the head."""
        return [
            memory
            for memory in self.retired_from(citation)
            if not revisions.of_item(self._tx, memory.id).intersect(self._view.live)
        ]

    @cached_property
    def _retired(self) -> BitMap:
        return lineage.retired(self._tx, self._view.version)
