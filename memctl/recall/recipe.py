"""How a sentence-transformers model says that it is to be run: its pooling, prompts and length."""

from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from memctl.model.errors import ModelUnavailable

LONGEST_INPUT = 512
"""In tokens. Attention's cost grows with the square, so longer text is read in parts by any model."""
_POOLING_FLAGS = {
    "cls_token": "cls",
    "max_tokens": "max",
    "mean_tokens": "mean",
    "mean_sqrt_len_tokens": "mean",
}


class Recipe(Struct, frozen=True, kw_only=True):
    pooling: str | None
    """`mean`, `cls`, `max` or `lasttoken`. None where the model does more, which takes its own library."""
    query_prompt: str
    memory_prompt: str
    lower_case: bool
    length: int


class _Module(Struct):
    type: str
    path: str = ""


class _Prompts(Struct):
    prompts: dict[str, str | None] = {}
    default_prompt_name: str | None = None


class _Input(Struct):
    max_seq_length: int | None = None
    model_max_length: float | None = None
    do_lower_case: bool | None = None


def read_recipe(folder: Path) -> Recipe:
    """What a folder does not say is as in sentence-transformers: mean pooling and no prompt."""
    declared = _read(folder / "config_sentence_transformers.json", _Prompts)
    own = _read(folder / "sentence_bert_config.json", _Input)
    length = own.max_seq_length or _read(folder / "tokenizer_config.json", _Input).model_max_length

    def prompt(*names: str) -> str:
        return next(filter(None, map(declared.prompts.get, (*names, declared.default_prompt_name or ""))), "")

    return Recipe(
        pooling=_pooling(folder),
        query_prompt=prompt("query"),
        memory_prompt=prompt("document", "passage", "corpus"),
        lower_case=bool(own.do_lower_case),
        length=int(min(length or LONGEST_INPUT, LONGEST_INPUT)),
    )


def _pooling(folder: Path) -> str | None:
    listed = _read(folder / "modules.json", list[_Module], b"[]")
    modules = {module.type.rpartition(".")[2]: module.path for module in listed}
    if modules.keys() - {"Transformer", "Pooling", "Normalize"}:
        return None
    # A pooling that is listed must be there: guessing it would give wrong vectors.
    absent = b"" if "Pooling" in modules else b"{}"
    config = _read(folder / modules.get("Pooling", "1_Pooling") / "config.json", dict[str, Any], absent)
    flags = [name.removeprefix("pooling_mode_") for name, on in config.items() if "_mode_" in name and on]
    modes = config.get("pooling_mode") or flags or "mean"
    mode = str(modes[0] if isinstance(modes, list) and len(modes) == 1 else modes)
    mode = _POOLING_FLAGS.get(mode, mode)
    return (
        mode if mode in ("mean", "cls", "max", "lasttoken") and config.get("include_prompt", True) else None
    )


def _read[T](path: Path, shape: type[T], absent: bytes = b"{}") -> T:
    try:
        text = path.read_text(encoding="utf-8-sig") if path.exists() or not absent else absent
        return msgspec.json.decode(text, type=shape)
    except (OSError, UnicodeDecodeError, msgspec.DecodeError) as error:
        raise damaged(path, error.strerror if isinstance(error, OSError) else error) from None


def damaged(path: Path, cause: object) -> ModelUnavailable:
    return ModelUnavailable(
        f"cannot load {path}: {str(cause).strip().partition(chr(10))[0][:200]}",
        hint="Run `memctl model fetch` to repair a download; for a folder of your own, copy it again.",
    )
