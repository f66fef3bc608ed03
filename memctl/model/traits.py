"""What ranking knows of a memory without reading it: a few numbers, worked out when it is written."""

import re
import struct
from zlib import crc32

from memctl.model.dates import Period, spoken_of
from memctl.model.items import Memory

FIELDS = {
    "revision": "I",
    "text_key": "I",  # Settles ties, in a way that the order of writing does not touch.
    "thread": "I",  # Shared by the turns of one session; 0 for a memory that is no turn.
    "turn": "I",
    "day": "i",
    "first_day_spoken_of": "i",
    "last_day_spoken_of": "i",
    "speaker": "H",
    "length": "H",
    "first_person": "B",
    "names": "B",
    "has_question": "B",
    "ends_in_question": "B",
    "tells_time": "B",
    "script": "B",
}
_RECORD = struct.Struct("<" + "".join(FIELDS.values()))
_ENOUGH_TO_TELL = 2000

LATIN, EAST_ASIAN, ANOTHER_SCRIPT = range(3)
OTHER_SCRIPTS = re.compile(r"(?=[^\x00-\u024f\u1e00-\u1eff])[^\W\d]")
# One of these says about as much as two letters.
WIDE = re.compile("[\u2e80-\ud7ff]")
FIRST_PERSON = re.compile(r"\b(?:I|[Mm][ye]|[Ww]e|[Oo]ur|i)\b|[我私]|^(?:The user|User|用户)(?!s|:)")
_NAME = re.compile(r'[a-z] [A-Z]\w|"')
_TIME_WORD = re.compile(
    r"(?:day|night|tomorrow|\bago|\blast|\bnext|recently|week|weekend|month|year|since)s?\b|\b20\d\d\b|\d:\d\d"
)


def packed_traits(revision: int, memory: Memory) -> bytes:
    text = memory.text[:_ENOUGH_TO_TELL]
    is_turn = memory.session is not None and memory.turn is not None
    periods = spoken_of(text, memory.created_at.date())
    return _RECORD.pack(
        revision,
        _key(memory.text),
        _key(f"{memory.user}\0{memory.session}") or 1 if is_turn else 0,
        memory.turn or 0,
        memory.created_at.toordinal(),
        *min(periods, key=lambda period: period.last - period.first, default=Period(0, 0)),
        _key(memory.speaker or "") & 0xFFFF,
        len(text),
        min(len(FIRST_PERSON.findall(text)), 2),
        min(len(_NAME.findall(text)), 2),
        "?" in text or "？" in text,
        memory.text.rstrip().endswith(("?", "？")),
        bool(periods or _TIME_WORD.search(text)),
        script_of(text),
    )


def script_of(text: str) -> int:
    """Names and code are in Latin letters in any language, so a fifth in another script decides."""
    if text.isascii():
        return LATIN
    wide, others = len(WIDE.findall(text)), len(OTHER_SCRIPTS.findall(text))
    if 5 * (wide + others) < sum(map(str.isalpha, text)) or not others:
        return LATIN
    return EAST_ASIAN if 2 * wide > others else ANOTHER_SCRIPT


def _key(text: str) -> int:
    return crc32(text.encode())
