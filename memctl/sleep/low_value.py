"""Unimportant memories that have had their chance, and were never recalled."""

from memctl.settings.sleep import SleepSettings
from memctl.sleep.night import Night
from memctl.sleep.score import LEAST_SHARE, Scored

_IMPORTANCE = 0.5


def reason(night: Night, each: Scored) -> str | None:
    settings, value = night.settings, each.score + _IMPORTANCE * each.memory.importance
    if not each.use.recalls and value < settings.low_value and each.days_old >= settings.low_value_days:
        return f"never recalled in {each.days_old:,.0f} days, value {value:.2f}"
    return None


def safe_importance(settings: SleepSettings) -> float:
    """A memory this important is never of low value."""
    return settings.low_value / (_IMPORTANCE + LEAST_SHARE)
