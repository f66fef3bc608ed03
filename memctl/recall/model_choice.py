"""Which model the settings name, and whether it made the store's vectors. Nothing here loads one."""

import os
from pathlib import Path

from memctl.access import Access
from memctl.model.encoding import fingerprint
from memctl.model.errors import ModelUnavailable, NotFound, WrongUsage
from memctl.recall.model_files import TOKENIZER, files_of_folder
from memctl.settings.model import DEFAULT_MODEL, ModelSettings
from memctl.storage.vector_model import VectorModel

_ALIASES = {
    "default": DEFAULT_MODEL,
    "all-minilm-l6-v2": DEFAULT_MODEL,
    "sentence-transformers/all-minilm-l6-v2": DEFAULT_MODEL,
    "multilingual": "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
}


def hub_name(name: str) -> str:
    """A name without an owner is one of sentence-transformers' own, as in that library."""
    return _ALIASES.get(name.lower()) or (name if "/" in name else f"sentence-transformers/{name}")


def local_choice(access: Access, given: str) -> ModelSettings:
    """The settings for an alias, a folder, a file in such a folder, or a name on the hub."""
    if "://" in given:
        raise WrongUsage(
            "an endpoint needs its model's name too", hint="Write `memctl model use NAME --url URL`."
        )
    path = Path(os.path.abspath(access.caller.path(os.path.expanduser(given))))
    if given.lower() not in ("default", "multilingual") and os.path.exists(path):
        folder = path if path.is_dir() else path.parent
        folder = folder.parent if folder.name == "onnx" and not (folder / TOKENIZER).exists() else folder
        return ModelSettings(embedder=files_of_folder(folder).name(), folder=str(folder))
    if given.startswith((".", "~")) or os.path.isabs(given):
        raise NotFound(f"there is no folder {given}", hint="Check the path.")
    return ModelSettings(embedder=hub_name(given))


def mismatch(stored: VectorModel | None, name: str, its_fingerprint: str) -> ModelUnavailable | None:
    if stored is None or stored.fingerprint == its_fingerprint:
        return None
    other = f"another copy of {name}" if stored.name == name else f"{stored.name}, not by {name}"
    return ModelUnavailable(
        f"the store's vectors were made by {other}",
        hint="Run `memctl model fetch` to embed everything again, or go back with `memctl model use`.",
    )


def own_folder(access: Access, settings: ModelSettings) -> Path:
    """A relative path starts where the config file is, so that it means the same from every folder."""
    return Path(access.places.config).parent / os.path.expanduser(settings.folder)


def endpoint_fingerprint(settings: ModelSettings) -> str:
    return fingerprint(settings.url.rstrip("/"), settings.embedder)
