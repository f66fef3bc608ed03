"""Settings for intake."""

from typing import Annotated, Literal

from msgspec import Meta

from memctl.settings import Section


class IntakeSettings(Section, frozen=True):
    distiller: Annotated[
        Literal["rules", "llm"], Meta(description="`rules`, or `llm` for the endpoint in the section llm.")
    ] = "rules"
    after_turns: Annotated[
        int, Meta(ge=1, le=10**6, description="Automatic intake is due after this many user turns.")
    ] = 4
    after_tokens: Annotated[
        int, Meta(ge=1, le=10**9, description="Automatic intake is also due after this many tokens.")
    ] = 2000
    idle_seconds: Annotated[
        int, Meta(ge=0, le=86400, description="Automatic intake waits until a session is idle this long.")
    ] = 60
