"""Bringing memories in from files."""

from collections.abc import Callable, Iterable, Iterator
from io import BytesIO
from pathlib import Path
from typing import Any, BinaryIO

from memctl.api.group import Group
from memctl.bundle.checked_input import CheckedInput
from memctl.bundle.formats.fields import Record
from memctl.bundle.formats.recognise import Advance, read_file
from memctl.bundle.importing import Imported, Importer, ImportOptions
from memctl.bundle.spool import Spool
from memctl.history.write import operation
from memctl.model import limits
from memctl.model.errors import unreadable
from memctl.model.phrases import counted, first_few
from memctl.model.versions import PLAIN_WRITE, Write
from memctl.storage import tenancy
from memctl.storage.transaction import Lane

__all__ = ["ImportOptions", "Imported", "Imports"]

_PLAIN_IMPORT = ImportOptions()
_PLACES_NAMED = 3
_WHY_SKIPPED = {
    "forgotten": "Skipped what was forgotten ({}). Pass --revive to bring it back.",
    "earlier": "Skipped what has been changed since ({}). Pass --overwrite to go back to it.",
    "purged": "Skipped what was purged ({}).",
}


class Imports(Group):
    """Each import is one version, all or nothing. The format is recognised by content."""

    def from_path(
        self, path: str | Path, options: ImportOptions = _PLAIN_IMPORT, *, write: Write = PLAIN_WRITE
    ) -> Imported:
        """Import a file, a bundle, or a folder of notes or of another tool's export."""
        found, name = self._access.caller.path(path), str(path)
        try:
            if options.all_heads or (found.is_dir() and self._holds_bundles(path)):
                return self._import_bundle(path, options, write)
            if found.is_dir():
                from memctl.bundle.formats.folders import Folder

                folder = Folder(found, name, self._access.notice)
                return self._import(folder.records, name, folder.size, options, write)
            file = found.open("rb")
        except OSError as error:
            raise unreadable(name, error) from None
        with file:
            return self.from_stream(file, name, options, size=found.stat().st_size, write=write)

    def from_stream(
        self,
        file: BinaryIO,
        name: str,
        options: ImportOptions = _PLAIN_IMPORT,
        *,
        size: int = 0,
        write: Write = PLAIN_WRITE,
    ) -> Imported:
        """Import an open file. Errors call it `name`; its `size` in bytes is for showing progress."""
        return self._import(lambda advance: read_file(file, name, advance), name, size, options, write)

    def upload(
        self,
        content: bytes,
        name: str = "-",
        options: ImportOptions = _PLAIN_IMPORT,
        *,
        write: Write = PLAIN_WRITE,
    ) -> Imported:
        """Import a file's content. `name` helps to tell its format, and is never opened."""
        limits.check_text(name, "the file's name", limits.LABEL_BYTES)
        return self.from_stream(BytesIO(content), name, options, write=write)

    def _claimed(self, record: Record) -> Record:
        place, entry = record
        tenant = self._access.caller.tenant
        if isinstance(entry, dict):
            return place, tenancy.claimed(tenant, entry)
        return place, tenancy.claimed_item(tenant, entry)

    def _import(
        self,
        read: Callable[[Advance], Iterator[Record]],
        name: str,
        size: int,
        options: ImportOptions,
        write: Write,
    ) -> Imported:
        access = self._access
        if not write.dry_run:
            access.refuse_if_read_only()
        with Spool[tuple[str, Record]]() as spool:
            with access.progress("Reading", size) as advance:
                checked = CheckedInput(
                    map(self._claimed, read(advance)), spool, access.caller.now(), options.day_first
                )
            with operation(access, "import", write, create=bool(checked), lane=Lane.FREE) as opened:
                draft = opened.draft(expect=write.expect)
                importer = Importer(draft, checked, options)
                with access.progress("Storing", len(checked)) as advance:
                    importer.run(advance)
                after = draft.base if write.dry_run else draft.commit(write.message)
        self._report(name, checked, importer)
        counts: dict[str, Any] = {**importer.counts}
        if written := importer.counts["created"] + importer.counts["updated"]:
            self._embed_written(write, written)
        return Imported(**counts, version=after.label, dry_run=write.dry_run)

    def _holds_bundles(self, path: str | Path) -> bool:
        from memctl.bundle.import_run import holds_bundles

        return holds_bundles(self._access, path)

    def _import_bundle(self, path: str | Path, options: ImportOptions, write: Write) -> Imported:
        from memctl.bundle.import_run import import_bundle

        result, skipped_at = import_bundle(self._access, path, options, write)
        if result.redacted:
            self._access.notice(f"Redacted {counted(result.redacted, 'credential')}.")
        self._report_skipped(skipped_at.items())
        if written := result.created + result.updated:
            self._embed_written(write, written)
        return result

    def _report(self, name: str, checked: CheckedInput, importer: Importer) -> None:
        notice = self._access.notice
        if not checked:
            notice(f"Found no memories in {name}.")
        if checked.redacted:
            places = first_few(checked.redacted_at, _PLACES_NAMED)
            notice(f"Redacted {counted(checked.redacted, 'credential')} ({places}).")
        self._report_skipped(importer.skipped_at.items())
        if importer.dangling_at:
            places = first_few(importer.dangling_at, _PLACES_NAMED)
            notice(f"Kept links to memories that are not in the store ({places}).")

    def _report_skipped(self, skipped_at: Iterable[tuple[str, list[str]]]) -> None:
        for reason, places in skipped_at:
            self._access.notice(_WHY_SKIPPED[reason].format(first_few(places, _PLACES_NAMED)))
