"""Refit the scorers' weights, and say how they do on what they were not fitted to.

python -m tests.bench.refit locomo-dev.json [--write memctl/recall/weights.json]
"""

import argparse
import pickle
from pathlib import Path

import msgspec

from tests.bench.fitting import fit
from tests.bench.fitting_examples import cases_to_fit, examples, fill
from tests.bench.recall_sets import conversations
from tests.driver import Memctl

SCORERS = ("words", "texts", "keywords", "vectors")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("locomo")
    parser.add_argument("--keep", type=Path)
    parser.add_argument("--write", type=Path)
    given = parser.parse_args()
    memctl = Memctl(given.keep / "home", given.keep / "work")
    cases = cases_to_fit(conversations(given.locomo))
    fill(memctl, cases)
    found = examples(memctl, cases, SCORERS)
    (given.keep / "examples").write_bytes(pickle.dumps(found))
    given.write.write_bytes(msgspec.json.encode({name: fit(each) for name, each in found.items()}))


if __name__ == "__main__":
    main()
