"""Heads as plain files in git."""

from pathlib import Path

from memctl.api.group import Group
from memctl.model import limits
from memctl.model.bundles import Checked, Exported, Format, Selection, Synced
from memctl.model.conflicts import UNSETTLED, Settlement
from memctl.model.errors import WrongUsage
from memctl.model.versions import PLAIN_WRITE, Write


class Bundles(Group):
    """A bundle comes back through `imports.from_path`."""

    def export(
        self,
        folder: str | Path,
        *,
        at: str | None = None,
        selection: Selection | None = None,
        format: Format = "bundle",
        all_heads: bool = False,
        commit: bool = False,
        message: str | None = None,
        force: bool = False,
        dry_run: bool = False,
    ) -> Exported:
        """Write the current head, or the version `at`, into a folder.

        Without a `selection`, a bundle keeps the one that it has. Edits in the folder that were not
        imported are a conflict, unless `force` discards them.
        """
        from memctl.bundle.export_run import Request, export_as, export_bundle

        if all_heads and (at or format != "bundle"):
            raise WrongUsage(
                "--all-heads writes each head as it is now, as a bundle", hint="Leave out --at and --format."
            )
        _check_message(message)
        request = Request(
            at=at,
            selection=selection,
            all_heads=all_heads,
            commit=commit,
            message=message,
            force=force,
            dry_run=dry_run,
        )
        if format == "bundle":
            return export_bundle(self._access, folder, request)
        return export_as(self._access, folder, format, request)

    def already_exported(self, folder: str | Path, *, commit: bool = False) -> Exported | None:
        """What `export` would return, if it is certain to have nothing to do. It reads no file."""
        from memctl.bundle.export_run import already_exported

        return already_exported(self._access, folder, commit)

    def sync(
        self,
        folder: str | Path,
        *,
        selection: Selection | None = None,
        all_heads: bool = False,
        settle: Settlement = UNSETTLED,
        both: bool = False,
        write: Write = PLAIN_WRITE,
    ) -> Synced:
        """Merge the folder's edits and its git remote's into the head, then export, commit and push.

        If it fails, the repository's branch, index and files are as they were.
        `write.message` is the commit's message.
        """
        from memctl.bundle.incoming import Rules
        from memctl.bundle.syncing import Sync

        _check_message(write.message)
        result = Sync(
            self._access, folder, selection, all_heads, Rules(settle=settle, both=both), write
        ).run()
        if written := result.created + result.updated:
            self._embed_written(write, written)
        return result

    def check(self, folder: str | Path, *, fix: bool = False) -> Checked:
        """Look a bundle over, or a folder of them, with no store. `fix` writes stale files afresh."""
        from memctl.bundle.checking import check

        return check(self._access.caller, folder, fix)

    def install_merge_driver(self, folder: str | Path) -> list[str]:
        """Make `git merge` merge the bundle by id in this clone. Returns the files that were changed."""
        from memctl.bundle.driver_setup import install

        return install(self._access, folder)

    def merge_file(self, base: str, ours: str, theirs: str, name: str) -> bool:
        """The merge driver: merges three states of the file `name` into `ours`. False for a conflict."""
        from memctl.bundle.merge_driver import merge_file

        return merge_file(self._access.caller, base, ours, theirs, name)

    def finish_merge(self) -> list[str]:
        """Put up-to-date summary files into the merge commit just made. Returns their paths."""
        from memctl.bundle.driver_setup import finish_merge

        return finish_merge(self._access.caller)


def _check_message(message: str | None) -> None:
    if message:
        from memctl.model.credentials import refuse_credentials

        limits.check_text(message, "the message", limits.TEXT_BYTES)
        refuse_credentials({"message": message})
