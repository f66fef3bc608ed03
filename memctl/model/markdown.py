"""Putting any text on one line of Markdown so that it stays text, and getting it back."""

import re

_INLINE = r"\\`*<\[~&@_\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069"
_MAYBE_SPECIAL = re.compile(f"[{_INLINE}]")
# `_` within a word, `@` within an address and a lone `&` mean nothing, and read better left alone.
_SPECIAL = re.compile(rf"[{_INLINE}](?<![^\W_]_(?=[^\W_]))(?<![^\W_]@)(?<!&(?![#\w]))")
_OPENS_A_BLOCK = re.compile(r"[-+#>|=]|[0-9]{1,9}[.)](?= |\Z)")
_ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~])|&#([0-4]?[0-9]{1,4});|<br ?/?>")


def as_markdown(text: str) -> str:
    line = _SPECIAL.sub(_escaped, text) if _MAYBE_SPECIAL.search(text) else text
    if line[:1].isalpha() and not line[-1].isspace():
        return line
    if opening := _OPENS_A_BLOCK.match(line):
        line = f"{opening[0][:-1]}\\{line[opening.end() - 1 :]}"
    if line[:1].isspace():
        line = f"&#{ord(line[0])};{line[1:]}"
    return f"{line[:-1]}&#{ord(line[-1])};" if line[-1:].isspace() else line


def from_markdown(line: str) -> str:
    """Undoes `as_markdown`. Markup that a person typed is kept as it is."""
    return _ESCAPE.sub(lambda found: found[1] or (chr(int(found[2])) if found[2] else "\n"), line)


def _escaped(found: re.Match[str]) -> str:
    if found[0] == "\n":
        return "<br>"
    return f"\\{found[0]}" if found[0].isprintable() else f"&#{ord(found[0])};"
