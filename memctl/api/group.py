"""What the API's groups share."""

from memctl.access import Access
from memctl.model.diff import Outcome
from memctl.model.versions import Write


class Group:
    """The operations on one subject. Each takes and returns plain typed values."""

    def __init__(self, access: Access) -> None:
        self._access = access

    def _embed_written(self, write: Write, count: int = 0) -> None:
        """Call it after a write that may have added `count` or a few new revisions."""
        if not write.dry_run:
            from memctl.recall.indexing import fill_after_write

            fill_after_write(self._access, count)

    def _embed_combined(self, write: Write, *outcomes: Outcome) -> None:
        """Merging two revisions of a memory can make a third, which has no vector yet."""
        if count := sum(len(each.added) + len(each.changed) for each in outcomes):
            self._embed_written(write, count)
