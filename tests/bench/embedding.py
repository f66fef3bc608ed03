"""Bulk import against the bare embedder: `python -m tests.bench.embedding [MEMORIES]`."""

import json
import os
import sys
import time

from memctl.recall.embedder import embedder_for
from tests.bench.harness import print_table, scratch_store
from tests.bench.notes import other_notes


def measured(count, call):
    """Texts a second, CPU milliseconds a text, and cores kept busy."""
    wall, cpu = time.perf_counter(), time.process_time()
    call()
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    return count / wall, 1000 * cpu / count, cpu / wall


def main(count=2000):
    texts = other_notes(count, seed=1)
    lines = "\n".join(json.dumps({"text": text}) for text in texts)
    with scratch_store(MEMCTL_NO_DAEMON="1") as memctl, memctl.open() as store:
        memctl.remember("Load the model")
        embedder = embedder_for(store._access)
        calls = {
            "bare embedder, one core": lambda: [embedder.parts(text) for text in texts],
            f"bare embedder, {os.cpu_count()} cores": lambda: embedder.parts_of_each(texts),
            "import": lambda: memctl.run("import", "-", stdin=lines),
        }
        rows = [[name, *measured(count, call)] for name, call in calls.items()]
    print_table(
        ["", "texts/s", "CPU ms a text", "busy cores", "share of bare rate"],
        [[*row, row[1] / rows[1][1]] for row in rows],
    )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
