"""Exports and imports for callers that may name no path."""

import re
from pathlib import Path
from typing import Literal

from msgspec import Struct

from memctl.access import Access
from memctl.api.bundles import Bundles
from memctl.api.group import Group
from memctl.api.imports import Imported, Imports
from memctl.bundle.export_run import items_to_export
from memctl.bundle.formats.exporting import render
from memctl.history.selection import current_head
from memctl.model.bundles import Exported, Format, Selection
from memctl.model.encoding import fingerprint
from memctl.model.errors import BadInput, NotFound
from memctl.model.tenant import EVERYONE
from memctl.model.versions import PLAIN_WRITE, Write

_NAME = re.compile(r"[A-Za-z0-9](?:[A-Za-z0-9._-]{0,62}[A-Za-z0-9])?")


class Download(Struct, frozen=True):
    name: str
    content: bytes
    version: str


class Exchange(Group):
    """Folders lie beside the store, and each tenant has its own."""

    def download(
        self,
        format: Literal["json", "jsonl", "csv"] = "json",
        *,
        at: str | None = None,
        selection: Selection | None = None,
    ) -> Download:
        """The current head, or the version `at`, as one file that `imports.upload` reads."""
        view, items, _ = items_to_export(self._access, at, selection)
        [(name, content)] = render(format, f"memories.{format}", items, self._access.notice)
        return Download(name, content, view.label)

    def export(
        self,
        folder: str,
        *,
        format: Format = "bundle",
        at: str | None = None,
        selection: Selection | None = None,
    ) -> Exported:
        """`bundles.export` into the caller's folder of this name."""
        name = _checked(folder)
        return Bundles(self._within()).export(name, format=format, at=at, selection=selection)

    def load(self, folder: str, *, write: Write = PLAIN_WRITE) -> Imported:
        """Import the caller's folder of this name."""
        name, access = _checked(folder), self._within()
        if not access.caller.path(name).exists():
            raise NotFound(f"there is no folder {name}", hint="Export it first, or use `imports.upload`.")
        return Imports(access).from_path(name, write=write)

    def _within(self) -> Access:
        """The caller, standing in the folder that holds its folders."""
        access, tenant = self._access, self._access.caller.tenant
        root = Path(access.places.data, "exchange", "owner" if tenant == EVERYONE else fingerprint(tenant))
        with access.reading() as tx:
            head = current_head(access, tx)
        return access.on_head(head.name).changed(cwd=str(root), names_paths=True)


def _checked(name: str) -> str:
    if not _NAME.fullmatch(name):
        raise BadInput(
            "the folder is not a plain name", hint="Give a name such as `backup`. A path cannot be given."
        )
    return name
