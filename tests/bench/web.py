"""Whether the web page opens and searches as fast in a large store as in a small one, in headless Chromium.

    python -m tests.bench.web [--memories 100000] [--rounds 15] [--keep FOLDER]

While the stores are built, the vectors of some notes stand in for the rest; what is timed uses the model.
"""

import argparse
import shutil
import tempfile
from contextlib import ExitStack
from pathlib import Path
from statistics import median

from tests.bench.harness import milliseconds, print_table
from tests.bench.history import borrowed_vectors
from tests.bench.notes import other_notes, questions_about
from tests.browser import chromium, new_page, sign_in
from tests.driver import Memctl
from tests.serving import serving, store_of

SMALL = 1000
EMBEDDED = 500
KINDS = ("fact", "procedural", "episodic", "profile")
# By the page's own clock, which starts when it is asked for. `drawn` ends after the next frame's layout.
WATCH = """
window.drawn = (isThere) => new Promise((resolve) => {
  const observer = new MutationObserver(() => {
    if (!isThere()) return;
    observer.disconnect();
    requestAnimationFrame(() => setTimeout(() => resolve(performance.now())));
  });
  observer.observe(document, { subtree: true, childList: true });
});
window.opened = drawn(() => document.querySelector(".memory"));
"""
SEARCH = """async (query) => {
  const box = document.querySelector("[type=search]"), start = performance.now();
  const end = drawn(() => document.querySelector(".results").dataset.query === query);
  box.value = query;
  box.dispatchEvent(new Event("input"));
  return (await end) - start;
}"""


def built(folder, memories):
    """One import, so that every memory has the same time, which is the worst case for a timeline."""
    home = folder / str(memories)
    if not home.exists():
        memctl, notes = Memctl(folder / "building", folder / "work"), other_notes(memories, seed=1)
        with store_of(memctl) as store, borrowed_vectors(store, notes[:EMBEDDED]):
            memctl.load(
                {"text": text, "kind": KINDS[n % 4], "tags": [f"topic-{n % 40}"], "session": f"s{n // 200}"}
                for n, text in enumerate(notes)
            )
        shutil.move(memctl.home, home)
    return Memctl(home, folder / "work")


def one_round(page, served, typed, asked):
    """The recall is timed with another query of the same sort, so that it finds nothing cached."""
    page.reload()
    opening = page.evaluate("opened")
    page.locator("[name=tag] option").nth(1).wait_for(state="attached")
    searching = page.evaluate(SEARCH, typed)
    assert not page.locator(".failure").count()
    return opening, searching, milliseconds(served.store.browse.search, asked)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--memories", type=int, default=100_000)
    parser.add_argument("--rounds", type=int, default=15)
    parser.add_argument("--keep", type=Path, help="Keep the built stores in this folder for the next run.")
    given = parser.parse_args()
    queries = questions_about(other_notes(EMBEDDED, seed=1), 2 * given.rounds + 2)
    with ExitStack() as stack:
        folder = given.keep or Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="memctl-bench-")))
        servers = [stack.enter_context(serving(built(folder, n))) for n in (SMALL, given.memories)]
        browser = stack.enter_context(chromium())
        sides = [(new_page(browser), served) for served in servers]
        for page, served in sides:
            page.add_init_script(WATCH)
            sign_in(page, served)
        first, *rounds = (
            [one_round(*side, *pair) for side in sides]
            for pair in zip(queries[::2], queries[1::2], strict=True)
        )
    small, large = ([median(each[side][step] for each in rounds) for step in range(3)] for side in (0, 1))
    rows = [
        ("open", small[0], large[0], large[0] / small[0], 2 * small[0]),
        ("search", small[1], large[1], large[1] / small[1], 2 * small[1] + large[2]),
        ("the recall alone", small[2], large[2], large[2] / small[2], ""),
        ("the server's first search", first[0][1], first[1][1], first[1][1] / first[0][1], ""),
    ]
    print_table(("ms", f"{SMALL:,} memories", f"{given.memories:,}", "ratio", "limit"), rows)


if __name__ == "__main__":
    main()
