"""File names for slugs, tags and heads."""

import re

from memctl.model.encoding import fingerprint

_LONGEST_BYTES = 180
# What a file system, a link or Obsidian would take for something else, and Windows' device names.
_UNSAFE = re.compile(
    r"""[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069/\\:*?"<>|%#^\[\]~]|\A[. ]|[. ]\Z"""
    r"|\A(?=(?:con|prn|aux|nul|com\d|lpt\d) *(?:\.|\Z)).",
    re.IGNORECASE,
)


def file_stem(name: str) -> str:
    """One file name that is safe everywhere. `urllib.parse.unquote` undoes it, unless it was too long."""
    stem = _UNSAFE.sub(lambda found: "".join(f"%{byte:02X}" for byte in found[0].encode()), name)
    if stem and len(stem.encode()) <= _LONGEST_BYTES:
        return stem
    return f"{stem.encode()[: _LONGEST_BYTES - 25].decode(errors='ignore')}_{fingerprint(name)}"
