"""Settings for the embedding model."""

from typing import Annotated

from msgspec import Meta

from memctl.settings import Section


class ModelSettings(Section, frozen=True):
    folder: Annotated[str, Meta(description="A local copy of the model, used instead of the hub's.")] = ""
