"""Recognising credentials, so that they are refused or redacted before they are stored."""

import re
from collections.abc import Iterator
from typing import Any

from memctl.model.errors import BadInput

REDACTED = "[redacted]"

# Each rule: what it finds, lower-case words of which the text must hold one, and the pattern, whose
# group `secret` is what gets redacted. The words keep the patterns off nearly all text.
_SHAPES = [
    (
        "a private key",
        ("private key",),
        r"(?P<secret>-----BEGIN [A-Z ]{0,30}PRIVATE KEY(?: BLOCK)?-----(?=[\s\S]{0,200}?[A-Za-z0-9+/]{16})"
        r"[\s\S]*?(?:-----END [A-Z ]{0,40}-----|\Z))",
    ),
    (
        "an API key or token",
        ("sk-", "k_live_", "k_test_", "whsec_", "ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_",
         "glpat-", "xox", "xapp-", "akia", "asia", "aiza", "hf_", "npm_", "pypi-", "gsk_", "sg.", "ya29.",
         "dop_v1_", "mct_"),
        r"(?<![A-Za-z0-9_-])(?P<secret>sk-(?=[\w-]{0,200}[0-9A-Z])(?=[\w-]{0,200}?[A-Za-z0-9]{12})[\w-]{20,}"
        r"|(?:[sr]k_(?:live|test)|whsec|gh[pousr]|gsk|dop_v1)_[A-Za-z0-9]{16,}|(?:hf|npm|mct)_[A-Za-z0-9]{30,}"
        r"|github_pat_\w{22,}|glpat-[\w-]{20,}|(?:xox[abeprs]|xapp)-[\w-]{10,}|(?:AKIA|ASIA)[0-9A-Z]{16}\b"
        r"|AIza[\w-]{30,}|pypi-AgE[\w-]{20,}|SG\.[\w-]{16,}\.[\w-]{16,}|ya29\.[\w-]{20,})",
    ),
    ("a signed token", ("eyj",), r"(?<![\w-])(?P<secret>eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{8,})"),
    ("a webhook's secret", ("hooks.slack.com",), r"hooks\.slack\.com/services/(?P<secret>T\w+/B\w+/\w{16,})"),
    (
        "an authorization token",
        ("bearer", "basic "),
        r"(?i:\bbearer|authorization: ?basic) +(?P<secret>(?=[\w.~+/-]{0,200}[0-9=])[\w.~+/-]{16,}=*)",
    ),
    ("a password in a URL", ("://",), r"://[^\s/:@]{0,200}:(?P<secret>[^\s/]{1,200})@[\w\[]"),
]  # fmt: skip
_RULES = [(what, words, re.compile(pattern, re.ASCII)) for what, words, pattern in _SHAPES]

_ASSIGNMENT_WORDS = ("pass", "pwd", "secret", "token", "key", "密码", "密钥", "口令", "パスワード")
_SECRET_NAME = (
    r"pass(?:word|wd|phrase)|_pass|pwd|secret|token|(?:api|access|secret|private|account)[ _-]?key"
    r"|密码|密钥|口令|パスワード"
)
_SECRET_KEY = re.compile(f"(?:{_SECRET_NAME})$", re.IGNORECASE)
_ASSIGNMENT = re.compile(
    f"(?P<name>{_SECRET_NAME})"
    r"[\"']?[ \t]{0,4}(?P<sign>:=|=>|[=:：]|(?<= )is |是|为)[ \t]{0,4}"
    r"(?:(?P<quote>[\"'`])(?P<quoted>[^\"'`\n]{1,500})(?P=quote)|(?P<bare>[!#-&(-+\--:<-_a-~]+))",
    re.IGNORECASE,
)
_PLACEHOLDER = re.compile(
    r"[$%<{\[(].*|[*x.]+|(?:your|my)[_-]\D*|true|false|null|none|required|optional|string"
    r"|pass(?:word)?|secret|token|(?:os\.|process\.|env\.).*|[\w.]+[(\[].*|[~.]?/.*|\w+://.*",
    re.IGNORECASE,
)
_VARIABLE = re.compile(r"[A-Z]+(?:_[A-Z0-9]+)+")
# Words, dates, sizes and product names that follow "the password is" in ordinary prose.
_PROSE = re.compile(
    r"[A-Za-z]+(?:[-/.'][A-Za-z]+)*|\d{1,4}(?:[-/.:]\d{1,4})+|\d{1,4}-?[a-z]+(?:-[a-z]+)*"
    r"|(?i:1password|(?:base|sha|aes|rsa|argon|oauth|utf|[hre]s|ed|pbkdf)-?\d+[a-z-]*)"
)
_ANY_WORD = re.compile(
    "|".join(map(re.escape, (*_ASSIGNMENT_WORDS, *(word for _, words, _ in _RULES for word in words))))
)


def find_credentials(text: str) -> Iterator[tuple[str, int, int]]:
    """What each credential is, and where it starts and ends."""
    lower = text.lower()
    if not _ANY_WORD.search(lower):
        return
    for what, words, pattern in _RULES:
        if any(word in lower for word in words):
            for found in pattern.finditer(text):
                if not _PLACEHOLDER.fullmatch(found["secret"]):
                    yield what, *found.span("secret")
    for found in _ASSIGNMENT.finditer(text):
        if _assigns_secret(found):
            yield "a password or secret", *found.span("quoted" if found["quote"] else "bare")


def _assigns_secret(found: re.Match[str]) -> bool:
    value = found["quoted"] or found["bare"].rstrip(".)!?:")
    if len(value) < 4 or _PLACEHOLDER.fullmatch(value) or _VARIABLE.fullmatch(value):
        return False
    # Tokens and keys are long; a short value after "token" is a count or a name.
    if found["name"].lower().endswith(("token", "key")) and len(value) < 8:
        return False
    if "=" in found["sign"] or (found["quote"] and found["sign"] == ":"):
        return True
    return len(value) >= 6 and " " not in value and not _PROSE.fullmatch(value)


def redact(text: str) -> tuple[str, int]:
    """The text without its credentials, and how many there were."""
    kept, position = [], 0
    for start, end in sorted((start, end) for _, start, end in find_credentials(text)):
        if start >= position:
            kept.append(text[position:start])
        position = max(position, end)
    return REDACTED.join([*kept, text[position:]]), len(kept)


def redact_within(value: Any, key: str = "") -> tuple[Any, int]:
    """`redact` for every string in JSON-like data, also where only its key shows it to be secret."""
    if isinstance(value, str):
        cleaned, count = redact(value)
        named = not count and _SECRET_KEY.search(key) and _ASSIGNMENT.search(f'{key}="{value}"')
        return (REDACTED, 1) if named and _assigns_secret(named) else (cleaned, count)
    if isinstance(value, dict):
        entries = {name: redact_within(each, str(name)) for name, each in value.items()}
        return {name: each for name, (each, _) in entries.items()}, sum(n for _, n in entries.values())
    if isinstance(value, list | tuple):
        parts = [redact_within(each) for each in value]
        return [each for each, _ in parts], sum(count for _, count in parts)
    return value, 0


def refuse_credentials(given: dict[str, Any]) -> None:
    for name, value in given.items():
        if redact_within(value)[1]:
            what = next(find_credentials(str(value)), ("a credential",))[0]
            raise BadInput(
                f"the {name} holds {what}",
                hint="Keep it in a secret manager, and remember where it is instead.",
            )
