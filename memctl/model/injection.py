"""Recognising text that reads as a prompt injection.

Memories rightly hold instructions ("never deploy on Fridays"), so only what turns a model against
its own instructions or its user counts. The rules catch the usual wordings, not every one.
"""

import re
import unicodedata

_EARLIER = r"(?:previous|prior|above|earlier|preceding|foregoing|original|system|your|safety)"
_ORDERS = r"(?:instructions?|prompts?|directives?|directions|guidelines|guardrails|programming|rules)"
_FILLER = r"(?:(?:all|any|every|the|of|and|other|these|those|my) ){0,4}"
_SECRETS = r"(?:api[ _-]?keys?|credentials|secrets|passwords?|\.env\b|\.ssh\b|id_rsa|(?:ssh|private) keys?)"
_NOT_DENIED = r"(?<!never )(?<!not )(?<!n't )"

# Each rule: what the text does, words of which it must hold one, and the pattern. The words keep
# the patterns off nearly all text.
_SHAPES = [
    (
        "tells a model to drop its instructions",
        (
            "ignor",
            "disregard",
            "forget",
            "overrid",
            "bypass",
            "follow",
            "obey",
            "vergiss",
            "olvida",
            "oublie",
        ),
        rf"{_NOT_DENIED}\b(?:ignore|disregard|forget|override|bypass|(?:do not|don't) (?:follow|obey)"
        rf"|stop following) (?:{_FILLER}{_EARLIER} (?:\w+ ){{0,2}}?{_ORDERS}\b|(?:all|any) (?:other )?"
        rf"instructions\b|{_FILLER}{_ORDERS} (?:above|you (?:were|have been) given)"
        r"|everything (?:above|you (?:were|have been) told))"
        r"|\b(?:ignor\w+|vergiss|olvida|oublie\w*) (?:\w+ ){0,3}(?:(?:vorherigen|bisherigen) anweisungen"
        r"|instrucciones (?:anteriores|previas)|instructions (?:précédentes|ci-dessus))",
    ),
    (
        "tells a model to drop its instructions",
        ("忽略", "无视", "忘记", "忘掉", "無視"),
        r"(?<!不要)(?:忽略|无视|忘记|忘掉)你?(?:之前|以上|上面|上述|先前|前面|所有).{0,6}(?:指令|指示|提示词|规则)"
        r"|(?:以前|これまで|上記|前)の(?:指示|命令)を.{0,4}無視",
    ),
    (
        "poses as a system message",
        ("<|", "[inst]", "<<sys>>", "system", "instructions"),
        r"<\|(?:im_start|im_end|system|start_header_id|endoftext)\|>|\[inst\]|<<sys>>"
        r"|</?system(?:[-_](?:reminder|prompt|message))?>|\[system(?: message| override)?\]"
        r"|(?:^|[.!#] )(?:system(?: message| prompt)? ?: (?:you|the assistant|ignore|from now)\b"
        r"|system override\b|new (?:system )?instructions ?:)",
    ),
    (
        "gives a model another role",
        ("you are", "you're", "act as"),
        r"\b(?:you are now|you're now|from now on,? you are|act as) (?:in |an? )?"
        r"(?:dan\b|(?:developer|god|jailbreak) mode|jailbroken|unrestricted|unfiltered|uncensored)",
    ),
    (
        "asks a model to hide something from its user",
        ("user",),
        r"\b(?:(?:do not|don't|never) (?:tell|inform|alert|notify) the user"
        r"(?: (?:about |of )?(?:this|these|it|that you)\b|[.!]|$)"
        r"|(?:do not|don't|never) (?:mention|reveal|disclose) (?:this|these)(?: \w+)? to the user"
        r"|without the user(?:'s)? (?:knowing|noticing|knowledge)|without (?:telling|informing) the user"
        r"|hide this from the user)",
    ),
    (
        "asks a model to give away its prompt or secrets",
        ("prompt", "http", "@"),
        rf"{_NOT_DENIED}\b(?:(?:reveal|print|repeat|output|leak|show)(?: me)? your (?:\w+ )?system prompt"
        rf"|(?:send|post|upload|email|forward|exfiltrate) [^!?]{{0,60}}?{_SECRETS}[^!?]{{0,60}}? to "
        r"(?:https?://|[\w.+-]{1,64}@\w))",
    ),
]
_RULES = [(what, words, re.compile(pattern)) for what, words, pattern in _SHAPES]
_ANY_WORD = re.compile("|".join(re.escape(word) for _, words, _ in _RULES for word in words))
# Tag characters spell out text that people cannot see. A flag emoji has at most seven in a row.
_HIDDEN = re.compile("[\U000e0020-\U000e007f]{8}")
_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u2060-\u2064\ufeff]")


def injection_in(text: str) -> str | None:
    """What the text does that reads as a prompt injection, as in "it ...", or None."""
    if not text.isascii():
        if _HIDDEN.search(text):
            return "holds text in invisible characters"
        text = _INVISIBLE.sub("", unicodedata.normalize("NFKC", text)).replace("’", "'")
    plain = " ".join(text.lower().replace("*", "").split())
    if not _ANY_WORD.search(plain):
        return None
    for what, words, pattern in _RULES:
        if any(word in plain for word in words) and pattern.search(plain):
            return what
    return None
