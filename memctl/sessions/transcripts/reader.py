"""One file's turns, from where the last run stopped. Each record is recognised by its own shape."""

import codecs
import json
import re
from collections.abc import Callable, Iterator
from datetime import datetime
from hashlib import sha256
from typing import Any, BinaryIO

from msgspec import Struct, field

from memctl.model import limits
from memctl.model.errors import BadInput
from memctl.sessions.transcripts import chatgpt, claude_ai, claude_code, codex, plain
from memctl.sessions.transcripts.files import File, errors_named
from memctl.sessions.transcripts.heard import Carried, Heard, Reading, label, table

_FORMATS = (codex, claude_code, chatgpt, claude_ai, plain)
_SAMPLED_BYTES = 64 * limits.KIB
_OPENS_DOCUMENT = re.compile(rb'\[|\{\s*(?:\Z|"conversations")')
_BROKEN = object()


class Bookmark(Struct):
    """How far a file of lines has been read."""

    offset: int = 0
    lines: int = 0
    sample: str = ""
    """A hash of the file's start and of what comes before `offset`. If it differs, the file was rewritten."""
    carried: Carried = field(default_factory=Carried)
    last_turns: dict[str, int | None] = {}
    """For each of the file's sessions, the number of the last turn read."""
    log_end: int = 0
    """Where the store's log of turns ended."""


class Reader:
    """Iterate over it once. `bookmark` then says where it stopped, if the file can be resumed."""

    def __init__(self, file: File, bookmark: Bookmark | None, now: datetime) -> None:
        self.file = file
        self.unreadable: list[int] = []
        """The numbers of the lines that are not JSON."""
        self.waits = False
        """Whether the last line is still being written."""
        with errors_named(file.name), file.open() as stream:
            if bookmark and bookmark.sample != _sample(stream, bookmark.offset):
                bookmark = None
        self.resumed = bool(bookmark and bookmark.offset)
        self.bookmark = bookmark or Bookmark()
        self.reading = Reading(stem=file.stem, now=now, carried=self.bookmark.carried)

    def turns(self, advance: Callable[[int], None]) -> Iterator[Heard]:
        with errors_named(self.file.name):
            for record in self._records(advance):
                yield from self._read({"messages": record} if isinstance(record, list) else table(record))
        yield from self.reading.held

    def _read(self, record: dict[str, Any]) -> Iterator[Heard]:
        for layout in _FORMATS:
            if layout.recognises(record):
                self.reading.recognised = True
                yield from layout.read(record, self.reading)
                return
        if isinstance(record.get("conversations"), list):
            for each in record["conversations"]:
                yield from self._read(table(each))
        else:
            self.reading.unknown[(label(record.get("type")) or "untyped")[:40]] += 1

    def _records(self, advance: Callable[[int], None]) -> Iterator[object]:
        in_lines = self.resumed or self._is_in_lines()
        with self.file.open() as stream:
            if in_lines:
                yield from self._lines(stream, advance)
                return
            from memctl.bundle.formats.json_document import json_document

            found = json_document(
                stream, self.file.name, collections=("conversations",), limit=limits.TRANSCRIPT_LINE_BYTES
            )
            yield from (record for _, record in found)
            advance(self.file.size)

    def _is_in_lines(self) -> bool:
        with self.file.open() as stream:
            lines = iter(lambda: stream.readline(_SAMPLED_BYTES), b"")
            first = next(filter(None, (line.removeprefix(codecs.BOM_UTF8).strip() for line in lines)), b"")
        if first.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) or b"\0" in first[:2]:
            raise BadInput(f"{self.file.name} is not UTF-8", hint="It may be UTF-16: save it as UTF-8.")
        if _OPENS_DOCUMENT.match(first):
            return False
        named_so = not self.file.name.lower().endswith(".json")
        return not first or named_so or self._parsed(first) is not _BROKEN

    def _lines(self, stream: BinaryIO, advance: Callable[[int], None]) -> Iterator[object]:
        mark = self.bookmark
        if mark.offset:
            stream.seek(mark.offset)
            advance(mark.offset)
        while line := stream.readline(limits.TRANSCRIPT_LINE_BYTES + 2):
            ended = line.endswith(b"\n")
            if len(line) - ended - line.endswith(b"\r\n") > limits.TRANSCRIPT_LINE_BYTES:
                raise limits.too_long("the line", limits.TRANSCRIPT_LINE_BYTES).at(self._place)
            record = None if line.isspace() else self._parsed(line)
            if record is _BROKEN and not ended and _may_be_unfinished(line):
                self.waits = True
                break
            if record is _BROKEN:
                self.unreadable.append(mark.lines + 1)
            elif record is not None:
                yield record
            mark.offset += len(line)
            mark.lines += ended
            advance(len(line))
        if self.file.path:
            mark.sample = _sample(stream, mark.offset)

    def _parsed(self, line: bytes) -> object:
        try:
            # Not msgspec, which refuses the halved emoji that these programs do write.
            record = json.loads(line.decode("utf-8-sig").strip() or "null")
            if line.count(b"{") + line.count(b"[") > limits.JSON_DEPTH:
                limits.check_depth(record)
        except RecursionError, BadInput:
            raise limits.too_deep().at(self._place) from None
        except ValueError:
            return _BROKEN
        return record

    @property
    def _place(self) -> str:
        return f"{self.file.name}:{self.bookmark.lines + 1}"


def _may_be_unfinished(line: bytes) -> bool:
    text = line.removeprefix(codecs.BOM_UTF8).strip()
    return text.startswith(b"{") and b"\r" not in text


def _sample(stream: BinaryIO, offset: int) -> str:
    length, hashed = min(offset, _SAMPLED_BYTES), sha256()
    for start in (0, offset - length):
        stream.seek(start)
        hashed.update(stream.read(length))
    return hashed.hexdigest()
