"""Bringing memories in from files."""

from typing import BinaryIO

from memctl.api.group import Group
from memctl.bundle.importing import Imported, put_records
from memctl.bundle.memories_file import read_memories
from memctl.history.write import operation
from memctl.model.versions import PLAIN_WRITE, Write


class Imports(Group):
    def from_stream(self, file: BinaryIO, name: str, *, write: Write = PLAIN_WRITE) -> Imported:
        """Import a memories file as one version, all or nothing. Errors call it `name`."""
        with operation(self._access, "import", write, create=True) as opened:
            draft = opened.draft(expect=write.expect)
            counts = put_records(draft, read_memories(file, name, self._access.caller.now()))
            after = draft.base if write.dry_run else draft.commit(write.message)
        self._embed_written(write, counts["created"] + counts["updated"])
        return Imported(**counts, version=after.label, dry_run=write.dry_run)
