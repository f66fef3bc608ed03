"""A text's tokens, without what letter case, spacing and end punctuation add."""

import re
import unicodedata

HAN = "\u3400-\u9fff"
_UNSPACED = f"\u3040-\u30ff{HAN}"
_LETTER = rf"[^\W{_UNSPACED}]"
# Not NFKC, which would make 102 of 10².
_PLAIN = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | str.maketrans(
    "。、‘’“”「」『』", '.,\'\'""""""', "\u200b\ufeff\ufe0f"
)
_TOKEN = re.compile(
    rf"""(?:(?<!{_LETTER})-)?\d+(?:[-.:/]\d+|,\d{{3}}(?!\d))*
      | (?:(?<![^\s"'`(=])[~./\\-]+)?{_LETTER}+(?:[-./\\@']{_LETTER}+)*
      | \S""",
    re.VERBOSE,
)
_END_PUNCTUATION = " \t\r\n\u3000\xa0.!?,;…~"


def plain(text: str) -> str:
    return text if text.isascii() else unicodedata.normalize("NFC", text).translate(_PLAIN)


def cased_tokens(text: str) -> list[str]:
    """In scripts without spaces each character is a token."""
    text = plain(text).strip()
    is_path = text.endswith((" ..", "/..", " ~"))
    return _TOKEN.findall(text if is_path else text.rstrip(_END_PUNCTUATION) or text)


def tokens(text: str) -> list[str]:
    # Not casefold, which would make Masse of Maße.
    return cased_tokens(text.lower())
