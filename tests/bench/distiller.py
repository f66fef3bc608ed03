"""Precision and recall of the default distiller on model-labelled turns.

    python -m tests.bench.distiller [FILE] [--mistakes]

Each line of FILE has `role`, `text` and `lasting`. Each turn is a session of its own, and goes through
`ingest` and a dry run of `intake`. It counts as kept if that would store anything, or hold it for review.
"""

import argparse
import json
import re
from pathlib import Path

from tests.bench.harness import print_table, scratch_store

DATA = Path(__file__).with_name("data")


def kept_turns(memctl, turns):
    lines = ({"session": f"turn-{n}", "role": t["role"], "content": t["text"]} for n, t in enumerate(turns))
    (memctl.cwd / "turns.jsonl").write_text("\n".join(map(json.dumps, lines)), encoding="utf-8")
    recorded = memctl.json("ingest", "turns.jsonl", "--no-memories")["session_ids"]
    with memctl.open() as store:
        states = {each: store.intake.run(each, dry_run=True).targets[0].state for each in recorded}
    return [states.get(f"turn-{n}", "noop") != "noop" for n in range(len(turns))]


def scores(judged):
    right = sum(kept and turn["lasting"] for turn, kept in judged)
    stored, lasting = sum(kept for _, kept in judged), sum(turn["lasting"] for turn, _ in judged)
    return len(judged), lasting, stored, right, right / max(1, stored), right / max(1, lasting)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", nargs="?", type=Path, default=DATA / "distil-turns.jsonl")
    parser.add_argument("--mistakes", action="store_true")
    arguments = parser.parse_args()
    turns = [json.loads(line) for line in arguments.file.read_bytes().splitlines() if line.strip()]
    with scratch_store(MEMCTL_NO_DAEMON="1") as memctl:
        judged = list(zip(turns, kept_turns(memctl, turns), strict=True))
    chinese = [each for each in judged if re.search("[\u4e00-\u9fff]", each[0]["text"])]
    groups = {"all": judged, "English": [each for each in judged if each not in chinese], "Chinese": chinese}
    header = ("", "turns", "lasting", "kept", "rightly", "precision", "recall")
    print_table(header, [(name, *scores(group)) for name, group in groups.items()])
    for turn, kept in judged if arguments.mistakes else ():
        if kept != turn["lasting"]:
            print("junk:  " if kept else "missed:", turn["text"])


if __name__ == "__main__":
    main()
