"""What a session has been given already.

It is kept beside the store, as ids and revision numbers with no text, so that a prompt waits for no lock.
"""

import os
import time
from contextlib import suppress
from pathlib import Path

from memctl.access import Access
from memctl.model.encoding import fingerprint
from memctl.relay.traces import append_line

BRIEFED = "briefed"
"""Stands for the profile, the pinned memories and the usage policy."""
COMPACTED = "compacted"
_KEPT_SECONDS = 30 * 24 * 3600


def given_to(access: Access, session: str) -> set[str]:
    try:
        return set(_file(access, session).read_text(encoding="ascii", errors="replace").split())
    except FileNotFoundError, NotADirectoryError:
        return set()


def note_given(access: Access, session: str, marks: list[str]) -> None:
    if marks and not access.caller.read_only:
        append_line(str(_file(access, session)), " ".join(marks))


def start_afresh(access: Access, session: str) -> None:
    """The session has lost what it was given. This also drops the records of sessions long over."""
    if access.caller.read_only:
        return
    file = _file(access, session)
    with suppress(OSError), os.scandir(file.parent) as entries:
        file.unlink(missing_ok=True)
        for entry in entries:
            if entry.name != file.name and entry.stat().st_mtime < time.time() - _KEPT_SECONDS:
                os.unlink(entry.path)


def note_compaction(access: Access, session: str, *, tentative: bool) -> None:
    """After a `tentative` one, memories may be given again, but the briefing is not repeated."""
    marks = given_to(access, session) & {BRIEFED, COMPACTED} if tentative else {COMPACTED}
    start_afresh(access, session)
    note_given(access, session, sorted(marks))


def _file(access: Access, session: str) -> Path:
    return Path(access.places.run, "given", fingerprint(session, access.caller.tenant))
