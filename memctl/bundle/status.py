"""What `status` says about bundles, so that a dead cron job gets noticed."""

import os
from collections.abc import Iterator

from memctl.access import Access
from memctl.history.selection import choices
from memctl.model.notes import Note
from memctl.model.phrases import local_time
from memctl.storage import bundles, heads, versions
from memctl.storage.transaction import Transaction


def bundle_notes(access: Access, tx: Transaction) -> Iterator[Note]:
    now = access.caller.now()
    for folder, sync in bundles.syncs(tx).items():
        if not os.path.isdir(os.path.dirname(folder) if sync.failure else folder):
            continue
        when = local_time(sync.time, now)
        if sync.failure:
            yield Note(
                "sync", f"The last sync of {_shown(folder)} failed at {when}: {sync.failure}", True, sync.time
            )
        else:
            yield Note("sync", f"Last sync of {_shown(folder)}: {when}", time=sync.time)
    head = heads.named(tx, access.caller.head) if access.caller.head else choices(access, tx).head()
    if head is None:
        return
    exports = {folder: details for folder, details in bundles.exports_of(tx, head.n) if os.path.isdir(folder)}
    for folder, details in exports.items():
        behind = versions.get(tx, head.version).number - versions.get(tx, details.exported or 0).number
        if behind:
            yield Note(
                "export", f"Versions not yet exported to {_shown(folder)}: {behind:,}", time=details.time
            )
        else:
            yield Note("export", f"Exported to {_shown(folder)}", time=details.time)


def _shown(folder: str) -> str:
    return os.fsencode(folder).decode(errors="replace")
