"""Recall's time, memory and disk as the store grows, and how much its shortlists lose.

python -m tests.bench.recall_scale 6000 100000 1000000 [--embed-up-to 100000] [--keep FOLDER]

A store larger than `--embed-up-to` gets synthetic vectors: each is the sum of its words' vectors, as
the model gave them in other notes.
"""

import argparse
import json
import statistics
import tempfile
from pathlib import Path

import numpy as np

from memctl.history.resolve import views_to_read
from memctl.model.hits import RecallOptions
from memctl.model.terms import content_terms
from memctl.recall.embedder import embedder_for
from memctl.recall.packing import content_words, sign_bits
from memctl.recall.query import unit
from memctl.recall.search import Searcher
from memctl.storage import revisions, vector_model, vectors
from tests.bench.harness import medians_ms, print_table, run_memctl
from tests.bench.notes import other_notes, questions_about
from tests.bench.recall_sets import DATA, facts_in
from tests.driver import Memctl

QUERIES = 200
_EXHAUSTIVE_QUERIES, _EXHAUSTIVE_UP_TO = 20, 100_000
_NOTES_TO_LEARN_FROM = 2000


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", type=int, nargs="*", default=[6000])
    parser.add_argument("--embed-up-to", type=int, default=10_000)
    parser.add_argument("--keep", type=Path, help="Build the stores here, and use them again.")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        stores = {}
        for size in given.sizes:
            folder = Path(given.keep or scratch, str(size))
            stores[size] = Memctl(folder / "home", folder / "work")
            if not (folder / "built").exists():
                build(stores[size], size, synthetic=size > given.embed_up_to)
                (folder / "built").touch()
        report(stores)


def build(memctl, size, synthetic):
    path = memctl.cwd / "notes.jsonl"
    path.write_text("".join(json.dumps({"text": note}) + "\n" for note in other_notes(size, seed=1)))
    no_model = memctl.using(HF_HUB_CACHE=str(memctl.cwd), HF_HUB_OFFLINE="1")
    run_memctl(no_model if synthetic else memctl, "import", path)
    path.unlink()
    if synthetic:
        with memctl.open() as store:
            add_synthetic_vectors(store._access)


def add_synthetic_vectors(access):
    embedder, sums = embedder_for(access), {}
    for note in other_notes(_NOTES_TO_LEARN_FROM, seed=1):
        part = embedder.parts(note)[0]
        for term, vector in zip(*content_words(part), strict=True):
            sums[term] = sums.get(term, 0) + unit(vector)
    rows = {term: row for row, term in enumerate(sums)}
    words = unit(np.stack(list(sums.values())))
    bits = sign_bits(words)
    with access.writing(durable=False) as tx:
        vector_model.record(tx, embedder.described(words.shape[1]))
        waiting = vectors.awaiting(tx)
        for start in range(0, len(waiting), 5000):
            for n, memory in revisions.memories(tx, waiting[start : start + 5000]).items():
                own = [rows[term] for term in content_terms(memory.text) if term in rows] or [0]
                vector = words[own].sum(axis=0)
                scaled = (vector * (127 / np.abs(vector).max())).astype(np.int8)
                worded = bytes([len(own)]) + bits[own].tobytes()
                vectors.add(tx, n, scaled.tobytes(), [sign_bits(vector).tobytes()], worded)


def queries(count):
    """Half repeat a few words of some note; half are people's questions that no note was written for."""
    asked = [fact["questions"][0] for fact in facts_in(DATA / "fitting-facts.jsonl")]
    return [each for pair in zip(questions_about(other_notes(1000, 1), count // 2), asked) for each in pair]  # noqa: B905


def report(stores):
    asked = queries(QUERIES)
    opened = {size: memctl.open() for size, memctl in stores.items()}
    embedder = embedder_for(next(iter(opened.values()))._access)
    calls = {size: lambda n, store=store: store.recall(asked[n]) for size, store in opened.items()}
    times = medians_ms({"embed": lambda n: embedder.query(asked[n]), **calls}, len(asked))
    header = [
        "memories",
        "recall, ms",
        "× embedding",
        "resident, MB",
        "KB a memory",
        "top 10 kept",
        "if unanswered",
    ]
    rows = (
        [
            f"{size:,}",
            times[size],
            times[size] / times["embed"],
            resident_megabytes(memctl, asked),
            sum(each.stat().st_size for each in memctl.home.rglob("store.db")) / size / 1024,
            *(
                f"{kept_by_shortlists(opened[size], size, half):.1%}" if size <= _EXHAUSTIVE_UP_TO else ""
                for half in (asked[::2], asked[1::2])
            ),
        ]
        for size, memctl in stores.items()
    )
    print_table(header, rows)


def resident_megabytes(memctl, asked):
    """The peak of the resident process, once it has answered every query."""
    memctl = memctl.using(MEMCTL_NO_DAEMON="0")
    try:
        for query in asked[:: len(asked) // 25]:
            run_memctl(memctl, "recall", query)
        status = Path(f"/proc/{memctl.json('daemon', 'status')['pid']}/status").read_text("utf-8")
        return int(status.partition("VmHWM:")[2].split()[0]) / 1024
    finally:
        memctl.run("daemon", "stop")


def kept_by_shortlists(store, size, asked):
    """The share of the hits of scoring every memory that the usual search gives too."""
    access, shares = store._access, []
    embedder = embedder_for(access)
    with access.reading() as tx:
        usual, exhaustive = (
            Searcher(access, tx, views_to_read(access, tx, None), RecallOptions(k=10), embedder)
            for _ in range(2)
        )
        exhaustive.shortlist_size = size
        for query in asked[:_EXHAUSTIVE_QUERIES]:
            if wanted := {hit.id for hit in exhaustive.search(query)}:
                shares.append(len(wanted & {hit.id for hit in usual.search(query)}) / len(wanted))
    return statistics.mean(shares)


if __name__ == "__main__":
    main()
