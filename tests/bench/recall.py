"""Recall's quality, through `memctl import` and `memctl recall --batch` with default settings.

python -m tests.bench.recall [--locomo locomo-dev.json] [--facts FILE...] [--model multilingual]

The shipped weights were fitted on locomo-dev.json. For fair figures on it, add `--weights FOLDER` with
the files that `tests.bench.refit --folds FOLDER` wrote: each was fitted without one conversation.
"""

import argparse
import json
from pathlib import Path
from statistics import mean

from tests.bench.harness import print_table, run_memctl, scratch_store
from tests.bench.notes import other_notes
from tests.bench.recall_sets import CONVERSATION_CASES, conversations, everyday_case

DEPTHS = (1, 5, 10, 30)
CLEAR = 0.5


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--locomo", type=Path)
    parser.add_argument("--kinds", nargs="+", choices=CONVERSATION_CASES, default=["turns", "facts"])
    parser.add_argument("--facts", type=Path, nargs="+", default=[], help="Lines of text and query.")
    parser.add_argument("--others", type=int, default=2000)
    parser.add_argument("--model")
    parser.add_argument("--weights", type=Path)
    given = parser.parse_args()
    header = ["set", "questions", *(f"recall@{k}" for k in DEPTHS), f"an answer scores {CLEAR}"]
    print_table(header, rows(given))


def rows(given):
    for kind in given.kinds if given.locomo else ():
        results = []
        for fold, conversation in enumerate(conversations(given.locomo)):
            weights = given.weights and given.weights.resolve() / f"without-{fold}.json"
            results += measured(CONVERSATION_CASES[kind](conversation), given.model, weights)
        yield row(kind, results)
    for path in given.facts:
        yield row(path.stem, measured(everyday_case(path, other_notes(given.others, seed=1)), given.model))


def measured(case, model, weights=None):
    """For each question, its recall at each depth and whether an answer is among the first 5 as clear."""
    with scratch_store(MEMCTL_NO_DAEMON="1") as memctl:
        if model:
            run_memctl(memctl, "model", "use", model)
        if weights:
            memctl.run("config", "set", "recall.weights", weights)
        run_memctl(memctl, "import", "-", stdin=lines(case.memories))
        asked = lines({"query": each.query} for each in case.questions)
        answers = run_memctl(memctl, "recall", "--batch", "-", "-k", max(DEPTHS), stdin=asked)
    for question, answer in zip(case.questions, answers.split("\n")[:-1], strict=True):
        hits = json.loads(answer)["hits"]
        names = [hit["external_id"] for hit in hits]
        clear = [hit["external_id"] for hit in hits[:5] if hit["score"] >= CLEAR]
        yield [*(case.recall(question, names[:k]) for k in DEPTHS), case.recall(question, clear) > 0]


def lines(records):
    return "\n".join(map(json.dumps, records)).encode()


def row(name, results):
    columns = list(zip(*results, strict=True))
    return [name, len(columns[0]), *(f"{mean(column):.3f}" for column in columns)]


if __name__ == "__main__":
    main()
