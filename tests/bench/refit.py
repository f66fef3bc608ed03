"""Refit the scorers' weights, and say how they do on what they were not fitted to.

python -m tests.bench.refit locomo-dev.json [--write FILE] [--folds FOLDER] [--ablate]
python -m tests.bench.refit locomo-dev.json --model multilingual --kinds turns facts [--write FILE]

Each figure leaves out a conversation, some people's everyday facts and a fifth of the unrelated prompts.
"""

import argparse
import json
import tempfile
from collections import defaultdict
from itertools import chain
from pathlib import Path
from statistics import mean

import msgspec
import numpy as np

from memctl.recall.calibration import short_name
from memctl.recall.embedder import embedder_for
from memctl.recall.lens import lens_file
from memctl.recall.scorer import SCORERS, SHIPPED, Scorer, Weights
from tests.bench.fitting import GENERAL, NOTES, Plan, fit, tabled
from tests.bench.fitting_examples import FOLDS, cases_to_fit, examples, fill
from tests.bench.harness import print_table
from tests.bench.recall_sets import CONVERSATION_CASES, conversations
from tests.driver import Memctl

_GROUPS = ("keywords", "meaning", "words", "context", "occasion", "speaker", "date", "form", "query")
ABLATIONS = {"the lens": "meaning.lens", **{group: f"{group}." for group in _GROUPS}}
COLUMNS = (
    *((kind, "recall@10") for kind in CONVERSATION_CASES),
    ("everyday", "first"),
    ("everyday", "clear"),
    ("small", "clear"),
    ("unrelated", "quiet"),
)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("locomo")
    parser.add_argument("--model", help="Fit the scorers and the lens of this model, and keep the rest.")
    parser.add_argument("--kinds", nargs="+", choices=CONVERSATION_CASES, default=list(CONVERSATION_CASES))
    parser.add_argument(
        "--write", type=Path, help="Where the weights go; the shipped ones are " + SHIPPED.name
    )
    parser.add_argument("--folds", type=Path, help="A folder for weights fitted without each conversation.")
    parser.add_argument("--ablate", action="store_true", help="Also fit without each group of signals.")
    parser.add_argument("--seeds", type=int, default=GENERAL.seeds, help="How many fits are averaged.")
    parser.add_argument("--keep", type=Path, help="Build the store here, and use it again.")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = (given.keep or Path(scratch)).resolve()
        model, found, lenses = gathered(Memctl(folder / "home", folder / "work"), given)
    words = found.pop("words")
    table, plans = (
        tabled(words),
        {f"words {model}" if given.model else "words": GENERAL, f"notes {model}": NOTES},
    )
    plans = {name: plan._replace(seeds=given.seeds) for name, plan in plans.items()}
    weights = msgspec.json.decode(SHIPPED.read_bytes(), type=dict[str, Weights])
    weights |= {name: fit(tabled(each), Plan(steps=800, seeds=1)) for name, each in found.items()}
    if given.write:
        write(given.write, weights | fitted(table, plans), model, lenses[FOLDS])

    def row(name, without=(), folder=None):
        each_fold = [fitted(table, plans, fold, without) for fold in range(FOLDS)]
        for fold, scorers in enumerate(each_fold if folder else ()):
            folder.mkdir(exist_ok=True)
            write(folder / f"without-{fold}.json", weights | scorers, model, lenses[fold])
        return [name, *figures(words, each_fold)]

    ablated = (row(f"without {name}", [start]) for name, start in ABLATIONS.items() if given.ablate)
    print_table(["signals", *map(" ".join, COLUMNS)], chain([row("all", folder=given.folds)], ablated))


def gathered(memctl, given):
    if given.model:
        memctl.run("model", "use", given.model)
    cases = cases_to_fit(conversations(given.locomo), given.kinds)
    fill(memctl, cases)
    with memctl.open() as store:
        model = short_name(embedder_for(store._access))
    return model, *examples(memctl, cases, ["words"] if given.model else SCORERS)


def fitted(table, plans, left_out=None, without=()):
    return {
        name: fit(table, plan._replace(without=(*plan.without, *without)), left_out)
        for name, plan in plans.items()
    }


def figures(found, each_fold):
    results, scorers = defaultdict(list), [[*map(Scorer, each.values())] for each in each_fold]
    for example in found:
        for measure, value in judged(scorers[example.fold], example).items():
            results[example.kind, measure].append(float(value))
    return [f"{mean(results[column]):.3f}" if results[column] else "" for column in COLUMNS]


def judged(of_turns_and_notes, example):
    signals = dict(zip(example.names, example.signals.T, strict=True))
    odds = np.where(
        signals["form.turn"], *(each.log_odds(each.inputs(signals)) for each in of_turns_and_notes)
    )
    if not example.covers.shape[1]:
        return {"quiet": odds.max() < 0}
    order = np.argsort(-odds)
    covers = example.covers[order]
    return {
        "recall@10": covers[:10].any(axis=0).mean(),
        "first": covers[0].any(),
        "clear": (covers[:5].any(axis=1) & (odds[order[:5]] >= 0)).any(),
    }


def write(path, weights, model, lens):
    """A line for each signal, so that a refit reads well as a diff."""
    path.write_text(json.dumps(msgspec.to_builtins(weights)).replace(', "', ',\n"') + "\n")
    for shipped in SHIPPED.parent.glob(lens_file(SHIPPED, "*").name):
        path.with_name(path.stem + shipped.name.removeprefix(SHIPPED.stem)).write_bytes(shipped.read_bytes())
    np.save(lens_file(path, model), lens.table.astype(np.float16))


if __name__ == "__main__":
    main()
