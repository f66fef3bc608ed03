"""The time and memory that a large transcript takes, and what one more turn costs.

    python -m tests.bench.ingest [--megabytes 200] [--result-bytes 40000] [--no-model]

The transcript is in Claude Code's layout: a prompt, a tool's call, its result and a reply, over and over.
Smaller results make more turns. Each run is a whole `memctl ingest` process, embedding included
unless --no-model leaves the vectors for later.
"""

import argparse
import json
import os
import random
import statistics
import subprocess
import time

from tests.bench.harness import MEMCTL, print_table, scratch_store

_NOUNS = ("cache", "queue", "invoice", "schema", "router", "parser", "backup", "index", "worker", "report")
_VERBS = ("retries", "drops", "rebuilds", "signs", "batches", "exports", "locks", "validates")


def sentence(pick):
    return (
        f"The {pick.choice(_NOUNS)} {pick.choice(_VERBS)} the {pick.choice(_NOUNS)} {pick.randrange(10**6)}."
    )


def line(name, role, content):
    message = {"id": f"msg-{name}", "role": role, "content": content}
    record = {"type": role, "uuid": name, "sessionId": "large", "timestamp": "2026-02-01T10:00:00Z"}
    return json.dumps({**record, "message": message}) + "\n"


def write_transcript(path, size, result_bytes):
    pick, n = random.Random(7), 0
    code = 'def handle(event):\n    return {"id": event["id"], "items": [1, 2, 3]}\n'
    result = (code * (result_bytes // len(code) + 1))[:result_bytes]
    with path.open("w", encoding="utf-8") as file:
        while file.tell() < size:
            n += 1
            reply = " ".join(sentence(pick) for _ in range(8))
            file.write(line(f"u{n}", "user", f"{sentence(pick)} {sentence(pick)} Why?"))
            file.write(line(f"c{n}", "assistant", [{"type": "tool_use", "name": "Read", "input": {}}]))
            file.write(line(f"r{n}", "user", [{"type": "tool_result", "content": result}]))
            file.write(line(f"a{n}", "assistant", [{"type": "text", "text": reply}]))


def measured(memctl, path):
    """The new turns, the wall and CPU seconds, and the peak resident megabytes."""
    env = {name: value for name, value in memctl.env.items() if name != "PYTHONDONTWRITEBYTECODE"}
    start = time.perf_counter()
    with subprocess.Popen([MEMCTL, "ingest", path, "--json"], env=env, stdout=subprocess.PIPE) as process:
        turns = json.load(process.stdout)["turns"]
        usage = os.wait4(process.pid, 0)[2]
    return turns, time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1000


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--megabytes", type=int, default=200)
    parser.add_argument("--result-bytes", type=int, default=40_000)
    parser.add_argument("--no-model", action="store_true")
    arguments = parser.parse_args()
    with scratch_store(MEMCTL_NO_DAEMON="1") as memctl:
        if arguments.no_model:
            memctl = memctl.using(HF_HUB_CACHE=str(memctl.cwd), HF_HUB_OFFLINE="1")
        path = memctl.cwd / "large.jsonl"
        write_transcript(path, arguments.megabytes * 10**6, arguments.result_bytes)
        first, later = measured(memctl, path), []
        for n in range(5):
            with path.open("a", encoding="utf-8") as file:
                file.write(line(f"later{n}", "user", f"The night shift starts at gate {n}."))
            later.append(measured(memctl, path))
    one = [statistics.median(column) for column in zip(*later, strict=True)]
    print_table(("run", "new turns", "wall s", "CPU s", "peak MB"), [("first", *first), ("one more", *one)])
    print(
        f"One more turn: {one[1] / first[1]:.1%} of the wall time, {one[2] / first[2]:.1%} of the CPU time."
    )


if __name__ == "__main__":
    main()
