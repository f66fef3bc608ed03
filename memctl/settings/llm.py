"""Settings for the optional language model, which distils and summarises."""

from typing import Annotated

from msgspec import Meta

from memctl.settings import Section
from memctl.settings.model import VARIABLE_NAME


class LlmSettings(Section, frozen=True):
    url: Annotated[str, Meta(description="An OpenAI-compatible endpoint, usually ending in /v1.")] = ""
    model: Annotated[str, Meta(description="The model's name at that endpoint.")] = ""
    key_variable: Annotated[
        str,
        Meta(pattern=VARIABLE_NAME, description="The environment variable that holds the endpoint's key."),
    ] = ""
    temperature: Annotated[float, Meta(ge=0, le=2, description="The sampling temperature.")] = 0.0
    seed: Annotated[int, Meta(ge=0, lt=2**31, description="The sampling seed.")] = 0
    timeout_seconds: Annotated[
        float, Meta(gt=0, le=3600, description="The longest wait for one reply, with its retries.")
    ] = 120.0
    segment_tokens: Annotated[
        int, Meta(ge=100, le=10**6, description="The most tokens of conversation in one request.")
    ] = 2500
    ask_above_tokens: Annotated[
        int, Meta(ge=100, le=10**9, description="Ask before sending a range larger than this.")
    ] = 10_000
