"""Models in the Hugging Face cache, and downloading them."""

import hashlib
import os
import re
import threading
import time
from collections.abc import Callable
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

from memctl.access import Access
from memctl.model.errors import ModelUnavailable, NotFound
from memctl.places import is_on, user_home
from memctl.recall.model_files import ModelFiles, files_in, require_extra, weights_among
from memctl.recall.recipe import read_recipe
from memctl.settings.model import DEFAULT_MODEL

ANSWER_SECONDS = 4
RETRY_SECONDS = 600
_LONGEST_WAIT_SECONDS = 24 * 3600
FETCH_HINT = "Run `memctl model fetch` with a network, or `memctl model use FOLDER` with a copy of the model."
_SETTINGS = ("*config*.json", "modules.json", "tokenizer.json")
_FOR_TORCH = ("*tokens*.json", "*vocab*", "merges.txt", "*.model", "*.index.json")


def cache_folder(env: dict[str, str]) -> Path:
    """Worked out without `huggingface_hub`, whose import takes longer than a recall."""
    home = env.get("HF_HOME") or Path(
        env.get("XDG_CACHE_HOME") or Path(user_home(env), ".cache"), "huggingface"
    )
    return Path(env.get("HF_HUB_CACHE") or Path(home, "hub")).expanduser()


def cached(access: Access, name: str) -> ModelFiles | None:
    return files_in(cache_folder(access.caller.env) / f"models--{name.replace('/', '--')}")


def cached_or_fetched(access: Access, name: str) -> ModelFiles:
    """Only the small default model is fetched unasked, and after a failure not for some minutes."""
    if files := cached(access, name):
        return files
    failure = Path(access.places.data, "model-fetch-failed")
    if name != DEFAULT_MODEL or (
        failure.exists() and 0 <= time.time() - failure.stat().st_mtime < RETRY_SECONDS
    ):
        raise absent(name)
    try:
        return fetch(access, name)
    except (ModelUnavailable, NotFound) as error:
        if os.access(failure.parent, os.W_OK) and not (access.caller.read_only or _offline(access)):
            failure.touch()
        raise ModelUnavailable(error.message, hint=FETCH_HINT) from error


def fetch(access: Access, name: str) -> ModelFiles:
    """Download what is missing or damaged. With no hub at hand, a model in the cache serves as it is."""
    try:
        if _offline(access):
            raise absent(name)
        repository = _Repository(access, name)
    except ModelUnavailable, NotFound:
        files = cached(access, name)
        if files and all(map(_intact, files.weights)):
            return files
        raise
    # The weights come last, so that a download cut short is never taken for a whole model.
    repository.download(repository.matching(_SETTINGS))
    recipe = read_recipe(repository.snapshot)
    weights = weights_among(repository.files, recipe)
    if not weights:
        raise NotFound(f"{name} holds no embedding model", hint="Name a sentence-transformers model.")
    files = ModelFiles(repository.snapshot, tuple(repository.snapshot / each for each in weights), recipe)
    if not files.is_onnx:
        require_extra(name)
        repository.download(repository.matching(_FOR_TORCH))
    repository.download(weights[::-1])
    return files


def set_up_client() -> None:
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from huggingface_hub import constants
    from tqdm import tqdm  # type: ignore[import-untyped]

    # Its own lock is shared between processes, and Python warns of one that a quick exit leaves behind.
    tqdm.set_lock(threading.RLock())
    # People behind a slow mirror set these to decades, which overflows the wait for a connection.
    constants.HF_HUB_ETAG_TIMEOUT = min(constants.HF_HUB_ETAG_TIMEOUT, _LONGEST_WAIT_SECONDS)
    constants.HF_HUB_DOWNLOAD_TIMEOUT = min(constants.HF_HUB_DOWNLOAD_TIMEOUT, _LONGEST_WAIT_SECONDS)


class _Repository:
    def __init__(self, access: Access, name: str) -> None:
        set_up_client()
        from huggingface_hub import HfApi
        from huggingface_hub.errors import HfHubHTTPError, HFValidationError, HTTPError  # type: ignore[attr-defined]

        env = access.caller.env
        self._access, self._name, self._cache = access, name, cache_folder(env)
        self._api = HfApi(endpoint=env.get("HF_ENDPOINT"), token=env.get("HF_TOKEN"))
        try:
            info = self._api.model_info(name, files_metadata=True, timeout=ANSWER_SECONDS)
        except (HFValidationError, HTTPError, OSError, ValueError) as error:
            refused = isinstance(error, HfHubHTTPError) and error.response.status_code in (401, 403, 404)
            if refused or isinstance(error, HFValidationError):
                raise NotFound(
                    f"{name} is neither a folder nor a model that the hub will serve",
                    hint="Check the spelling. A private or gated model needs HF_TOKEN.",
                ) from None
            raise ModelUnavailable(
                f"the hub cannot be reached for the model {name}", hint=FETCH_HINT
            ) from error
        self.files = {each.rfilename: each for each in info.siblings or () if each.rfilename.count("/") < 2}
        self.snapshot = self._cache / f"models--{name.replace('/', '--')}" / "snapshots" / str(info.sha)

    def matching(self, patterns: tuple[str, ...]) -> list[str]:
        return [name for name in self.files if any(fnmatch(name.split("/")[-1], each) for each in patterns)]

    def download(self, names: list[str]) -> None:
        from huggingface_hub.errors import HTTPError  # type: ignore[attr-defined]

        try:
            needed = [name for name in names if not _intact(self.snapshot / name, self.files[name].size)]
            total = sum(self.files[name].size or 0 for name in needed)
            with self._access.progress(f"Fetching {self._name}", total) as advance:
                for name in needed:
                    self._api.hf_hub_download(
                        self._name,
                        name,
                        cache_dir=self._cache,
                        force_download=(self.snapshot / name).exists(),
                        tqdm_class=_reporting_to(advance),
                    )
        except (OSError, HTTPError, ValueError) as error:
            cause = error.strerror if isinstance(error, OSError) and error.strerror else "it was cut short"
            raise ModelUnavailable(
                f"the download of {self._name} failed: {cause}", hint=FETCH_HINT
            ) from error


def _intact(path: Path, size: int | None = None) -> bool:
    """The cache links to a file that is named by its SHA-256 or, if it is small, by its git object id."""
    if not path.is_file() or size not in (None, path.stat().st_size):
        return False
    expected = path.resolve().name
    if not re.fullmatch("[0-9a-f]{40}|[0-9a-f]{64}", expected):
        return True
    start = hashlib.sha256() if len(expected) == 64 else hashlib.sha1(b"blob %d\0" % path.stat().st_size)
    with path.open("rb") as file:
        return hashlib.file_digest(file, lambda: start).hexdigest() == expected


def _reporting_to(advance: Callable[[int], None]) -> Any:
    """The hub's client reports progress only to a tqdm class."""
    from tqdm import tqdm

    class Bar(tqdm):  # type: ignore[misc]
        def __init__(self, **options: Any) -> None:
            super().__init__(**{**options, "disable": True})

        def update(self, n: int = 1) -> None:
            advance(n)

    return Bar


def _offline(access: Access) -> bool:
    return is_on(access.caller.env.get("HF_HUB_OFFLINE"))


def absent(name: str) -> ModelUnavailable:
    return ModelUnavailable(f"the model {name} is not on this machine", hint=FETCH_HINT)
