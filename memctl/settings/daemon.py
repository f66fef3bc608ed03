"""Settings for the resident process."""

from typing import Annotated

from msgspec import Meta

from memctl.settings import Section


class DaemonSettings(Section, frozen=True):
    idle_seconds: Annotated[float, Meta(gt=0, description="It exits after this long without a request.")] = (
        900
    )
