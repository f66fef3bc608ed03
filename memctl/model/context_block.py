"""The markers around the context that memctl puts before a prompt, so that it is never captured again."""

import re

OPENING = "<memctl-context"
"""What the block's first line begins with."""
CLOSING = "</memctl-context>"
"""The block's last line."""

# A block whose end an agent has cut off runs to the end of the text.
_BLOCK = re.compile(rf"^[ \t]*{OPENING}.*?(?:^[ \t]*{CLOSING}[ \t\r]*$\n?|\Z)", re.MULTILINE | re.DOTALL)


def without_context(text: str) -> str:
    return _BLOCK.sub("", text) if OPENING in text else text
