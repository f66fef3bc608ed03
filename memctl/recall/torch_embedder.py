"""Running any sentence-transformers model through that library, which the `models` extra installs."""

import threading
from importlib import import_module
from math import inf
from typing import Any

from memctl.recall.embedder import FOREIGN_WORD, Embedder, is_latin_only
from memctl.recall.model_files import ModelFiles, require_extra
from memctl.recall.packing import Part
from memctl.recall.recipe import damaged

_OVERLAP_CHARACTERS = 40


class TorchEmbedder(Embedder):
    """One text a call, so that no vector depends on a batch's padding. Torch spreads it over the cores."""

    def __init__(self, files: ModelFiles) -> None:
        require_extra(files.name())
        from sentence_transformers import SentenceTransformer

        logging = import_module("transformers.utils.logging")
        logging.disable_progress_bar()
        logging.set_verbosity_error()
        self.name, self.fingerprint, self._recipe = files.name(), files.fingerprint(), files.recipe
        self._lock = threading.Lock()
        try:
            self._model: Any = SentenceTransformer(str(files.folder), device="cpu", local_files_only=True)
        except Exception as error:  # Each of the loaders under it has errors of its own.
            raise damaged(files.folder, error) from error
        # Models of static embeddings have no tokens to show, and no limit on length.
        self._has_tokens = hasattr(self._model.tokenizer, "convert_ids_to_tokens")
        if self._has_tokens:
            self._model.max_seq_length = min(self._model.max_seq_length or inf, files.recipe.length)
        self.latin_only = is_latin_only(self.query(FOREIGN_WORD).pieces)

    def query(self, text: str) -> Part:
        return self._part(self._recipe.query_prompt, text, "query")

    def parts(self, text: str) -> list[Part]:
        if self._fits(self._recipe.memory_prompt + text) or len(text) <= 3 * _OVERLAP_CHARACTERS:
            return [self._part(self._recipe.memory_prompt, text, "document")]
        middle = len(text) // 2
        return self.parts(text[: middle + _OVERLAP_CHARACTERS]) + self.parts(
            text[middle - _OVERLAP_CHARACTERS :]
        )

    def _fits(self, text: str) -> bool:
        with self._lock:
            return (
                not self._has_tokens or len(self._model.tokenizer.encode(text)) <= self._model.max_seq_length
            )

    def _part(self, prompt: str, text: str, task: str) -> Part:
        with self._lock:
            if not self._has_tokens:
                return Part(self._unit(self._model.encode(text, prompt=prompt, show_progress_bar=False)))
            tokenizer = self._model.tokenizer
            output = self._model.encode(
                text, prompt=prompt, task=task, output_value=None, show_progress_bar=False
            )
            ids = output["input_ids"].tolist()
            framing = set(tokenizer.all_special_ids) - {tokenizer.unk_token_id}
            own = [at for at, each in enumerate(ids) if each not in framing]
            own = own[len(tokenizer.tokenize(prompt.rstrip())) :]
            pieces = tokenizer.convert_ids_to_tokens([ids[at] for at in own])
        vector = self._unit(output["sentence_embedding"].float().numpy())
        states = output["token_embeddings"].float().numpy()[own]
        # After a dense layer the tokens' vectors are of another size than the text's.
        return Part(vector, pieces, states if states.shape[1] == len(vector) else None)
