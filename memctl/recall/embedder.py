"""Turning text into vectors with an ONNX model."""

import os
from functools import lru_cache

import numpy as np

from memctl.access import Access
from memctl.model.errors import ModelUnavailable
from memctl.recall.model_files import ModelFiles, find_or_fetch
from memctl.recall.packing import Part

PART_TOKENS = 128
PART_OVERLAP = 24


class Embedder:
    """One text a call, on one core: the int8 model quantises a call as a whole, so a batch would
    make a text's vector depend on its neighbours. Calls from several threads run side by side."""

    def __init__(self, files: ModelFiles) -> None:
        # onnxruntime reports its use to Microsoft unless told otherwise before its import.
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime
        from onnxruntime.capi.onnxruntime_pybind11_state import Fail, InvalidProtobuf, NoSuchFile
        from tokenizers import Tokenizer

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 4
        try:
            self._session = onnxruntime.InferenceSession(files.weights, options, ["CPUExecutionProvider"])
            tokenizer = Tokenizer.from_file(str(files.tokenizer))
        except (Fail, InvalidProtobuf, NoSuchFile, ValueError, OSError) as error:
            raise ModelUnavailable(
                f"the model in {files.tokenizer.parent} is damaged", hint="Run `memctl model fetch`."
            ) from error
        if hasattr(tokenizer, "compile"):
            tokenizer.padding = tokenizer.truncation = None
            tokenizer = tokenizer.compile()
        else:
            tokenizer.no_padding()
            tokenizer.no_truncation()
        self._tokenizer = tokenizer

    def query(self, text: str) -> Part:
        """The text's beginning."""
        first, *tokens, last = self._tokenizer.encode(text).ids
        return self._part([first, *tokens[: 2 * PART_TOKENS], last])

    def parts(self, text: str) -> list[Part]:
        """Each overlapping part of the text, so that its end counts too."""
        first, *tokens, last = self._tokenizer.encode(text).ids
        starts = range(0, max(len(tokens) - PART_OVERLAP, 1), PART_TOKENS - PART_OVERLAP)
        return [self._part([first, *tokens[start : start + PART_TOKENS], last]) for start in starts]

    def _part(self, token_ids: list[int]) -> Part:
        ids = np.array([token_ids], dtype=np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        states = self._session.run(None, inputs)[0][0]
        mean = states.mean(axis=0)
        pieces = [self._tokenizer.id_to_token(each) or "" for each in token_ids[1:-1]]
        return Part(mean / np.linalg.norm(mean), pieces, states[1:-1])


_loaded = lru_cache(maxsize=2)(Embedder)


def embedder_for(access: Access) -> Embedder:
    """Raises `ModelUnavailable`."""
    return _loaded(find_or_fetch(access))
