"""Memories whose time to live is over."""

from memctl.sleep.night import Night
from memctl.sleep.score import Scored


def reason(night: Night, each: Scored) -> str | None:
    end = each.memory.expires_at
    return f"expired at {end.isoformat(timespec='minutes')}" if end and end <= night.now else None
