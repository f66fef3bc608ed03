"""Whole everyday commands, with the resident process warm, against `python -c "import click"`.

    python -m tests.bench.warm [1000 10000 100000] [--keep FOLDER]

The stores are those of `tests.bench.scale`. Every query is new to the process that answers it.
"""

import argparse
import json
import tempfile
from pathlib import Path

from tests.bench.harness import FLOOR, medians_ms, print_table, run_memctl, run_process
from tests.bench.notes import other_notes, questions_about
from tests.bench.scale import prepared

ROUNDS = 41
WARMING = 20
QUERIES = questions_about(other_notes(1000, seed=1), 2 * ROUNDS + WARMING)


def timed(memctl):
    def prompt(n):
        payload = {"session_id": "bench", "prompt": QUERIES[ROUNDS + n]}
        run_memctl(memctl, "hook", "UserPromptSubmit", stdin=json.dumps(payload).encode())

    def completing(line):
        asking = memctl.using(_MEMCTL_COMPLETE="bash_complete", COMP_WORDS=line, COMP_CWORD="2")
        return lambda n: run_memctl(asking)

    for query in QUERIES[-WARMING:]:
        run_memctl(memctl, "recall", query)
    calls = {
        "floor": lambda n: run_process(FLOOR),
        # Each recall follows a write, as it does in use, so nothing is cached for an unchanged head.
        "`remember`": lambda n: run_memctl(memctl, "remember", f"Round {n} of the review moved to Friday"),
        "`recall`": lambda n: run_memctl(memctl, "recall", QUERIES[n]),
        "the prompt hook": prompt,
        "completing a version": completing("memctl log main@v"),
        "completing an id": completing("memctl show a"),
        "`--help`": lambda n: run_memctl(memctl, "--help"),
    }
    return medians_ms(calls, ROUNDS)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", type=int, nargs="*", default=[1000, 10_000, 100_000])
    parser.add_argument("--keep", type=Path, help="Keep the built stores in this folder for the next run.")
    given, results = parser.parse_args(), []
    for size in given.sizes:
        with tempfile.TemporaryDirectory(prefix="memctl-bench-") as folder:
            memctl = prepared(given.keep or Path(folder), Path(folder), size)
            try:
                results.append(timed(memctl))
            finally:
                memctl.run("daemon", "stop")
    rows = [
        [name, *(f"{each[name]:.0f} ms ({each[name] / each['floor']:.1f}×)" for each in results)]
        for name in results[0]
    ]
    print_table(["memories", *(f"{size:,}" for size in given.sizes)], rows)


if __name__ == "__main__":
    main()
