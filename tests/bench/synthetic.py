"""A huge store in minutes: only the rows that recall reads, with vectors that no model had to make.

A note's vector is the sum of its words' vectors, as the model gave them in a sample of the notes.
"""

from itertools import batched

import numpy as np

from memctl.history.write import operation
from memctl.model.encoding import canonical, digest
from memctl.model.items import Memory
from memctl.model.terms import index_terms
from memctl.model.traits import packed_traits
from memctl.recall.embedder import embedder_for
from memctl.recall.packing import content_words, sign_bits
from memctl.recall.query import unit
from memctl.storage import revisions, vector_model

_SAMPLE = 2000
_AT_ONCE = 50_000


def fill(access, notes):
    embedder = embedder_for(access)
    rows, words = _vocabulary(embedder, notes[:_SAMPLE])
    for batch in batched(enumerate(notes, 1), _AT_ONCE, strict=False):
        with operation(access, "import", create=True) as opened:
            tx, draft = opened.tx, opened.draft()
            vector_model.record(tx, embedder.described(words.shape[1]))
            _add_memories(
                tx, {n: Memory(id=f"{n:016x}", text=text, created_at=draft.now) for n, text in batch}
            )
            terms = {n: dict.fromkeys(index_terms(text)) for n, text in batch}
            tx.run_many(
                "INSERT INTO keywords (rowid, terms) VALUES (?, ?)",
                ((n, " ".join(own)) for n, own in terms.items()),
            )
            held = {n: [rows[term] for term in own if term in rows] or [0] for n, own in terms.items()}
            _add_vectors(tx, held, words)
            draft.live.update(terms)
            draft.commit()


def _vocabulary(embedder, notes):
    sums = {}
    for parts in embedder.parts_of_each(notes):
        for term, vector in zip(*content_words(parts[0]), strict=True):
            sums[term] = sums.get(term, 0) + unit(vector)
    return {term: row for row, term in enumerate(sums)}, unit(np.stack(list(sums.values())))


def _add_memories(tx, memories):
    bodies = {n: canonical(memory) for n, memory in memories.items()}
    tx.run_many(
        "INSERT INTO revisions (n, hash, type, item, created_at, turn, expires_at, body)"
        " VALUES (?, ?, 'memory', ?, ?, ?, ?, ?)",
        (
            (n, digest(bodies[n]), memory.id, *revisions.time_columns(memory), bodies[n])
            for n, memory in memories.items()
        ),
    )
    tx.run_many(
        "INSERT INTO traits VALUES (?, ?)", ((n, packed_traits(n, each)) for n, each in memories.items())
    )


def _add_vectors(tx, held, words):
    bits = [row.tobytes() for row in sign_bits(words)]
    sums = np.stack([words[own].sum(axis=0) for own in held.values()])
    scaled = (sums * (127 / np.abs(sums).max(axis=1, keepdims=True))).astype(np.int8)
    worded = (bytes([len(own)]) + b"".join(bits[row] for row in own) for own in held.values())
    tx.run_many("INSERT INTO vectors VALUES (?, ?, ?)", zip(held, map(bytes, scaled), worded, strict=True))
    tx.run_many(
        "INSERT INTO vector_signs (revision, signs) VALUES (?, ?)",
        zip(held, map(bytes, sign_bits(sums)), strict=True),
    )
