"""Checkpoints of a real source tree beside `git status`, and of large files.

python -m tests.bench.checkpoints [SOURCE] [--files 5000] [--rounds 15] [--insert-mb 100] [--large-mb 1000]
"""

import argparse
import hashlib
import json
import os
import shutil
import sys
import sysconfig
import time
from itertools import islice
from pathlib import Path

from tests.bench.harness import medians_ms, milliseconds, print_table, run_memctl, run_process, scratch_store
from tests.checkpoints.workspaces import git

SOURCE_ENDINGS = {".py", ".pyi", ".h", ".c", ".js", ".ts", ".go", ".rs", ".md", ".txt", ".json"}
SETTLING_SECONDS = 2.2
"""Files younger than this are read again by every checkpoint, as in a tree that was cloned just now."""
PEAK = """
import resource, subprocess, sys
subprocess.run([sys.executable, "-m", "memctl", *sys.argv[1:]], check=True, capture_output=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * (1 if sys.platform == "darwin" else 1024))
"""


def copy_tree(source, count, target):
    found = (
        Path(folder, name)
        for folder, _, names in sorted(os.walk(source))
        for name in sorted(names)
        if os.path.splitext(name)[1] in SOURCE_ENDINGS
    )
    copies = []
    for path in islice(found, count):
        copies.append(target / path.relative_to(source))
        copies[-1].parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(path, copies[-1])
    assert len(copies) == count, f"{source} has only {len(copies)} source files"
    return copies


def store_bytes(memctl):
    return sum(path.stat().st_size for path in (memctl.home / "data").glob("store.db*"))


def source_tree(source, count, rounds):
    with scratch_store() as memctl:
        files = copy_tree(source, count, memctl.cwd)
        time.sleep(SETTLING_SECONDS)
        for command in (["init"], ["add", "."], ["commit", "-m", "Start"]):
            git(memctl.cwd, *command)
        first = milliseconds(run_memctl, memctl, "checkpoint", "first")
        shown, before, stored = memctl.json("checkpoint", "show", "first"), store_bytes(memctl), []

        def edit(n):
            with files[n * 7919 % count].open("a", encoding="utf-8") as file:
                file.write(f"# edit {n}\n")

        def command(n):
            edit(n)
            stored.append(json.loads(run_memctl(memctl, "checkpoint", "--json"))["stored"])

        calls = {
            "`git status`": lambda _: run_process(["git", "status"], cwd=memctl.cwd),
            "the command's start (`checkpoint list -n 0`)": lambda _: run_memctl(
                memctl, "checkpoint", "list", "-n", "0"
            ),
            "`checkpoint` after a one-file edit": command,
        }
        times = medians_ms(calls, rounds)
        grown = (store_bytes(memctl) - before) / rounds
        with memctl.using(MEMCTL_NO_DAEMON="1").open() as opened:
            store = opened.as_caller(cwd=str(memctl.cwd))
            warm = medians_ms(
                {
                    "git": calls["`git status`"],
                    "take": lambda n: (edit(rounds + n), store.checkpoints.take()),
                },
                rounds,
            )
        status, start, whole = times.values()
        print(
            f"{shown['files']:,} files, {shown['size'] / 1e6:.0f} MB, {shown['stored'] / 1e6:.0f} MB stored\n"
        )
        rows = [
            *((f"{name}, ms", each) for name, each in times.items()),
            ("checkpoint / (git status + start)", whole / (status + start)),
            ("(checkpoint - start) / git status", (whole - start) / status),
            ("in a running process, as the hooks take it, ms", warm["take"]),
            ("that / git status", warm["take"] / warm["git"]),
            ("most stored for one edit, kB", max(stored) / 1e3),
            ("mean growth of the store's file for one edit, kB", grown / 1e3),
            ("first checkpoint, ms", first),
            ("rewind of all the edits, ms", milliseconds(run_memctl, memctl, "rewind", "first", "--yes")),
        ]
        assert git(memctl.cwd, "status", "--porcelain") == b""
        print_table(["source tree", "measured"], rows)


def write_noise(path, megabytes):
    with path.open("wb") as file:
        for _ in range(megabytes):
            file.write(os.urandom(10**6))


def sha256_of(path):
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()


def large_files(insert_mb, large_mb):
    rows = []
    with scratch_store(MEMCTL_NO_DAEMON="1") as memctl:
        path = memctl.cwd / "noise.bin"
        write_noise(path, insert_mb)
        run_memctl(memctl, "checkpoint")
        before = store_bytes(memctl)
        path.write_bytes(b"!" + path.read_bytes())
        run_memctl(memctl, "checkpoint")
        rows.append(
            (f"growth for a byte put before {insert_mb:,} MB, kB", (store_bytes(memctl) - before) / 1e3)
        )
    with scratch_store(MEMCTL_NO_DAEMON="1") as memctl:
        path = memctl.cwd / "noise.bin"
        write_noise(path, large_mb)
        expected = sha256_of(path)
        for command in (["checkpoint", "large"], ["rewind", "large", "--yes"], ["fsck"]):
            start = time.perf_counter()
            peak = int(run_process([sys.executable, "-c", PEAK, *command], memctl.env, memctl.cwd))
            rows.append((f"`{command[0]}` of {large_mb:,} MB, s", time.perf_counter() - start))
            rows.append(("its peak memory, MB", peak / 1e6))
            if command[0] == "checkpoint":
                path.unlink()
        assert sha256_of(path) == expected
    print_table(["random bytes", "measured"], rows)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", nargs="?", default=sysconfig.get_path("purelib"))
    parser.add_argument("--files", type=int, default=5000, help="0 leaves the source tree out")
    parser.add_argument("--rounds", type=int, default=15)
    parser.add_argument("--insert-mb", type=int, default=100)
    parser.add_argument("--large-mb", type=int, default=1000, help="0 leaves the large files out")
    given = parser.parse_args()
    if given.files:
        source_tree(given.source, given.files, given.rounds)
    if given.large_mb:
        large_files(given.insert_mb, given.large_mb)


if __name__ == "__main__":
    main()
