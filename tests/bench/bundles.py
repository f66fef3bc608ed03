"""Export and bundle diff against plain `json.loads`, and how often branches conflict without the driver.

python -m tests.bench.bundles [MEMORIES] [MERGES]
"""

import json
import random
import shutil
import subprocess
import sys
import tempfile
from datetime import UTC, datetime, timedelta
from pathlib import Path

from memctl.bundle.briefs import holdings_of
from memctl.bundle.graph_file import entities_in_texts
from memctl.bundle.rendering import rendered
from memctl.model.bundles import WHOLE
from memctl.model.encoding import canonical
from memctl.model.items import Memory
from tests.bench.harness import medians_ms, print_table, run_memctl, scratch_store

ROUNDS = 5
PEOPLE = ("Alice", "Bob", "Chen", "Dara", "Emeka", "Farah", "Goran")


def fact(n):
    return f"{PEOPLE[n % 7]} moved the service of team {n % 97} to another cluster under ticket OPS-{n}"


def loads(*files):
    """The results are dropped at once, which is the quickest way to do it."""
    for file in files:
        for line in file.read_text(encoding="utf-8").splitlines():
            json.loads(line)


def speed(size):
    with scratch_store() as memctl:
        # Vectors play no part in a bundle.
        offline = memctl.using(HF_HUB_CACHE=str(memctl.cwd), HF_HUB_OFFLINE="1")
        offline.load(
            {"text": fact(n), "tags": [f"area{n % 40}"], "external_id": f"f{n}"} for n in range(size)
        )
        old, new = (memctl.cwd / name / "memories.jsonl" for name in ("old", "new"))
        offline.run("export", "old")
        # This starts the resident process, which then answers `status` as it does for users.
        run_memctl(offline, "edit", "f0", "Corrected")
        offline.run("export", "new")
        lines = (file.read_bytes().splitlines() for file in (old, new))
        print(f"{size:,} memories; lines changed: {sum(a != b for a, b in zip(*lines, strict=True))}")

        def edit(n):
            shutil.rmtree(memctl.cwd / "fresh", ignore_errors=True)
            run_memctl(offline, "edit", "f0", f"Corrected {n}")

        times = medians_ms(
            {
                "one": lambda _: loads(old),
                "two": lambda _: loads(old, new),
                "edit": edit,
                "first export": lambda _: run_memctl(offline, "export", "fresh"),
                "export after one edit": lambda _: run_memctl(offline, "export", "new"),
                "diff of two bundles": lambda _: run_memctl(offline, "diff", "old", "new"),
            },
            ROUNDS,
        )
        times |= medians_ms(
            {
                "status": lambda _: run_memctl(offline, "status"),
                "export with nothing to do": lambda _: run_memctl(offline, "export", "new"),
            },
            3 * ROUNDS,
        )
    names = {"one": "json.loads of one bundle", "two": "json.loads of two", "status": "status"}
    against = {
        "first export": "one",
        "export after one edit": "one",
        "diff of two bundles": "two",
        "export with nothing to do": "status",
    }
    rows = [
        (job, times[job], names[base], times[base], times[job] / times[base]) for job, base in against.items()
    ]
    print_table(("command", "ms", "against", "ms", "ratio"), rows)


def files_of(memories):
    held = holdings_of(map(canonical, memories), ())
    return rendered(held, WHOLE, entities_in_texts(memory.text for memory in memories))


def conflicts(size, chance, scratch):
    """Whether git's merge of lines fails when two people each add, edit or forget another memory."""

    def memory(n):
        when = datetime(2027, 1, 1, tzinfo=UTC) + timedelta(hours=n)
        return Memory(
            id=chance.randbytes(8).hex(),
            text=fact(chance.randrange(10_000)),
            tags=(f"area{n % 8}",),
            created_at=when,
        )

    start = [memory(n) for n in range(size)]
    states = [files_of(start)]
    for side, at in enumerate(chance.sample(range(size), 2)):
        new = memory(size + side)
        edited = Memory(id=start[at].id, text=new.text, tags=start[at].tags, created_at=start[at].created_at)
        states.append(
            files_of([*start[:at], *chance.choice(([start[at], new], [edited], [])), *start[at + 1 :]])
        )
    for name in {name for state in states for name in state}:
        base, ours, theirs = (state.get(name, b"") for state in states)
        if base not in (ours, theirs):
            for label, data in (("ours", ours), ("base", base), ("theirs", theirs)):
                Path(scratch, label).write_bytes(data)
            if subprocess.run(["git", "merge-file", "-q", "ours", "base", "theirs"], cwd=scratch).returncode:
                return True
    return False


def merging(merges):
    chance = random.Random(1)
    with tempfile.TemporaryDirectory() as scratch:
        rows = [
            (size, merges, sum(conflicts(size, chance, scratch) for _ in range(merges)))
            for size in (20, 100, 500)
        ]
    print_table(("memories", "merges", "in conflict"), rows)


if __name__ == "__main__":
    speed(int(sys.argv[1]) if sys.argv[1:] else 100_000)
    merging(int(sys.argv[2]) if sys.argv[2:] else 200)
