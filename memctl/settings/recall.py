"""Settings for recall."""

from typing import Annotated

from msgspec import Meta

from memctl.model.hits import LOWEST_SHOWN
from memctl.settings import Section


class RecallSettings(Section, frozen=True):
    k: Annotated[int, Meta(ge=1, description="How many hits a recall gives.")] = 5
    min_score: Annotated[float, Meta(ge=0, le=1, description="Hits that score less are left out.")] = (
        LOWEST_SHOWN
    )
    weights: Annotated[
        str, Meta(description="A file of refitted weights, used instead of the shipped ones.")
    ] = ""
