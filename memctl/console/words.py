"""The console's sentences in the user's language."""

import re
from collections.abc import Mapping
from contextvars import ContextVar
from datetime import datetime
from functools import cache

from memctl.console import chinese, chinese_api
from memctl.model.errors import MemctlError

LANGUAGE = ContextVar("language", default="en")
# A project's folder would push the heads off the line, and a command is not needed where there is a key.
_BRIEFER = {
    "mounts of {}: {}": "{1} for the {0}",
    "current head of {}: {}": "{1} for the {0}",
    "{}, so recall does not see what is written to it. {}": "{}, so recall does not see its changes.",
}


def language_of(env: Mapping[str, str]) -> str:
    """The variables are asked in gettext's order."""
    locale = next(filter(None, map(env.get, ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))), "")
    return "zh" if locale.lower().startswith("zh") else "en"


def say(english: str, /, **values: object) -> str:
    return (chinese.CONSOLE[english] if LANGUAGE.get() == "zh" else english).format(**values)


def retold(message: str) -> str:
    """A sentence that the API wrote. One with no translation stays in English."""
    for pattern, wording in _retellings(LANGUAGE.get()):
        if found := pattern.fullmatch(message):
            return wording.format(*found.groups())
    return message


@cache
def _retellings(language: str) -> list[tuple[re.Pattern[str], str]]:
    known = chinese_api.WORDS | chinese_api.SENTENCES if language == "zh" else _BRIEFER
    return [(re.compile(re.escape(said).replace(r"\{\}", "(.+?)")), each) for said, each in known.items()]


def failure(error: MemctlError) -> str:
    return say("Error: {cause}. {hint}", cause=retold(error.message), hint=retold(error.hint))


def ago(moment: datetime, now: datetime) -> str:
    minutes = int((now - moment).total_seconds() // 60)
    if minutes == 0:
        return say("just now")
    if 0 < minutes < 60:
        return say("{n} min ago", n=minutes)
    if 0 < minutes < 24 * 60:
        return say("{n} h ago", n=minutes // 60)
    return moment.astimezone(now.tzinfo).date().isoformat()
