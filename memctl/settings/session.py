"""Settings for sessions."""

from typing import Annotated

from msgspec import Meta

from memctl.settings import Section


class SessionSettings(Section, frozen=True):
    window_turns: Annotated[int, Meta(ge=1, le=10**6, description="The most turns in a window.")] = 20
    window_tokens: Annotated[int, Meta(ge=100, description="The most tokens in a window.")] = 4000
    summarize_after: Annotated[
        int,
        Meta(ge=0, le=200, description="Summarise once this many turns have left the window; 0 is never."),
    ] = 10
    summary_tokens: Annotated[int, Meta(ge=50, le=8000, description="The most tokens in a summary.")] = 300
