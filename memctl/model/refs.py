"""The spelling of a REF: `work`, `work@v4`, `v4`, `work~2`, `work@yesterday`, a tag or a hash prefix."""

import re
import unicodedata

from msgspec import Struct

from memctl.model import limits
from memctl.model.errors import BadInput, WrongUsage

_REF = re.compile(r"(?P<name>[^@~]*)(?:@(?P<at>[^@~]+))?(?P<steps>(?:~[0-9]{0,9})*)")
VERSION_NUMBER = re.compile(r"[vV]([0-9]{1,15})")
LONGEST_NAME = 200


class Ref(Struct, frozen=True):
    name: str | None
    """A head, tag or hash prefix. None stands for the current head."""
    number: int | None
    time: str | None
    steps_back: int


def parse_ref(text: str) -> Ref:
    limits.check_text(text, "the REF", limits.LABEL_BYTES)
    parts = _REF.fullmatch(text.strip())
    if not parts or not parts[0]:
        raise WrongUsage(f"{text!r} is not a REF", hint="Write it as work, work@v4, v4 or work~2.")
    name, at = parts["name"], parts["at"]
    if at is None and VERSION_NUMBER.fullmatch(name):
        name, at = "", name
    numbered = VERSION_NUMBER.fullmatch(at or "")
    return Ref(
        name=None if name in ("", "HEAD") else name,
        number=int(numbered[1]) if numbered else None,
        time=None if numbered else at,
        steps_back=sum(int(step or 1) for step in parts["steps"].split("~")[1:]),
    )


def folded(name: str) -> str:
    """The form in which names are unique."""
    return unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", name).casefold())


def checked_name(given: str) -> str:
    """The name of a head or tag as it is stored. It must be possible to spell it in a REF."""
    limits.check_text(given, "the name", limits.LABEL_BYTES)
    name = unicodedata.normalize("NFC", given.strip())
    plain = folded(name)
    # The two joiners are part of ordinary spelling in Persian, in Indic scripts and in emoji.
    visible = plain.replace("\u200c", "").replace("\u200d", "")
    faults = {
        "is empty": not visible,
        f"is longer than {LONGEST_NAME} characters": len(name) > LONGEST_NAME,
        "holds a control or invisible character": not visible.isprintable(),
        "holds @ or ~": "@" in plain or "~" in plain,
        "starts with a dash": plain.startswith("-"),
        "would be read as a version": name == "HEAD" or VERSION_NUMBER.fullmatch(plain),
    }
    for fault, found in faults.items():
        if found:
            raise BadInput(f"the name {name[:60]!r} {fault}", hint="Choose one like work, release-1 or 产品.")
    return name
