"""The turns that `ingest` finds in real transcripts, to compare with counts made another way.

python -m tests.bench.samples FILE...
"""

import sys
from pathlib import Path

from tests.bench.harness import print_table, scratch_store


def main():
    rows = []
    with scratch_store(MEMCTL_NO_DAEMON="1") as memctl:
        for path in map(Path, sys.argv[1:]):
            for session in memctl.json("ingest", path.resolve(), "--no-memories")["session_ids"]:
                roles = [turn["role"] for turn in memctl.json("session", "show", session)["turns"]]
                rows.append(
                    (f"{path.parent.name}/{path.name}", roles.count("user"), roles.count("assistant"))
                )
    print_table(("file", "user", "assistant"), rows)


if __name__ == "__main__":
    main()
