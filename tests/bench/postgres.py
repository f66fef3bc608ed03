"""Recall on PostgreSQL as the store grows, and its rates and answers beside SQLite's.

python -m tests.bench.postgres 100000 1000000 [--locomo locomo-dev.json] [--keep FOLDER]

It starts a server of its own. The stores are 10,000 generated notes with real vectors, multiplied: the
copies' sign bits are synthetic. The smallest store is copied to SQLite for the comparison.
"""

import argparse
import multiprocessing
import statistics
import tempfile
import time
from itertools import product
from pathlib import Path

from tests.bench import recall
from tests.bench.harness import medians_ms, milliseconds, print_table
from tests.bench.notes import other_notes, questions_about
from tests.bench.postgres_stores import multiply
from tests.bench.recall_sets import conversations, turns_case
from tests.driver import Memctl
from tests.postgres.server import Server

BASE = 10_000
QUERIES = 150
PARTS = ("growth", "rates", "among-notes", "benchmark")
_SECONDS = 8


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", type=int, nargs="*", default=[30_000])
    parser.add_argument("--locomo", type=Path)
    parser.add_argument("--keep", type=Path, help="Build the server here (a short path), and use it again.")
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    given = parser.parse_args()
    server = Server(given.keep, shared_buffers="2GB", max_wal_size="8GB", work_mem="256MB")
    try:
        with tempfile.TemporaryDirectory() as scratch:
            report(Stores(server, Path(scratch)), given.sizes, set(given.parts), given.locomo)
    finally:
        server.stop() if given.keep else server.remove()


def report(stores, sizes, parts, locomo):
    if "growth" in parts:
        report_growth({size: stores.of_size(size) for size in sizes})
    engines = stores.on_both_engines(min(sizes)) if parts & {"rates", "among-notes"} else None
    if "rates" in parts:
        report_rates(engines)
    if locomo and "among-notes" in parts:
        report_answers(engines, locomo)
    if locomo and "benchmark" in parts:
        report_benchmark(stores.server, locomo)


