"""cognitive-sleep, through the command line.

python -m tests.bench.sleep pairs FILE        wrong merges, repeats merged, and how well `contradict` does
python -m tests.bench.sleep recall LOCOMO     recall@10 on the facts, with 20% repeats, before and after
python -m tests.bench.sleep scale [SIZE...]   a full run and a night with 100 new memories
"""

import gc
import json
import random
import statistics
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from tests.bench.harness import print_table, scratch_store
from tests.bench.notes import other_notes
from tests.bench.recall_sets import conversations, facts_case

RESPELLINGS = (str.lower, lambda text: text.rstrip(".") + "!", lambda text: text.replace(" ", "  ", 2))


@contextmanager
def store_without_model():
    """Sleep uses no vectors, so none are made."""
    with (
        tempfile.TemporaryDirectory() as empty,
        scratch_store(MEMCTL_NO_DAEMON="1", HF_HUB_CACHE=empty, HF_HUB_OFFLINE="1") as memctl,
    ):
        yield memctl


def pairs(path):
    """Each pair belongs to a user of its own, so that it meets no other."""
    given = [json.loads(line) for line in Path(path).read_text("utf-8").splitlines()]
    with store_without_model() as memctl:
        memctl.load(
            {"id": f"{side}{n}", "external_id": side, "user": str(n), "text": pair[side]}
            for n, pair in enumerate(given)
            for side in "ab"
        )
        findings = memctl.json("cognitive-sleep", "--apply")["findings"]
    merged, flagged = (
        {int(each["ids"][0][1:]) for each in findings if each["kind"] == kind}
        for kind in ("merge", "contradict")
    )
    repeats = {n for n, pair in enumerate(given) if pair["label"] == "repeat"}
    opposed = {n for n, pair in enumerate(given) if pair.get("contradicts")}
    chinese = {n for n, pair in enumerate(given) if any("\u4e00" <= c <= "\u9fff" for c in pair["a"])}
    judged = {n for n, pair in enumerate(given) if pair.get("contradicts") is not None} | repeats
    every = set(range(len(given)))

    def share(part, whole):
        return f"{len(part & whole)} of {len(whole)} ({len(part & whole) / max(len(whole), 1):.0%})"

    print_table(
        ["pairs", "wrong merges", "repeats merged", "contradict: precision", "contradict: recall"],
        [
            [
                name,
                f"{len(merged & some - repeats)} of {len(some - repeats)}",
                share(merged, repeats & some),
                share(opposed, flagged & judged & some),
                share(flagged, opposed & some),
            ]
            for name, some in (("all", every), ("Chinese", chinese), ("other", every - chinese))
        ],
    )


def recall(path):
    """A repeat has no time and no `external_id` of the benchmark's, so finding only it counts for nothing."""
    scores = {"clean": [], "with repeats": [], "after a sleep": []}
    added = merged = 0
    for conversation in conversations(path):
        case, chance = facts_case(conversation), random.Random(1)
        chosen = chance.sample(case.memories, len(case.memories) // 5)
        repeats = [{"text": chance.choice(RESPELLINGS)(each["text"]), "source": "again"} for each in chosen]
        queries = "\n".join(json.dumps({"query": each.query}) for each in case.questions)

        def measure(memctl, name, case=case, queries=queries):
            lines = memctl.run("recall", "--batch", "-", "-k", 10, stdin=queries).out.splitlines()
            for question, line in zip(case.questions, lines, strict=True):
                scores[name].append(
                    case.recall(question, [h["external_id"] for h in json.loads(line)["hits"]])
                )

        with scratch_store(MEMCTL_NO_DAEMON="1") as memctl:
            memctl.load(case.memories)
            measure(memctl, "clean")
            added += memctl.load(repeats)["created"]
            measure(memctl, "with repeats")
            findings = memctl.json("cognitive-sleep", "--apply")["findings"]
            merged += sum(len(each["ids"]) - 1 for each in findings if each["kind"] == "merge")
            measure(memctl, "after a sleep")
    print_table(["store", "recall@10"], [[name, f"{statistics.mean(s):.4f}"] for name, s in scores.items()])
    print(f"{added} repeats added, {merged} merged, {len(scores['clean'])} questions")


def scale(*sizes):
    """One memory in 20 is a repeat, and one in 50 is old trivia."""
    rows = []
    for size in map(int, sizes or (10_000, 100_000)):
        notes = other_notes(size + 100, seed=1)
        memories = [{"text": notes[n - 1].upper() if n % 20 == 19 else note} for n, note in enumerate(notes)]
        for memory in memories[::50]:
            memory.update(importance=0.1, created_at="2020-01-01T00:00:00Z")
        with store_without_model() as memctl:
            memctl.load(memories[:size])
            full = _cpu_seconds(memctl)
            memctl.load(memories[size:])
            night = _cpu_seconds(memctl)
        rows.append([f"{size:,}", full, full / (rows[0][1] if rows else full), night, f"{night / full:.1%}"])
    print_table(["memories", "full run, CPU s", "times the first", "night, CPU s", "of the full run"], rows)


def _cpu_seconds(memctl):
    # A real run starts with an empty heap, not with the notes and whatever importing them left.
    gc.collect()
    gc.freeze()
    started = time.process_time()
    report = memctl.run("cognitive-sleep", "--apply", "--json").out
    spent = time.process_time() - started
    report = json.loads(report)
    print(len(report["findings"]), "findings; ms:", report["stages"], file=sys.stderr)
    return spent


if __name__ == "__main__":
    {"pairs": pairs, "recall": recall, "scale": scale}[sys.argv[1]](*sys.argv[2:])
