"""Whether the console opens and searches as fast in a large store as in a small one.

    python -m tests.bench.console [--memories 100000] [--rounds 9] [--keep FOLDER]

Opening is `memctl console` as a new process on a pseudo-terminal, until the heads are drawn. The rest is
timed in process, from a key to the redrawn screen. Stores are built as in `tests.bench.history`.
"""

import argparse
import asyncio
import os
import pty
import subprocess
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from statistics import median

from textual.events import Key, Paste

from memctl.console.app import Console
from memctl.model.hits import RecallOptions
from tests.bench.harness import MEMCTL, milliseconds, print_table
from tests.bench.history import EMBEDDED, built
from tests.bench.notes import other_notes, questions_about

SMALL = 1000
VERSIONS = 20
SEARCHES = 5


def opening_ms(home):
    ours, theirs = pty.openpty()
    env = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    env |= {"MEMCTL_HOME": str(home), "TERM": "xterm-256color", "COLUMNS": "80", "LINES": "24"}
    streams = {"stdin": theirs, "stdout": theirs, "stderr": theirs}
    start, drawn = time.perf_counter(), b""
    with subprocess.Popen([MEMCTL, "console", "--language", "en"], env=env, **streams) as process:
        os.close(theirs)
        try:
            while b"read by default" not in drawn:
                drawn += os.read(ours, 65536)
            return (time.perf_counter() - start) * 1000
        finally:
            process.terminate()
            os.close(ours)


async def answer_ms(app, event, answered):
    start = time.perf_counter()
    app.post_message(event)
    while not answered(app.screen):
        await asyncio.sleep(0.001)
    drawn = asyncio.Event()
    app.screen.call_after_refresh(drawn.set)
    await drawn.wait()
    return (time.perf_counter() - start) * 1000


async def sitting(store, queries, times):
    """The last queries go to recall alone, so that neither way finds the other's cached."""
    app = Console(store, language="en")
    async with app.run_test(size=(80, 24)) as pilot:
        await pilot.pause()
        listed = await answer_ms(app, Key("h", "h"), lambda page: page is not app.home and page.rows.items)
        times["open the history"].append(listed)
        await app.workers.wait_for_complete()
        await pilot.press("escape")
        listed = await answer_ms(app, Key("slash", "/"), lambda page: getattr(page, "answered", None) == "")
        times["open the search"].append(listed)
        for query in queries[:SEARCHES]:
            await pilot.pause()
            app.screen.field.select_all()
            took = await answer_ms(app, Paste(query), lambda page, query=query: page.answered == query)
            times["search"].append(took)
    app.lanes.close()
    for query in queries[SEARCHES:]:
        times["recall alone"].append(
            milliseconds(list, store.search.recall_each([query], RecallOptions(k=20)))
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--memories", type=int, default=100_000)
    parser.add_argument("--rounds", type=int, default=9)
    parser.add_argument("--keep", type=Path, help="Keep the built stores in this folder for the next run.")
    given = parser.parse_args()
    each_round = 2 * SEARCHES
    queries = questions_about(other_notes(EMBEDDED, seed=1), each_round * given.rounds)
    with tempfile.TemporaryDirectory(prefix="memctl-bench-") as folder:
        scratch = Path(folder)
        stores = {
            n: built(given.keep or scratch, scratch, n, VERSIONS).store for n in (SMALL, given.memories)
        }
        times = {size: defaultdict(list) for size in stores}
        for store in stores.values():
            store.recall("warm up")
        for n in range(given.rounds):
            for size, store in stores.items():
                times[size]["open the console"].append(opening_ms(scratch / f"copy-{size}"))
                asyncio.run(sitting(store, queries[n * each_round :][:each_round], times[size]))
    small, large = ({name: median(taken) for name, taken in each.items()} for each in times.values())
    rows = [(name, small[name], large[name], large[name] / small[name]) for name in small]
    print_table(("ms", f"{SMALL:,} memories", f"{given.memories:,}", "ratio"), rows)


if __name__ == "__main__":
    main()
