"""Settings for the embedding model. `memctl model use` sets them together."""

from typing import Annotated

from msgspec import Meta

from memctl.settings import Section

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
VARIABLE_NAME = r"\A([A-Z_][A-Z0-9_]*)?\Z"


class ModelSettings(Section, frozen=True):
    embedder: Annotated[
        str, Meta(min_length=1, description="The model's name; change it with `memctl model use`.")
    ] = DEFAULT_MODEL
    folder: Annotated[str, Meta(description="A local copy of the model, used instead of the hub's.")] = ""
    url: Annotated[str, Meta(description="An OpenAI-compatible endpoint that runs the model.")] = ""
    key_variable: Annotated[
        str,
        Meta(pattern=VARIABLE_NAME, description="The environment variable that holds the endpoint's key."),
    ] = ""
