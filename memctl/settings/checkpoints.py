"""Settings for checkpoints."""

from typing import Annotated

from msgspec import Meta

from memctl.settings import Section


class CheckpointSettings(Section, frozen=True):
    keep_days: Annotated[
        int, Meta(ge=1, le=36500, description="How long a checkpoint with no name or pin is kept.")
    ] = 30
    budget_mib: Annotated[int, Meta(ge=1, description="The most that all checkpoints may store.")] = 2048
    largest_file_mib: Annotated[int, Meta(ge=1, description="A larger file is left out.")] = 2048
