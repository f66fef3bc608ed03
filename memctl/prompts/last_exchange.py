"""The end of a transcript, for an agent whose stop hook does not say what was replied.

No more is read: earlier turns may have been spoken while the project was paused, or in plan mode.
"""

from datetime import datetime
from io import BytesIO
from pathlib import Path

from memctl.model.limits import MIB
from memctl.sessions.transcripts.files import File, errors_named
from memctl.sessions.transcripts.reader import Reader

_TAIL_BYTES = 2 * MIB


def last_exchange(path: Path, now: datetime) -> tuple[str | None, str | None]:
    """The last prompt, and the last reply after it."""
    with errors_named(str(path)):
        if not path.is_file():
            return None, None
        with path.open("rb") as file:
            if file.seek(max(0, path.stat().st_size - _TAIL_BYTES)):
                file.readline()
            tail = file.read()
    prompt = reply = None
    reader = Reader(File(name=path.name, size=len(tail), open=lambda: BytesIO(tail)), None, now)
    for heard in reader.turns(lambda _: None):
        if heard.said.role == "user":
            prompt, reply = heard.said.text, None
        elif heard.said.role == "assistant":
            reply = heard.said.text
    return prompt, reply
