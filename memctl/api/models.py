"""The embedding model."""

import re

from msgspec.structs import asdict

from memctl.api.config import Config
from memctl.api.group import Group
from memctl.model import limits
from memctl.model.credentials import refuse_credentials
from memctl.model.errors import BadInput, WrongUsage
from memctl.recall import hub
from memctl.recall.model_choice import hub_name, local_choice, own_folder
from memctl.recall.model_files import files_of_folder
from memctl.recall.model_status import ModelStatus, model_status
from memctl.settings.model import VARIABLE_NAME, ModelSettings
from memctl.storage import vector_model
from memctl.storage.transaction import Lane
from memctl.storage.vector_model import VectorModel


class Embedded(ModelStatus, frozen=True, kw_only=True):
    embedded: int
    """How many revisions were given a vector just now."""


class Models(Group):
    def show(self) -> ModelStatus:
        """The configured model, the one that made the store's vectors, and what needs attention."""
        with self._access.reading() as tx:
            return model_status(self._access, tx)

    def fetch(self) -> Embedded:
        """Download or repair the configured model, and give every memory a vector made by it.

        In read-only mode it only downloads.
        """
        return self._embed_with(self._tried(self._access.settings(ModelSettings)))

    def use(self, name: str, *, url: str | None = None, key_variable: str | None = None) -> Embedded:
        """Switch to a model, and embed every memory again. Calling it again resumes that.

        `name` is `default`, `multilingual`, a name on the hub or a folder; with `url`, it is the
        endpoint's name for its model. A model that does not work changes nothing.
        """
        self._access.refuse_if_read_only()
        given = {"embedder": name.strip(), "url": (url or "").strip(), "key_variable": key_variable or ""}
        _check(given)
        chosen = ModelSettings(**given) if given["url"] else local_choice(self._access, given["embedder"])
        model = self._tried(chosen)
        config, defaults = Config(self._access), ModelSettings()
        for field, value in asdict(chosen).items():
            if value == getattr(defaults, field):
                config.unset(f"model.{field}")
            else:
                config.set(f"model.{field}", value)
        return self._embed_with(model)

    def _tried(self, settings: ModelSettings) -> VectorModel:
        """Get the model, and see it make a vector."""
        from memctl.recall.embedder import endpoint_embedder, load

        if settings.url:
            embedder = endpoint_embedder(self._access, settings)
        elif settings.folder:
            embedder = load(files_of_folder(own_folder(self._access, settings)))
        else:
            embedder = load(hub.fetch(self._access, hub_name(settings.embedder)))
        return embedder.described(len(embedder.query("Does this model work?").vector))

    def _embed_with(self, model: VectorModel) -> Embedded:
        from memctl.recall.indexing import fill_vectors

        if self._access.caller.read_only:
            return Embedded(**asdict(self.show()), embedded=0)
        with self._access.writing(lane=Lane.ALONE) as tx:
            stored = vector_model.recorded(tx)
            if stored and (stored.fingerprint, stored.dimensions) == (model.fingerprint, model.dimensions):
                vector_model.record(tx, model)
            else:
                vector_model.replace(tx, model)
        embedded = fill_vectors(self._access)
        return Embedded(**asdict(self.show()), embedded=embedded)


def _check(given: dict[str, str]) -> None:
    for what, value in given.items():
        limits.check_text(value, f"the model's {what}", limits.LABEL_BYTES)
    if not given["embedder"]:
        raise WrongUsage("the model's name is empty", hint="Give `multilingual`, a hub name or a folder.")
    if given["key_variable"] and not given["url"]:
        raise WrongUsage("a key is only for an endpoint", hint="Give its URL with --url.")
    if not re.match(VARIABLE_NAME, given["key_variable"]):
        raise BadInput(
            "that is not the name of an environment variable",
            hint="Put the key in a variable such as OPENAI_API_KEY, and give that name.",
        )
    refuse_credentials({"name": given["embedder"], "URL": given["url"]})
