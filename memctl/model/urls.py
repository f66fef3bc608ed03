"""Keeping a database's password out of what is shown."""

import re

_IN_FRONT = re.compile(r"(postgres(?:ql)?(?:\+\w+)?://[^\s:/]*:).*@", re.IGNORECASE)
_AS_PARAMETER = re.compile(r"([?&](?:ssl)?password=)[^\s&]+", re.IGNORECASE)


def without_password(text: str) -> str:
    """It would rather hide too much: a password may hold any character, `@` included."""
    return _IN_FRONT.sub(r"\1***@", _AS_PARAMETER.sub(r"\1***", text))