class Stores:
    def __init__(self, server, folder):
        self.server, self.folder = server, folder

    def of_size(self, size):
        if self._create("notes"):
            self._at("notes").load(other_notes(BASE, seed=1))
        if self._create(name := f"notes_{size}", "notes"):
            with self._at(name).open() as store:
                multiply(store, size // BASE)
            self.server.sql(self.server.url(name), "VACUUM ANALYZE")
        return self._at(name)

    def on_both_engines(self, size):
        self.of_size(size)
        self.server.sql(self.server.url(), "DROP DATABASE IF EXISTS written")
        self._create("written", f"notes_{size}")
        shared = self._at("written")
        took = milliseconds(shared.run, "store", "copy", shared.env["MEMCTL_STORE"], "local")
        print(f"\nCopying {size:,} memories to SQLite and verifying them took {took / 1000:.0f} s.\n")
        return {"SQLite": shared.using(MEMCTL_STORE="local"), "PostgreSQL": shared}

    def _create(self, name, template="template0"):
        if self.server.sql(self.server.url(), f"SELECT 1 FROM pg_database WHERE datname = '{name}'"):
            return False
        self.server.sql(self.server.url(), f"CREATE DATABASE {name} TEMPLATE {template} STRATEGY file_copy")
        return True

    def _at(self, name):
        return Memctl(self.folder / "home", self.folder / "work", MEMCTL_STORE=self.server.url(name))


def questions(count, seed=0):
    return questions_about(other_notes(BASE, seed=1), count, seed)


def report_growth(stores):
    """The first pass reads each word's postings from the server; the second has them in memory."""
    opened, asked = {size: memctl.open() for size, memctl in stores.items()}, questions(QUERIES)
    first = {size: milliseconds(store.recall, "warm up") for size, store in opened.items()}
    calls = {size: lambda n, store=store: store.recall(asked[n]) for size, store in opened.items()}
    passes, smallest = [medians_ms(calls, len(asked)) for _ in range(2)], min(stores)
    print_table(
        ["memories", "new queries, ms", "ratio", "again, ms", "ratio", "first recall, ms", "MB"],
        [
            [
                f"{size:,}",
                *(figure for times in passes for figure in (times[size], times[size] / times[smallest])),
                first[size],
                stores[size].json("stats")["store"]["bytes"] / 1e6,
            ]
            for size in stores
        ],
    )
    for store in opened.values():
        store.close()


def report_rates(engines):
    """Each process writes to a head of its own. A write includes embedding its text."""
    context, rows = multiprocessing.get_context("spawn"), []
    for memctl in engines.values():
        for n in range(4):
            memctl.run("fork", f"writer-{n}")
    for job, (engine, memctl) in product(("writes", "recalls"), engines.items()):
        runs = []
        for processes in (1, 4):
            with context.Manager() as manager, context.Pool(processes) as pool:
                ready = manager.Barrier(processes)
                runs.append(pool.starmap(_rate, [(memctl, job, n, ready) for n in range(processes)]))
        rows.append([job, engine, *(sum(each[0] for each in run) for run in runs), *runs[0][0][1:]])
    header = ["job", "engine", "a second, 1 process", "4 processes", "client CPU, ms", "server CPU, ms"]
    print_table(header, rows)


def _rate(memctl, job, n, ready):
    texts = iter(other_notes(5000, time.time_ns()) if job == "writes" else questions(5000, n))
    with memctl.open(head=f"writer-{n}") as store:
        call = store.remember if job == "writes" else store.recall
        for _ in range(5):
            call(next(texts))
        ready.wait()
        before = _cpu_seconds(store)
        start, done = time.perf_counter(), 0
        while (took := time.perf_counter() - start) < _SECONDS:
            call(next(texts))
            done += 1
        spent = [(now - then) * 1000 / done for now, then in zip(_cpu_seconds(store), before, strict=True)]
    return done / took, *spent


def _cpu_seconds(store):
    """Of this process, and of the server's process that its connection has. It needs Linux."""
    with store._access.reading() as tx:
        pid = tx.engine == "postgres" and tx.value("SELECT pg_backend_pid()")
    served = int(Path(f"/proc/{pid}/schedstat").read_bytes().split()[0]) / 1e9 if pid else 0.0
    return time.process_time(), served


def report_benchmark(server, path):
    """The recall benchmark as `tests.bench.recall` runs it, with one store for each conversation."""
    rows = []
    for engine, url_for in (("SQLite", None), ("PostgreSQL", lambda home: server.new_database())):
        Memctl.url_for = url_for
        found = [row for each in conversations(path) for row in recall.measured(turns_case(each), None)]
        rows.append([engine, len(found), f"{statistics.mean(r[recall.DEPTHS.index(10)] for r in found):.3f}"])
    print()
    print_table(["LoCoMo's turns", "questions", "recall@10"], rows)


def report_answers(engines, path):
    """The conversations' turns among all the notes, so that PostgreSQL finds them through its HNSW index."""
    cases, rows = [turns_case(each) for each in conversations(path)], []
    turns = [
        {**turn, "external_id": f"{n} {turn['external_id']}", "session": f"{n} {turn['session']}"}
        for n, case in enumerate(cases)
        for turn in case.memories
    ]
    for engine, memctl in engines.items():
        memctl.load(turns)
        with memctl.open(read_only=True) as store:
            found = [
                case.recall(question, _names(store.recall(question.query, k=10), f"{n} "))
                for n, case in enumerate(cases)
                for question in case.questions
            ]
        rows.append([engine, len(found), f"{statistics.mean(found):.3f}"])
    print()
    print_table(["LoCoMo's turns among the notes", "questions", "recall@10"], rows)


def _names(hits, prefix):
    return [(hit.external_id or "").removeprefix(prefix) for hit in hits]


if __name__ == "__main__":
    main()
