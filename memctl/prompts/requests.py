"""What a prompt asks of memctl itself."""

import re

_REMEMBER = re.compile(r"\s*(?:remember|记住|记录|记|存)[ \t]*[:：]\s*(\S.*)", re.IGNORECASE | re.DOTALL)
_NO_MEMORY = re.compile(r"(?<![A-Za-z0-9_/.#-])[/#]nomem(?![A-Za-z0-9_/-])", re.IGNORECASE)


def text_to_remember(prompt: str) -> str | None:
    found = _REMEMBER.match(prompt)
    return found[1].strip() if found else None


def skips_recall(prompt: str) -> bool:
    return _NO_MEMORY.search(prompt) is not None
