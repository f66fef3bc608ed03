"""SIGKILL in the middle of every kind of write: python -m tests.bench.kills [KILLS] [--only KIND]"""

import argparse
import math
import random
import signal
import sys
import tempfile
from collections import Counter
from pathlib import Path

from tests.bench.harness import print_table
from tests.hardship.interrupting import RESIDENT, Target
from tests.hardship.scene import WRITES, Scene

COLUMNS = ("trials", "killed before it finished", "write absent", "write there", "faults")


def tally(target, kills, seed, number):
    """A process that finished before its signal came does not count towards `kills`."""
    counted = Counter()
    while counted[COLUMNS[1]] + counted["faults"] < kills and counted["trials"] < 20 * kills:
        counted["trials"] += 1
        try:
            struck, there = target.interrupt(random.Random(f"{seed} {counted['trials']}"), number)
        except AssertionError as fault:
            counted["faults"] += 1
            print(f"{target.kind}, trial {counted['trials']}: {str(fault)[-1500:]}", file=sys.stderr)
        else:
            counted.update([COLUMNS[1], "write there" if there else "write absent"] * struck)
    return counted


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kills", type=int, nargs="?", default=1000)
    parser.add_argument("--seed", default="0")
    parser.add_argument("--only", action="append", choices=[*WRITES, RESIDENT])
    parser.add_argument("--signal", default="SIGKILL", choices=["SIGKILL", "SIGINT"])
    given = parser.parse_args()
    kinds, total = given.only or [*WRITES, RESIDENT], Counter()

    def rows(scene):
        for kind in kinds:
            each = math.ceil(given.kills / len(kinds))
            counted = tally(Target(scene, kind), each, given.seed, signal.Signals[given.signal])
            total.update(counted)
            yield [kind, *(counted[column] for column in COLUMNS)]
        yield ["all", *(total[column] for column in COLUMNS)]

    with tempfile.TemporaryDirectory(prefix="memctl-bench-") as folder:
        print_table(["write", *COLUMNS], rows(Scene(Path(folder, "scene"), Path(folder, "saved"))))
    sys.exit(bool(total["faults"]))


if __name__ == "__main__":
    main()
