"""How long each job on the whole store takes.

python -m tests.bench.upkeep [MEMORIES]
"""

import sys
from datetime import timedelta

from tests.bench.harness import milliseconds, print_table, scratch_store


def main(size):
    # With no model at hand the store has no vectors, and none of these jobs waits for one.
    with scratch_store(MEMCTL_NO_DAEMON="1", HF_HUB_CACHE="no-model", HF_HUB_OFFLINE="1") as memctl:
        memctl.load(f"Service {n % 97} moved to cluster {n % 13} under ticket OPS-{n}" for n in range(size))
        secret = memctl.remember("The vault code is 4417")
        for n in range(200):
            memctl.run("edit", secret, f"The vault code is {n}")
        with memctl.open() as store:
            upkeep, file = store.upkeep, memctl.cwd / "snapshot"
            jobs = {
                "fsck": upkeep.fsck,
                "fsck --repair": upkeep.repair,
                "snapshot": lambda: upkeep.snapshot(file),
                "restore": lambda: upkeep.restore(file),
                "key rotate": store.keys.rotate,
                "gc": lambda: upkeep.gc(timedelta(0), timedelta(0)),
                "purge": lambda: upkeep.purge([secret]),
            }
            rows = [(name, milliseconds(job) / 1000) for name, job in jobs.items()]
        print(f"{size:,} memories, {file.stat().st_size / 1e6:.0f} MB")
        print_table(("job", "seconds"), rows)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 20_000)
