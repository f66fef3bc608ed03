"""Settings for the block that goes before a prompt."""

from typing import Annotated

from msgspec import Meta

from memctl.settings import Section


class ContextSettings(Section, frozen=True):
    budget: Annotated[int, Meta(ge=0, description="The most bytes in a block.")] = 8000
    k: Annotated[int, Meta(ge=1, description="The most memories that one prompt brings in.")] = 8
    min_score: Annotated[float, Meta(ge=0, le=1, description="What a memory must score to count.")] = 0.5
