"""The spelling of a REF: `work`, `work@v4`, `v4`, `work~2`, `work@yesterday`, a tag or a hash prefix."""

import re
import unicodedata

from msgspec import Struct

from memctl.model import limits
from memctl.model.errors import WrongUsage

_REF = re.compile(r"(?P<name>[^@~]*)(?:@(?P<at>[^@~]+))?(?P<steps>(?:~[0-9]{0,9})*)")
VERSION_NUMBER = re.compile(r"[vV]([0-9]{1,15})")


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
