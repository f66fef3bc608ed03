"""Bulk import: its rate beside the bare embedder's, and its time and memory with no model.

python -m tests.bench.bulk_import [--embedded 10000] [--plain 100000]
"""

import argparse
import json
import os
import resource
import sys

from memctl.recall.embedder import embedder_for
from tests.bench.harness import milliseconds, print_table, run_memctl, scratch_store
from tests.bench.notes import other_notes


def write_file(memctl, texts):
    path = memctl.cwd / "memories.jsonl"
    path.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts), encoding="utf-8")
    return path


def row(name, count, call, *arguments):
    def cpu():
        return sum(os.times()[:4])

    before = cpu()
    seconds = milliseconds(call, *arguments) / 1000
    return [name, f"{count:,}", seconds, cpu() - before, count / seconds]


def without_model(count):
    with scratch_store(HF_HUB_OFFLINE="1") as memctl:
        memctl.env["HF_HUB_CACHE"] = str(memctl.cwd)
        path = write_file(memctl, other_notes(count, 1))
        return [
            row(name, count, run_memctl, memctl, "import", path) for name in ("no model", "the same again")
        ]


def with_model(count):
    texts = other_notes(count, 1)
    with scratch_store() as memctl, memctl.open() as store:
        embedder = embedder_for(store._access)
        return [
            row("bare embedder", count, lambda: list(embedder.parts_of_each(texts))),
            row("import", count, run_memctl, memctl, "import", write_file(memctl, texts)),
        ]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--embedded", type=int, default=10_000)
    parser.add_argument("--plain", type=int, default=100_000)
    sizes = parser.parse_args()
    plain = without_model(sizes.plain)
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / (
        2**20 if sys.platform == "darwin" else 2**10
    )
    bare, whole = with_model(sizes.embedded)
    print_table(["run", "lines", "seconds", "CPU seconds", "lines a second"], [*plain, bare, whole])
    print(f"\nImport runs at {whole[-1] / bare[-1]:.0%} of the bare embedder's rate.")
    print(f"Peak memory with no model: {peak:.0f} MiB.")


if __name__ == "__main__":
    main()
