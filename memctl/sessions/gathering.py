"""An ingest's first half: the files are read and redacted before the store's write lock is taken."""

from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path

import msgspec
from msgspec.structs import replace

from memctl.access import Access
from memctl.bundle.spool import Spool
from memctl.model import limits
from memctl.model.credentials import redact
from memctl.model.encoding import fingerprint
from memctl.model.errors import BadInput
from memctl.sessions import log
from memctl.sessions.transcripts.files import File, files_at
from memctl.sessions.transcripts.heard import Heard
from memctl.sessions.transcripts.reader import Bookmark, Reader
from memctl.storage import transcripts

_TITLE_CHARACTERS = 200
_FORMATS_HINT = "Give a Claude Code or Codex transcript, a ChatGPT or Claude export, or role/content JSON."
Spooled = tuple[int, Heard, int]
"""The index of a file's reader, a turn, and how many credentials it held."""


def bookmark_name(path: Path) -> str:
    return fingerprint(bytes(path))


class Gathered:
    def __init__(self, access: Access, paths: Sequence[str | Path], spool: Spool[Spooled]) -> None:
        self.spool = spool
        self.readers: list[Reader] = []
        self.unknown: Counter[str] = Counter()
        self._access = access
        self._passed_over = 0
        found = (file for path in paths for file in files_at(access.caller.path(path), str(path)))
        files = list({file.path or file.name: file for file in found}.values())
        with access.progress("Reading", sum(file.size for file in files)) as advance:
            for file in files:
                self._read(file, advance)
        if self._passed_over:
            access.notice(f"Files passed over because they hold no conversation: {self._passed_over:,}.")
        elif not files:
            access.notice(f"Found no transcripts in {', '.join(map(str, paths))}.")

    def _read(self, file: File, advance: Callable[[int], None]) -> None:
        reader, before = Reader(file, self._bookmark(file), self._access.caller.now()), self.spool.count
        try:
            for heard in reader.turns(advance):
                self._add(heard, file)
        except BadInput as error:
            if file.named or reader.resumed or reader.reading.recognised:
                raise
            self._access.notice(f"Passed over {error.message}.")
            return
        if reader.resumed or reader.reading.recognised:
            self.readers.append(reader)
            self.unknown += reader.reading.unknown
            self._report(reader, found_turns=reader.resumed or self.spool.count > before)
        elif not file.named:
            self._passed_over += 1
        elif reader.unreadable:
            raise BadInput(
                f"{file.name}:{reader.unreadable[0]}: not one JSON object in UTF-8", hint=_FORMATS_HINT
            )
        elif reader.reading.unknown:
            raise BadInput(f"{file.name} is not a transcript in a known format", hint=_FORMATS_HINT)
        else:
            self._report(reader, found_turns=not file.size)

    def _add(self, heard: Heard, file: File) -> None:
        said, redacted = log.cleaned(heard.said)
        if not said.text:
            return
        try:
            log.check_labels(heard.session, speaker=said.speaker)
            limits.check_text(heard.folder or "", "the working folder", limits.LABEL_BYTES)
        except BadInput as error:
            raise error.at(file.name) from None
        title = heard.title and redact(heard.title)[0][:_TITLE_CHARACTERS]
        self.spool.add((len(self.readers), replace(heard, said=said, title=title), redacted))

    def _bookmark(self, file: File) -> Bookmark | None:
        if file.path is None:
            return None
        with self._access.reading() as tx:
            body = transcripts.bookmark(tx, bookmark_name(file.path))
        return msgspec.json.decode(body, type=Bookmark) if body else None

    def _report(self, reader: Reader, *, found_turns: bool) -> None:
        notice, name = self._access.notice, reader.file.name
        if broken := reader.unreadable:
            notice(f"{name}:{broken[0]}: not JSON in UTF-8. Lines left out for that: {len(broken):,}.")
        if reader.waits:
            notice(f"The last line of {name} is unfinished, and waits for the next run.")
        elif not found_turns:
            notice(f"Found no turns in {name}.")
