"""Heads as plain files in git."""

from pathlib import Path

from memctl.api.group import Group
from memctl.model.bundles import Exported, Format, Selection
from memctl.model.errors import WrongUsage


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
        if not str(folder):
            raise WrongUsage("the folder's name is empty", hint="Give a folder, or `.` for this one.")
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
