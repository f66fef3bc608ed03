"""What turns text into vectors, however the model is run, and getting the one that fits the store."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence

import numpy as np

from memctl.access import Access
from memctl.model.errors import BadInput, ModelUnavailable
from memctl.recall import hub
from memctl.recall.model_choice import endpoint_fingerprint, hub_name, mismatch, own_folder
from memctl.recall.model_files import ModelFiles, files_of_folder
from memctl.recall.packing import Part, Vectors
from memctl.settings.model import ModelSettings
from memctl.storage import vector_model
from memctl.storage.transaction import Transaction

FOREIGN_WORD = "谢谢"
_KEPT_LOADED = 2
_loading = threading.Lock()
_loaded: dict[object, tuple[ModelFiles, object, Embedder]] = {}


class Embedder(ABC):
    """Safe to call from several threads. Each call may raise `ModelUnavailable`."""

    name: str
    fingerprint: str
    """Vectors may be compared only where this is the same."""
    latin_only: bool
    """Whether the model's vocabulary is English, so that other scripts are noise to it."""
    in_passing = 64
    """The most missing vectors that a command makes which did not itself write them."""

    @abstractmethod
    def query(self, text: str) -> Part:
        """The text's beginning."""

    @abstractmethod
    def parts(self, text: str) -> list[Part]:
        """Each overlapping part of a memory's text, so that its end counts too."""

    def parts_of_each(self, texts: Sequence[str]) -> Iterable[list[Part]]:
        return map(self.parts, texts)

    def __eq__(self, other: object) -> bool:
        """So that what is cached for a model serves each embedder of it."""
        return isinstance(other, Embedder) and self.fingerprint == other.fingerprint

    def __hash__(self) -> int:
        return hash(self.fingerprint)

    def described(self, dimensions: int) -> vector_model.VectorModel:
        return vector_model.VectorModel(
            name=self.name, fingerprint=self.fingerprint, dimensions=dimensions, latin_only=self.latin_only
        )

    def _unit(self, vector: Vectors) -> Vectors:
        length = np.linalg.norm(vector)
        if not 0 < length < np.inf:
            raise ModelUnavailable(
                f"{self.name} gave a vector that is zero or not a number",
                hint="Run `memctl model fetch`, or choose another model with `memctl model use`.",
            )
        return (vector / length).astype(np.float32)


def is_latin_only(foreign_pieces: Sequence[str]) -> bool:
    """From the pieces of `FOREIGN_WORD`: an English vocabulary lacks it, or spells it out byte by byte."""
    return len(foreign_pieces) > 3 or not {"[UNK]", "<unk>"}.isdisjoint(foreign_pieces)


def embedder_for(access: Access) -> Embedder:
    """Raises `ModelUnavailable`, also if another model made the store's vectors."""
    with access.reading() as tx:
        stored = vector_model.recorded(tx)
    try:
        settings = access.settings(ModelSettings)
        dimensions = stored.dimensions if stored else None
        embedder = (
            endpoint_embedder(access, settings, dimensions)
            if settings.url
            else _kept_loaded(access, settings)
        )
    except BadInput as error:
        # A mistake in the settings must not make a write that is stored look failed.
        raise ModelUnavailable(error.message, hint=error.hint) from None
    if problem := mismatch(stored, embedder.name, embedder.fingerprint):
        raise problem
    return embedder


def require_same_model(tx: Transaction, embedder: Embedder) -> None:
    """Another process may have changed the store's model since the embedder was got."""
    if error := mismatch(vector_model.recorded(tx), embedder.name, embedder.fingerprint):
        raise error


def endpoint_embedder(access: Access, settings: ModelSettings, dimensions: int | None = None) -> Embedder:
    from memctl.recall.endpoint import Endpoint
    from memctl.recall.endpoint_embedder import EndpointEmbedder

    endpoint = Endpoint(settings.url, settings.key_variable, access.caller.env)
    return EndpointEmbedder(settings.embedder, endpoint_fingerprint(settings), endpoint, dimensions)


def load(files: ModelFiles) -> Embedder:
    if files.is_onnx:
        from memctl.recall.onnx_embedder import OnnxEmbedder

        return OnnxEmbedder(files)
    from memctl.recall.torch_embedder import TorchEmbedder

    return TorchEmbedder(files)


def _kept_loaded(access: Access, settings: ModelSettings) -> Embedder:
    place = own_folder(access, settings) if settings.folder else hub.cache_folder(access.caller.env)
    key = settings.embedder, place
    with _loading:
        if (known := _loaded.get(key)) and known[1] == _stamp(known[0]):
            return known[2]
        files = (
            files_of_folder(place)
            if settings.folder
            else hub.cached_or_fetched(access, hub_name(settings.embedder))
        )
        stamp, embedder = _stamp(files), load(files)
        _loaded[key] = files, stamp, embedder
        if len(_loaded) > _KEPT_LOADED:
            del _loaded[next(iter(_loaded))]
        return embedder


def _stamp(files: ModelFiles) -> object:
    """Changes when the weights are replaced."""
    try:
        status = files.weights[0].stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size
