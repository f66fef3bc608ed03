"""The model in use, and what about it needs attention. It loads no model."""

import re
from collections.abc import Iterator
from typing import Literal

from msgspec import Struct
from pyroaring import BitMap

from memctl.access import Access
from memctl.history.views import memories_in, view_of
from memctl.model.errors import ModelUnavailable
from memctl.model.notes import Note
from memctl.recall import hub
from memctl.recall.model_choice import endpoint_fingerprint, hub_name, mismatch, own_folder
from memctl.recall.model_files import files_of_folder
from memctl.settings.model import DEFAULT_MODEL, ModelSettings
from memctl.storage import heads, revisions, vector_model, vectors
from memctl.storage.transaction import Transaction

Runtime = Literal["onnx", "sentence-transformers", "endpoint"]
_SAMPLE = 200
_FOREIGN_SHARE = 0.05
_LETTER = re.compile(r"[^\W\d_]")
_OTHER_SCRIPT = re.compile(r"[^\W\d_\x00-\u024f\u1e00-\u1eff]")


class ModelStatus(Struct, frozen=True, kw_only=True):
    name: str
    runtime: Runtime | None
    """None, like `location`, while the model is not on this machine."""
    location: str | None
    vectors_made_by: str | None
    dimensions: int | None
    awaiting_vectors: int
    advice: list[str]


def model_status(access: Access, tx: Transaction) -> ModelStatus:
    settings = access.settings(ModelSettings)
    stored, awaiting = vector_model.recorded(tx), len(vectors.awaiting(tx))
    name, runtime, location = settings.embedder, None, None
    try:
        name, runtime, location, fingerprint = _configured(access, settings)
        problem = mismatch(stored, name, fingerprint)
    except ModelUnavailable as error:
        # The first write fetches the default model, so until then its absence is no fault.
        problem = error if stored or awaiting or settings != ModelSettings() else None
    advice = [f"Recall uses keywords alone: {problem.message}. {problem.hint}"] if problem else []
    if awaiting and not problem:
        advice.append(f"Memories without a vector: {awaiting:,}. Run `memctl model fetch` to add them.")
    english = stored.latin_only if stored and stored.name == name else name == DEFAULT_MODEL
    if english and _needs_other_scripts(tx):
        advice.append(
            "Some memories are in a script that this model cannot read, so only keywords find them. "
            "Run `memctl model use multilingual` to find them by meaning too."
        )
    return ModelStatus(
        name=name,
        runtime=runtime,
        location=location,
        vectors_made_by=stored.name if stored else None,
        dimensions=stored.dimensions if stored else None,
        awaiting_vectors=awaiting,
        advice=advice,
    )


def status_notes(access: Access, tx: Transaction) -> Iterator[Note]:
    return (Note("model", each, attention=True) for each in model_status(access, tx).advice)


def _configured(access: Access, settings: ModelSettings) -> tuple[str, Runtime, str, str]:
    """The model's name, runtime, location and fingerprint."""
    if settings.url:
        return settings.embedder, "endpoint", settings.url, endpoint_fingerprint(settings)
    name = hub_name(settings.embedder)
    files = files_of_folder(own_folder(access, settings)) if settings.folder else hub.cached(access, name)
    if files is None:
        raise hub.absent(name)
    return (
        files.name(),
        "onnx" if files.is_onnx else "sentence-transformers",
        str(files.folder),
        files.fingerprint(),
    )


def _needs_other_scripts(tx: Transaction) -> bool:
    """Judged from an even sample of every head, since one model serves them all."""
    held = BitMap().union(*(memories_in(tx, [view_of(tx, head)]) for head in heads.existing(tx)), BitMap())
    places = range(0, len(held), len(held) // _SAMPLE + 1)
    texts = [memory.text[:500] for memory in revisions.memories(tx, [held[at] for at in places]).values()]
    foreign = sum(
        4 * len(_OTHER_SCRIPT.findall(text)) > len(_LETTER.findall(text))
        for text in texts
        if not text.isascii()
    )
    return foreign > _FOREIGN_SHARE * len(texts)
