"""Counts, lists and times as messages spell them."""

from collections.abc import Sequence
from datetime import datetime


def counted(count: int, noun: str) -> str:
    plural = f"{noun[:-1]}ies" if noun.endswith("y") else f"{noun}s"
    return f"{count:,} {noun if count == 1 else plural}"


def first_few(names: Sequence[str], most: int) -> str:
    return ", ".join(names[:most]) + and_more(len(names) - most)


def and_more(rest: int) -> str:
    return f" and {rest:,} more" if rest > 0 else ""


def local_time(moment: datetime, now: datetime) -> str:
    """In the zone of `now`."""
    return moment.astimezone(now.tzinfo).isoformat(" ", "minutes")
