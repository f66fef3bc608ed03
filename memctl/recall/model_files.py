"""What a folder holds of an embedding model."""

from collections.abc import Collection
from hashlib import sha256
from importlib.util import find_spec
from pathlib import Path, PurePosixPath

from msgspec import Struct

from memctl.model.encoding import fingerprint
from memctl.model.errors import ModelUnavailable, install_extra
from memctl.recall.recipe import Recipe, damaged, read_recipe
from memctl.settings.model import DEFAULT_MODEL

TOKENIZER = "tokenizer.json"
_PREFERRED_ONNX = ("model_quantized.onnx", "model.onnx")
_DEFAULT_FINGERPRINT = "caa8d243d911f56bf6067a68"
_SAMPLES = 64
_SAMPLE_BYTES = 1024


class ModelFiles(Struct, frozen=True):
    folder: Path
    weights: tuple[Path, ...]
    recipe: Recipe

    @property
    def is_onnx(self) -> bool:
        return self.weights[0].suffix == ".onnx"

    def name(self) -> str:
        """The hub's name where the path or the weights tell it, else the folder's."""
        if self.folder.parent.name == "snapshots" and self.folder.parents[1].name.startswith("models--"):
            return self.folder.parents[1].name.removeprefix("models--").replace("--", "/")
        return DEFAULT_MODEL if self.fingerprint() == _DEFAULT_FINGERPRINT else self.folder.name

    def fingerprint(self) -> str:
        """The same for any copy of a model. Training changes weights throughout, so samples are enough."""
        recipe = self.recipe
        samples = [_sampled(path) for path in self.weights]
        return fingerprint(samples, recipe.pooling, recipe.query_prompt, recipe.memory_prompt)


def files_in(folder: Path) -> ModelFiles | None:
    """Also takes a model's folder in the hub's cache, which holds its snapshots."""
    for snapshot in (folder, *sorted(folder.glob("snapshots/*"))):
        found = (*snapshot.glob("*"), *snapshot.glob("*/*"))
        names = [path.relative_to(snapshot).as_posix() for path in found if path.is_file()]
        recipe = read_recipe(snapshot)
        if weights := weights_among(names, recipe):
            return ModelFiles(snapshot, tuple(snapshot / name for name in weights), recipe)
    return None


def files_of_folder(folder: Path) -> ModelFiles:
    if files := files_in(folder):
        return files
    raise ModelUnavailable(
        f"{folder} holds no model" if folder.is_dir() else f"{folder} is not a folder",
        hint=f"It needs one .onnx file and {TOKENIZER}, or a saved sentence-transformers model.",
    )


def weights_among(names: Collection[str], recipe: Recipe) -> list[str]:
    """The ONNX file and its external data, if that is all it takes to run the model, else torch's files."""
    graphs = sorted(name for name in names if name.endswith(".onnx") and not name.startswith("._"))
    preferred = [name for wanted in _PREFERRED_ONNX for name in graphs if PurePosixPath(name).name == wanted]
    if recipe.pooling and TOKENIZER in names and (preferred or len(graphs) == 1):
        graph = (preferred or graphs)[0]
        return sorted(name for name in names if name in (graph, f"{graph}_data", f"{graph}.data"))
    if "config.json" not in names and "modules.json" not in names:
        return []
    by_module: dict[PurePosixPath, list[str]] = {}
    for pattern in ("model*.safetensors", "pytorch_model*.bin"):
        taken = set(by_module)
        for path in sorted(map(PurePosixPath, names)):
            if path.match(pattern) and path.parent not in taken:
                by_module.setdefault(path.parent, []).append(str(path))
    return [name for module in by_module.values() for name in module]


def require_extra(name: str) -> None:
    if find_spec("sentence_transformers") is None:
        raise ModelUnavailable(
            f"{name} comes with no ONNX file that memctl can run, so it needs the `models` extra",
            hint=install_extra("models"),
        )


def _sampled(path: Path) -> str:
    try:
        size = path.stat().st_size
        digest = sha256(str(size).encode())
        with path.open("rb", buffering=0) as file:
            for sample in range(_SAMPLES):
                file.seek(size * sample // _SAMPLES)
                digest.update(file.read(_SAMPLE_BYTES))
    except OSError as error:
        raise damaged(path, error.strerror) from None
    return digest.hexdigest()
