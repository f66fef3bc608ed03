"""Running a model through ONNX, which needs no torch."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from memctl.recall.embedder import FOREIGN_WORD, Embedder, is_latin_only
from memctl.recall.model_files import TOKENIZER, ModelFiles
from memctl.recall.packing import Part, Vectors
from memctl.recall.recipe import damaged
from memctl.settings.model import DEFAULT_MODEL

# onnxruntime reports its use to Microsoft unless told otherwise before its import.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import onnxruntime
import tokenizers
from onnxruntime.capi import onnxruntime_pybind11_state as onnx_errors

PART_OVERLAP = 24
# The default model was trained on 128 tokens, and is meant for up to 256; its ONNX copy does not say so.
_DEFAULT_PART, _DEFAULT_QUERY = 130, 258
_POOLINGS: dict[str | None, Callable[[Vectors], Vectors]] = {
    "mean": lambda states: states.mean(axis=0),
    "max": lambda states: states.max(axis=0),
    "cls": lambda states: states[0],
    "lasttoken": lambda states: states[-1],
}
# onnxruntime's errors have no base class of their own.
_ERRORS: tuple[type[Exception], ...] = (
    *(each for each in vars(onnx_errors).values() if isinstance(each, type) and issubclass(each, Exception)),
    ValueError,
    OSError,
)


class OnnxEmbedder(Embedder):
    """One text a call, on one core: an int8 model quantises a call as a whole, so a batch would
    make a text's vector depend on its neighbours. Calls from several threads run side by side."""

    def __init__(self, files: ModelFiles) -> None:
        self.name, self.fingerprint = files.name(), files.fingerprint()
        self._recipe, self._graph = files.recipe, files.weights[0]
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 4
        # The two take about as long, and neither holds the interpreter's lock.
        with ThreadPoolExecutor(1) as pool, self._named_errors():
            tokenizer = pool.submit(_tokenizer, files.folder / TOKENIZER)
            self._session = onnxruntime.InferenceSession(self._graph, options, ["CPUExecutionProvider"])
        self._inputs = {each.name for each in self._session.get_inputs()}
        self._tokenizer = tokenizer.result()
        [word, *_] = bare = self._ids("a")
        framed = self._tokenizer.encode("a").ids
        self._opening, self._closing = framed[: framed.index(word)], framed[framed.index(word) + len(bare) :]
        self._part_length = self._query_length = files.recipe.length
        if self.name == DEFAULT_MODEL:
            self._part_length, self._query_length, self.in_passing = _DEFAULT_PART, _DEFAULT_QUERY, 1000
        self.latin_only = is_latin_only(self._pieces(self._ids(FOREIGN_WORD)))

    def query(self, text: str) -> Part:
        return next(self._parts(self._recipe.query_prompt, text, self._query_length))

    def parts(self, text: str) -> list[Part]:
        return list(self._parts(self._recipe.memory_prompt, text, self._part_length))

    def parts_of_each(self, texts: Sequence[str]) -> Iterable[list[Part]]:
        if len(texts) == 1:
            return super().parts_of_each(texts)
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            return list(pool.map(self.parts, texts))

    def _parts(self, prompt: str, text: str, length: int) -> Iterator[Part]:
        ids = self._ids(prompt + text)
        prompt_length = len(self._ids(prompt.rstrip())) if prompt else 0
        opening, ids = self._opening + ids[:prompt_length], ids[prompt_length:]
        room = max(length - len(opening) - len(self._closing), 1)
        overlap = min(PART_OVERLAP, room // 4)
        for start in range(0, max(len(ids) - overlap, 1), room - overlap):
            yield self._part(opening, ids[start : start + room])

    def _part(self, opening: list[int], own: list[int]) -> Part:
        ids = np.array([opening + own + self._closing], dtype=np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        inputs["position_ids"] = np.arange(ids.size, dtype=np.int64)[None]
        with self._named_errors():
            output = self._session.run(None, {name: inputs[name] for name in self._inputs & inputs.keys()})
        states = output[0][0].astype(np.float32, copy=False)
        if states.ndim == 1:
            return Part(self._unit(states))
        vector = self._unit(_POOLINGS[self._recipe.pooling](states))
        return Part(vector, self._pieces(own), states[len(opening) : len(opening) + len(own)])

    def _ids(self, text: str) -> list[int]:
        cased = text.lower() if self._recipe.lower_case else text
        return list(self._tokenizer.encode(cased, add_special_tokens=False).ids)

    def _pieces(self, ids: list[int]) -> list[str]:
        return [self._tokenizer.id_to_token(each) or "" for each in ids]

    @contextmanager
    def _named_errors(self) -> Iterator[None]:
        try:
            yield
        except _ERRORS as error:
            raise damaged(self._graph, str(error).rpartition("failed:")[2]) from error


def _tokenizer(path: Path) -> Any:
    """tokenizers 1.0 changed its API, and the `models` extra still needs the one before."""
    try:
        tokenizer: Any = tokenizers.Tokenizer.from_str(path.read_text(encoding="utf-8-sig"))
    except Exception as error:  # Before 1.0 it raises nothing narrower.
        raise damaged(path, error) from error
    if hasattr(tokenizer, "compile"):
        tokenizer.padding = tokenizer.truncation = None
        return tokenizer.compile()
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return tokenizer
