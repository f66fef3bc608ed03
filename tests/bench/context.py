"""How often `context` is empty for unrelated prompts, and holds the right memory for related ones.

python -m tests.bench.context [--others 0 2000]
"""

import argparse
import json
from pathlib import Path

from tests.bench.harness import print_table, scratch_store
from tests.bench.notes import other_notes

PROMPTS = Path(__file__).parent / "data" / "context-prompts.jsonl"


def measured(cases, others):
    with scratch_store() as memctl, memctl.open(read_only=True) as store:
        memctl.load([*other_notes(others, seed=5), *(case["text"] for case in cases if case["text"])])
        texts = {memory.id: memory.text for memory in store.memories.list()}
        given = [(case, [texts[each] for each in store.agents.context(case["prompt"]).ids]) for case in cases]
    empty = [not found for case, found in given if case["text"] is None]
    right = [case["text"] in found for case, found in given if case["text"]]
    return [len(texts), f"{sum(empty)} of {len(empty)}", f"{sum(right)} of {len(right)}"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--others", type=int, nargs="+", default=[0, 2000])
    parser.add_argument("--prompts", type=Path, default=PROMPTS)
    arguments = parser.parse_args()
    cases = [json.loads(line) for line in arguments.prompts.read_text(encoding="utf-8").splitlines()]
    rows = [measured(cases, others) for others in arguments.others]
    print_table(["memories", "unrelated: empty", "related: holds the right memory"], rows)


if __name__ == "__main__":
    main()
