"""Having an OpenAI-compatible endpoint make the vectors."""

from collections.abc import Iterable, Sequence
from itertools import islice

import numpy as np
from msgspec import Struct

from memctl.model.errors import ModelUnavailable
from memctl.recall.embedder import Embedder
from memctl.recall.endpoint import Endpoint
from memctl.recall.packing import Part

# An endpoint does not say how many tokens its model reads. This many bytes nearly always fit into 512.
PART_BYTES = 1200
PART_OVERLAP_BYTES = 150
TEXTS_A_REQUEST = 32
SECONDS_FOR_ONE = 15
SECONDS_FOR_MANY = 120


class _Embedding(Struct):
    embedding: list[float]
    index: int = 0


class _Reply(Struct):
    data: list[_Embedding]


class EndpointEmbedder(Embedder):
    """`dimensions` is the size of the vectors that these will be compared with, if there are any."""

    latin_only = False

    def __init__(self, name: str, fingerprint: str, endpoint: Endpoint, dimensions: int | None) -> None:
        self.name, self.fingerprint = name, fingerprint
        self._endpoint, self._dimensions = endpoint, dimensions

    def query(self, text: str) -> Part:
        return self._request(_split(text or " ")[:1])[0]

    def parts(self, text: str) -> list[Part]:
        [parts] = self.parts_of_each([text])
        return parts

    def parts_of_each(self, texts: Sequence[str]) -> Iterable[list[Part]]:
        split = [_split(text) for text in texts]
        inputs = [piece for pieces in split for piece in pieces]
        starts = range(0, len(inputs), TEXTS_A_REQUEST)
        made = (part for start in starts for part in self._request(inputs[start : start + TEXTS_A_REQUEST]))
        return [list(islice(made, len(pieces))) for pieces in split]

    def _request(self, inputs: list[str]) -> list[Part]:
        seconds = SECONDS_FOR_ONE if len(inputs) == 1 else SECONDS_FOR_MANY
        reply = self._endpoint.post(
            "embeddings", {"model": self.name, "input": inputs}, _Reply, seconds=seconds
        )
        vectors = [each.embedding for each in sorted(reply.data, key=lambda each: each.index)]
        if len(vectors) != len(inputs):
            raise ModelUnavailable(
                f"the endpoint at {self._endpoint.host} gave {len(vectors)} vectors for {len(inputs)} texts",
                hint="Check that the model is one for embeddings.",
            )
        self._dimensions = self._dimensions or len(vectors[0])
        if others := set(map(len, vectors)) - {self._dimensions}:
            raise ModelUnavailable(
                f"{self.name} gave vectors of size {self._dimensions} before and now {min(others)}",
                hint="If its model has changed, run `memctl model fetch` to embed everything again.",
            )
        return [Part(self._unit(np.array(vector, np.float32))) for vector in vectors]


def _split(text: str) -> list[str]:
    data = text.encode()
    starts = range(0, max(len(data) - PART_OVERLAP_BYTES, 1), PART_BYTES - PART_OVERLAP_BYTES)
    return [data[start : start + PART_BYTES].decode(errors="ignore") for start in starts]
