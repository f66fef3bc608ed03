"""What the first screen shows, read in one go."""

from dataclasses import dataclass

from memctl.api.heads import HeadSummary
from memctl.api.operations import OperationEntry
from memctl.api.status import Status
from memctl.api.store import Store
from memctl.model.intakes import Automatic
from memctl.model.mounts import MountStatus

_RECENT_OPERATIONS = 30


@dataclass(frozen=True, slots=True)
class HeadRow:
    name: str
    head: HeadSummary | None
    """None for a head that was deleted while mounted."""
    mount: MountStatus | None
    takes_intake: bool


@dataclass(frozen=True, slots=True)
class Overview:
    heads: list[HeadSummary]
    status: Status
    automatic: Automatic
    operations: list[OperationEntry]

    def rows(self) -> list[HeadRow]:
        heads = {head.name: head for head in self.heads}
        mounts = {mount.head: mount for mount in self.status.mounts}
        return [
            HeadRow(name, heads.get(name), mounts.get(name), name in self.automatic.targets)
            for name in {**heads, **mounts}
        ]


def overview_of(store: Store) -> Overview:
    return Overview(
        store.heads.list(),
        store.status(),
        store.intake.auto(),
        store.operations.log(limit=_RECENT_OPERATIONS),
    )
