"""Recall's time, memory and disk as the store grows, and how much its shortlists lose.

python -m tests.bench.recall_scale 6000 100000 1000000 [--embed-up-to 100000] [--keep FOLDER]
python -m tests.bench.recall_scale 100000 --natural [--locomo locomo-dev.json] [--keep FOLDER]

With `--natural` the memories are sentences that people wrote, with real vectors. Otherwise they are notes
made from templates, and a store larger than `--embed-up-to` has synthetic vectors and no indexes but
recall's.
"""

import argparse
import json
import tempfile
from contextlib import ExitStack
from pathlib import Path

from memctl.recall.embedder import embedder_for
from tests.bench import natural, synthetic
from tests.bench.harness import FLOOR, medians_ms, print_table, run_memctl, run_process
from tests.bench.notes import other_notes, questions_about
from tests.bench.recall_sets import DATA, facts_in
from tests.bench.shortlists import HEADER, Asked, losses
from tests.driver import Memctl

QUERIES = 200
_COMMANDS = 25
_EXHAUSTIVE_UP_TO = 100_000


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", type=int, nargs="*", default=[6000])
    parser.add_argument("--embed-up-to", type=int, default=10_000)
    parser.add_argument("--keep", type=Path, help="Build the stores here, and use them again.")
    parser.add_argument("--natural", action="store_true")
    parser.add_argument("--locomo", type=Path, help="Add its turns and questions to the natural store.")
    parser.add_argument("--exhaustive", type=int, default=12, help="Queries of each kind to score all for.")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        stores = {}
        for size in given.sizes:
            folder = Path(given.keep or scratch, str(size))
            stores[size] = Memctl(folder / "home", folder / "work")
            if not (folder / "built").exists():
                build(stores[size], size, given)
                (folder / "built").touch()
        kinds = natural.questions(QUERIES // 4, given.locomo) if given.natural else questions(QUERIES // 2)
        report_costs(stores, [each.query for row in zip(*kinds.values(), strict=False) for each in row])
        report_losses(stores, {kind: asked[: given.exhaustive] for kind, asked in kinds.items()})


def build(memctl, size, given):
    if given.natural:
        load(memctl, natural.memories(size, given.locomo))
    elif size > given.embed_up_to:
        with memctl.open() as store:
            synthetic.fill(store._access, other_notes(size, seed=1))
    else:
        load(memctl, ({"text": note} for note in other_notes(size, seed=1)))


def load(memctl, records):
    path = memctl.cwd / "notes.jsonl"
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    run_memctl(memctl, "import", path)
    path.unlink()


def questions(count):
    asked = [fact["questions"][0] for fact in facts_in(DATA / "fitting-facts.jsonl")]
    return {
        "words of a note": [Asked(query) for query in questions_about(other_notes(1000, 1), count)],
        "unanswered": [Asked(query) for query in asked[:count]],
    }


def report_costs(stores, asked):
    with ExitStack() as stack:
        opened = {size: stack.enter_context(memctl.open()) for size, memctl in stores.items()}
        embedder = embedder_for(next(iter(opened.values()))._access)
        calls = {size: lambda n, store=store: store.recall(asked[n]) for size, store in opened.items()}
        times = medians_ms({"embed": lambda n: embedder.query(asked[n]), **calls}, len(asked))
    header = ["memories", "recall, ms", "× embedding", "command × floor", "resident, MB", "KB a memory"]
    rows = (
        [
            f"{size:,}",
            times[size],
            times[size] / times["embed"],
            *when_resident(memctl, asked[:_COMMANDS]),
            sum(each.stat().st_size for each in memctl.home.rglob("store.db")) / size / 1024,
        ]
        for size, memctl in stores.items()
    )
    print_table(header, rows)


def when_resident(memctl, asked):
    """The whole command's time against the floor's, and the resident process's peak in megabytes."""
    memctl = memctl.using(MEMCTL_NO_DAEMON="0")
    try:
        calls = {
            "floor": lambda _: run_process(FLOOR),
            "command": lambda n: run_memctl(memctl, "recall", "--", asked[n]),
        }
        times = medians_ms(calls, len(asked))
        status = Path(f"/proc/{memctl.json('daemon', 'status')['pid']}/status").read_text("utf-8")
        return times["command"] / times["floor"], int(status.partition("VmHWM:")[2].split()[0]) / 1024
    finally:
        memctl.run("daemon", "stop")


def report_losses(stores, kinds):
    for size, memctl in stores.items():
        if size <= _EXHAUSTIVE_UP_TO and any(kinds.values()):
            print(f"\nShortlists among {size:,}\n")
            with memctl.open() as store:
                print_table(HEADER, losses(store, kinds, memctl.cwd))


if __name__ == "__main__":
    main()
