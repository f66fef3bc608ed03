"""Telling what is said from filler, and cutting it into sentences and segments."""

import re
from collections.abc import Iterator

SEGMENT_CHARACTERS = 2000

_FILLER = re.compile(
    r"(?:(?:ok|okay|k|yes|yeah|yep|yup|y|no|nope|n|sure|thanks|thank you|thx|ty|please|continue|go on"
    r"|go ahead|proceed|done|great|good|nice|cool|perfect|got it|sounds good|looks good|lgtm|noted"
    r"|hi|hello|hey|bye|you're welcome|no problem|no response requested)\b"
    r"|好的?|嗯|是的|对|行|可以|继续|谢谢|收到|明白了?|你好|再见|吧|\W)*+",
    re.IGNORECASE,
)
_CODE = re.compile(r"^[ \t]*```.*?(?:^[ \t]*```|\Z)", re.MULTILINE | re.DOTALL)
_SENTENCE_END = re.compile(r"(?<=[^\d\s][.!?])\s+(?=[^a-z])|(?<=\d\d[.!?])\s+(?=[A-Z])|(?<=[。！？])|\n")
_LIST_MARK = re.compile(r"\A(?:[-*+>#\s]|\d+[.)]\s)+")
_BREAKS = ("\n\n", "\n", "。", ". ", "，", " ")


def says_something(text: str) -> bool:
    """False for a greeting, an acknowledgement or bare punctuation."""
    return not _FILLER.fullmatch(text)


def sentences(text: str) -> list[str]:
    """Those outside code blocks that say something, each on one line and without its list mark."""
    found = (_LIST_MARK.sub("", each).strip() for each in _SENTENCE_END.split(_CODE.sub("", text)))
    return [" ".join(each.split()) for each in found if says_something(each)]


def segments(text: str) -> Iterator[str]:
    """The whole text in pieces, each cut at the strongest break in its second half."""
    start = 0
    while start < len(text):
        end = limit = start + SEGMENT_CHARACTERS
        if limit < len(text):
            middle = limit - SEGMENT_CHARACTERS // 2
            breaks = (at + len(mark) for mark in _BREAKS if (at := text.rfind(mark, middle, limit)) >= 0)
            end = next(breaks, limit)
        if piece := text[start:end].strip():
            yield piece
        start = end
