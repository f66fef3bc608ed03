"""Whether history costs what changed: the same operations in a small head and a large one, in process.

    python -m tests.bench.history [--memories 100000] [--versions 10000] [--keep FOLDER]

Each version after the import edits one memory, spread over the whole head. While the stores are built,
the vectors of a few thousand notes stand in for the rest; what is timed uses the model.
"""

import argparse
import shutil
import tempfile
import time
import zlib
from contextlib import contextmanager
from functools import partial
from io import BytesIO
from itertools import count, cycle
from json import dumps
from pathlib import Path
from statistics import median
from unittest.mock import patch

from memctl import Store
from memctl.recall.embedder import embedder_for
from tests.bench.harness import milliseconds, print_table
from tests.bench.notes import other_notes, questions_about

CHANGES = 10
SMALL = 100
EMBEDDED = 2000
PRIME_STRIDE = 7919


class Head:
    """The main head of one store."""

    def __init__(self, home, memories):
        self.store = Store.open(home, head="main")
        self.memories = memories
        self.keys = cycle(f"n{n * PRIME_STRIDE % memories}" for n in range(memories))
        self.serial = count(self.number)

    @property
    def number(self):
        newest = self.store.history.log(limit=1)
        return int(newest[0].version.rpartition("v")[2]) if newest else 0

    def edit(self, times, head="main"):
        for _ in range(times):
            self.store.on_head(head).memories.edit(next(self.keys), kind=f"kind-{next(self.serial)}")

    def fill(self, versions):
        notes = other_notes(self.memories, seed=1)
        lines = (dumps({"text": text, "external_id": f"n{n}"}) for n, text in enumerate(notes))
        with borrowed_vectors(self.store, notes[:EMBEDDED]):
            self.store.imports.from_stream(BytesIO("\n".join(lines).encode()), "notes.jsonl")
            self.edit(versions - 1)

    def timings(self, n):
        """One round. Each diff is at another place in history, so that it finds nothing cached."""
        history, merges, times = self.store.history, self.store.merges, {}
        start = 1 + n * PRIME_STRIDE % (self.number - CHANGES)
        times["diff"] = timed(history.diff, f"v{start}", f"v{start + CHANGES}")
        self.edit(CHANGES)
        times["rollback"] = timed(history.rollback, f"main~{CHANGES}")
        times["remember"] = timed(self.store.remember, f"Round {n} of the review moved to Friday")
        [written] = history.diff("main~1").added
        times["forget"] = timed(self.store.memories.forget, [written.id])
        self.store.heads.fork(f"fork-{n}")
        self.edit(CHANGES, f"fork-{n}")
        self.edit(1)
        times["merge"] = timed(merges.merge, f"fork-{n}")
        self.edit(1)
        times["revert"] = timed(history.revert, "main~1")
        times["undo"] = timed(self.store.operations.undo)
        times["log -n 10"] = timed(lambda: history.log(limit=10))
        self.store.heads.delete(f"fork-{n}")
        return times


def timed(call, *arguments):
    """Elapsed milliseconds, and those of this thread's CPU, which leave out waiting for the disk."""
    start = time.thread_time()
    return milliseconds(call, *arguments), (time.thread_time() - start) * 1000


def medians(timings):
    return [median(clock) for clock in zip(*timings, strict=True)]


@contextmanager
def borrowed_vectors(store, notes):
    embedder = embedder_for(store._access)
    pool = [embedder.parts(text) for text in notes]
    with patch.object(type(embedder), "parts", lambda _, text: pool[zlib.crc32(text.encode()) % len(pool)]):
        yield


def built(kept, scratch, memories, versions):
    """A copy to work on, so that a kept store serves the next run unchanged."""
    home = kept / f"{memories}-{versions}"
    if not home.exists():
        head = Head(scratch / "building", memories)
        head.fill(versions)
        head.store.close()
        shutil.move(scratch / "building", home)
    return Head(shutil.copytree(home, scratch / f"copy-{memories}"), memories)


def compare_sizes(small, large, rounds):
    taken = [(small.timings(n), large.timings(n)) for n in range(rounds)]
    rows = []
    for name in taken[0][0]:
        little, big = (medians(each[side][name] for each in taken) for side in (0, 1))
        rows.append((name, little[0], big[0], big[0] / little[0], big[1] / little[1]))
    print_table(("ms", f"{small.memories:,} memories", f"{large.memories:,}", "ratio", "CPU ratio"), rows)


def compare_recalls(large, rounds):
    """Returns the time of a recall at the newest version."""
    queries, last = questions_about(other_notes(EMBEDDED, seed=1), 4 * rounds), large.number
    places = {
        "the newest version": lambda n: None,
        "v1": lambda n: "v1",
        "the middle version": lambda n: f"v{last // 2}",
        "another old version each time": lambda n: f"v{1 + n * PRIME_STRIDE % last}",
    }
    for query in queries:
        large.store.recall(query)
    taken = {name: [] for name in places}
    for n in range(len(queries)):
        # All places get every query, at different times, so that none finds it cached by the one before.
        for shift, (name, at) in enumerate(places.items()):
            query = queries[(n + shift * rounds) % len(queries)]
            taken[name].append(timed(partial(large.store.search.recall, query, at=at(n))))
    times = {name: medians(each) for name, each in taken.items()}
    newest, newest_cpu = times["the newest version"]
    rows = [(name, ms, ms / newest, cpu / newest_cpu) for name, (ms, cpu) in times.items()]
    print_table(("recall at", "ms", "ratio", "CPU ratio"), rows)
    return newest


def measure_fork(large, recall_ms):
    def size():
        large.store.close()
        return sum(file.stat().st_size for file in Path(large.store._access.places.data).iterdir())

    before = size()
    took = milliseconds(large.store.heads.fork, "measured")
    growth = size() - before
    print_table(
        ("fork, ms", "in recalls", "file, MB", "growth, bytes", "growth, %"),
        [(took, took / recall_ms, before / 1e6, growth, 100 * growth / before)],
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--memories", type=int, default=100_000)
    parser.add_argument("--versions", type=int, default=10_000)
    parser.add_argument("--rounds", type=int, default=31)
    parser.add_argument("--keep", type=Path, help="Keep the built stores in this folder for the next run.")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="memctl-bench-") as folder:
        scratch = Path(folder)
        small = built(given.keep or scratch, scratch, SMALL, min(given.versions, 1000))
        large = built(given.keep or scratch, scratch, given.memories, given.versions)
        recall_ms = compare_recalls(large, given.rounds)
        print()
        compare_sizes(small, large, given.rounds)
        print()
        measure_fork(large, recall_ms)


if __name__ == "__main__":
    main()
