"""Refit the scorers' weights, and say how they do on what they were not fitted to.

python -m tests.bench.refit locomo-dev.json [--write FILE] [--folds FOLDER] [--ablate]
python -m tests.bench.refit --model multilingual [--write FILE]

Each figure leaves out one conversation, and a fifth of the everyday facts and unrelated prompts, at a time.
"""

import argparse
import json
import tempfile
from collections import defaultdict
from functools import partial
from pathlib import Path
from statistics import mean

import msgspec
import numpy as np

from memctl.recall.calibration import short_name
from memctl.recall.embedder import embedder_for
from memctl.recall.scorer import SCORERS, SHIPPED, Scorer, Weights
from tests.bench.fitting import adapted, fit
from tests.bench.fitting_examples import FOLDS, cases_to_fit, examples, fill
from tests.bench.harness import print_table
from tests.bench.recall_sets import CONVERSATION_CASES, conversations
from tests.driver import Memctl

ABLATIONS = (
    "keywords.",
    "meaning.",
    "words.",
    "context.",
    "occasion.",
    "speaker.",
    "date.",
    "form.",
    "query.",
)
COLUMNS = (
    *((kind, "recall@10") for kind in CONVERSATION_CASES),
    ("everyday", "first"),
    ("everyday", "clear"),
    ("small", "clear"),
    ("unrelated", "quiet"),
)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("locomo", nargs="?")
    parser.add_argument("--model", help="Adapt the shipped weights to this model.")
    parser.add_argument(
        "--write", type=Path, help="Where the weights go; the shipped ones are " + SHIPPED.name
    )
    parser.add_argument("--folds", type=Path, help="A folder for weights fitted without each conversation.")
    parser.add_argument("--ablate", action="store_true", help="Also fit without each group of signals.")
    parser.add_argument("--keep", type=Path, help="Build the store here, and use it again.")
    given = parser.parse_args()
    if not (given.locomo or given.model) or (given.model and given.ablate):
        parser.error("give the conversations to fit on, or --model without --ablate")
    with tempfile.TemporaryDirectory() as scratch:
        folder = (given.keep or Path(scratch)).resolve()
        found = gathered(Memctl(folder / "home", folder / "work"), given)
    shipped = msgspec.json.decode(SHIPPED.read_bytes(), type=dict[str, Weights])
    fitter = partial(adapted, shipped["words"]) if given.model else fit
    weights = {**shipped, **{name: fitter(each) for name, each in found.items()}}
    if given.write:
        write(given.write, weights)
    print_table(
        ["signals", *map(" ".join, COLUMNS)], report(*next(iter(found.items())), weights, fitter, given)
    )


def gathered(memctl, given):
    if given.model:
        memctl.run("model", "use", given.model)
    cases = cases_to_fit(conversations(given.locomo) if given.locomo else [])
    fill(memctl, cases)
    if not given.model:
        return examples(memctl, cases, SCORERS)
    with memctl.open() as store:
        name = short_name(embedder_for(store._access))
    return {f"words {name}": examples(memctl, cases, ["words"])["words"]}


def report(name, found, weights, fitter, given):
    for without in ("", *(ABLATIONS if given.ablate else ())):
        results = defaultdict(list)
        for fold in range(FOLDS):
            rest = [each for each in found if each.fold != fold]
            fitted = fit(rest, [without]) if without else fitter(rest)
            if given.folds and not without:
                given.folds.mkdir(exist_ok=True)
                write(given.folds / f"without-{fold}.json", {**weights, name: fitted})
            scorer = Scorer(fitted)
            for example in (each for each in found if each.fold == fold):
                for measure, value in judged(scorer, example).items():
                    results[example.kind, measure].append(float(value))
        figures = (f"{mean(results[column]):.3f}" if results[column] else "" for column in COLUMNS)
        yield [f"without {without[:-1]}" if without else "all", *figures]


def judged(scorer, example):
    odds = scorer.log_odds(scorer.inputs(dict(zip(example.names, example.signals.T, strict=True))))
    if not example.covers.shape[1]:
        return {"quiet": odds.max() < 0}
    order = np.argsort(-odds)
    covers = example.covers[order]
    return {
        "recall@10": covers[:10].any(axis=0).mean(),
        "first": covers[0].any(),
        "clear": (covers[:5].any(axis=1) & (odds[order[:5]] >= 0)).any(),
    }


def write(path, weights):
    """A line for each signal, so that a refit reads well as a diff."""
    path.write_text(json.dumps(msgspec.to_builtins(weights)).replace(', "', ',\n"') + "\n")


if __name__ == "__main__":
    main()
