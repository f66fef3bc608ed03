"""Settings for cognitive-sleep. Each is also a flag of that command."""

from typing import Annotated

from msgspec import Meta

from memctl.settings import Section

_CENTURY = 36_500


class SleepSettings(Section, frozen=True):
    half_life_days: Annotated[
        float, Meta(gt=0, le=_CENTURY, description="Recency halves in this many days without use.")
    ] = 30
    stale_days: Annotated[
        float, Meta(ge=0, le=_CENTURY, description="A stale memory is older than this.")
    ] = 90
    stale_score: Annotated[float, Meta(ge=0, le=1, description="A stale memory scores under this.")] = 0.2
    stale_importance: Annotated[
        float, Meta(ge=0, le=1, description="A stale memory's importance is under this.")
    ] = 0.3
    low_value: Annotated[
        float, Meta(ge=0, le=1.5, description="A memory is of low value if score + 0.5 x importance is less.")
    ] = 0.3
    low_value_days: Annotated[
        float, Meta(ge=0, le=_CENTURY, description="How many days a memory has to be recalled once.")
    ] = 30
    merge_similarity: Annotated[
        float, Meta(gt=0, le=1, description="Repeats this similar are merged; at 1, only word-for-word ones.")
    ] = 0.92
    most_rivals: Annotated[
        int, Meta(ge=2, le=50, description="More variants of one sentence are a list, not a contradiction.")
    ] = 4
    budget_mb: Annotated[
        float, Meta(gt=0, le=1e9, description="The size past which the store is reported.")
    ] = 500
    overdue_days: Annotated[
        float, Meta(gt=0, le=_CENTURY, description="`status` warns when the last sleep is older than this.")
    ] = 3
