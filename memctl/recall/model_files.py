"""Finding the embedding model's files, and fetching them once."""

import os
import time
from pathlib import Path
from typing import NamedTuple

from memctl.access import Access
from memctl.model.errors import ModelUnavailable
from memctl.places import user_home
from memctl.settings.model import ModelSettings

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
WEIGHTS = "onnx/model_quantized.onnx"
TOKENIZER = "tokenizer.json"
RETRY_SECONDS = 600
_FETCH_HINT = "Run `memctl model fetch` with a network, or set `model.folder` to a copy of the model."


class ModelFiles(NamedTuple):
    weights: Path
    tokenizer: Path


def find(access: Access) -> ModelFiles | None:
    """Looks without `huggingface_hub`, whose import takes longer than a recall."""
    if folder := access.settings(ModelSettings).folder:
        files = _files_in(Path(folder).expanduser())
        if files is None:
            raise ModelUnavailable(
                f"{folder} does not hold {WEIGHTS} and {TOKENIZER}",
                hint="Correct the setting `model.folder`.",
            )
        return files
    snapshots = _hub_cache(access.caller.env) / f"models--{REPOSITORY.replace('/', '--')}" / "snapshots"
    return next(filter(None, map(_files_in, sorted(snapshots.glob("*")))), None)


def find_or_fetch(access: Access) -> ModelFiles:
    """After a failed download the next few minutes' commands do not wait for another."""
    if files := find(access):
        return files
    failure = Path(access.places.data, "model-fetch-failed")
    offline = access.caller.env.get("HF_HUB_OFFLINE", "").lower() in ("1", "true", "yes", "on")
    if offline or (failure.exists() and 0 <= time.time() - failure.stat().st_mtime < RETRY_SECONDS):
        raise ModelUnavailable(f"the model {REPOSITORY} is not on this machine", hint=_FETCH_HINT)
    try:
        return fetch(access)
    except ModelUnavailable:
        if os.access(failure.parent, os.W_OK):
            failure.touch()
        raise


def fetch(access: Access) -> ModelFiles:
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from huggingface_hub import hf_hub_download
    from huggingface_hub.errors import HfHubHTTPError

    cache = _hub_cache(access.caller.env)
    try:
        return ModelFiles(
            *(Path(hf_hub_download(REPOSITORY, name, cache_dir=cache)) for name in (WEIGHTS, TOKENIZER))
        )
    except (OSError, HfHubHTTPError) as error:
        raise ModelUnavailable(f"the model {REPOSITORY} could not be fetched", hint=_FETCH_HINT) from error


def _files_in(folder: Path) -> ModelFiles | None:
    files = ModelFiles(folder / WEIGHTS, folder / TOKENIZER)
    return files if all(path.is_file() for path in files) else None


def _hub_cache(env: dict[str, str]) -> Path:
    home = env.get("HF_HOME") or Path(
        env.get("XDG_CACHE_HOME") or Path(user_home(env), ".cache"), "huggingface"
    )
    return Path(env.get("HF_HUB_CACHE") or Path(home, "hub")).expanduser()
