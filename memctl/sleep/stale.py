"""Memories that are old, little used, and were stored as unimportant."""

from memctl.sleep.night import Night
from memctl.sleep.score import Scored


def reason(night: Night, each: Scored) -> str | None:
    settings, importance = night.settings, each.memory.importance
    if (
        each.days_old > settings.stale_days
        and each.score < settings.stale_score
        and importance < settings.stale_importance
    ):
        return f"{each.days_old:,.0f} days old, score {each.score:.2f}, importance {importance:g}"
    return None
