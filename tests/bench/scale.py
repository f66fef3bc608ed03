"""Every command, MCP tool and HTTP route, in stores of several sizes.

    python -m tests.bench.scale [1000 10000 100000] [--keep FOLDER] [--only quick whole http mcp]

Each store has one version for every ten memories, and 50 forks. Commands are whole processes, with the
resident process warm. While the stores are built, the vectors of 2,000 notes stand in for the
rest.
"""

import argparse
import base64
import json
import shlex
import subprocess
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import median

import httpx2
import msgspec
from huggingface_hub.constants import HF_HUB_CACHE

from memctl.server.routes import endpoints
from tests.bench import every_command
from tests.bench.harness import FLOOR, MEMCTL, milliseconds, print_table, run_process
from tests.bench.history import built
from tests.bench.notes import other_notes, questions_about
from tests.bench.remote import server
from tests.driver import Memctl
from tests.serving import speaking_mcp

FORKS = 50
QUERIES = questions_about(other_notes(1000, seed=1), 20)
NEEDED = {
    **{name: {"name": "recall.k", "value": 5} for name in ("config.get", "config.tune")},
    **{f"heads.{verb}": {"name": f"fork-{n}"} for n, verb in enumerate(("rename", "delete"), 5)},
    **{f"heads.{verb}": {"name": "marked"} for verb in ("tag", "delete_tag")},
    **{name: {"id": f"n{n}"} for n, name in enumerate(("forget", "feedback"), 500)},
    "mounts.switch": {"name": "main"},
    "forget_where": {"tags": ["none"]},
    "imports.upload": {"content": base64.b64encode(b'{"text": "An uploaded note"}').decode()},
}
"""What some routes and tools need besides, or instead."""
PARTS = ("quick", "http", "mcp", "whole")
GIT = {
    f"GIT_{who}_{what}": "bench@example.com" for who in ("AUTHOR", "COMMITTER") for what in ("NAME", "EMAIL")
}


class Timings:
    """A call that was refused is listed with its code, since its time says less."""

    def __init__(self):
        self.taken = defaultdict(lambda: defaultdict(list))
        self.refused = defaultdict(set)

    def add(self, name, size, call):
        outcome = []
        self.taken[name][size].append(milliseconds(lambda: outcome.append(call())))
        self.refused[name] |= set(filter(None, outcome))

    def print(self, sizes):
        rows = []
        for name, by_size in self.taken.items():
            times = [median(by_size[size]) for size in sizes]
            codes = ", ".join(map(str, sorted(self.refused[name])))
            rows.append([f"`{name}`" + f" ({codes})" * bool(codes), *times, times[-1] / times[0]])
        print_table(["ms", *(f"{size:,}" for size in sizes), "growth"], rows)


def prepared(kept, scratch, size):
    head = built(kept, scratch, size, size // 10)
    for n in range(FORKS):
        head.store.heads.fork(f"fork-{n}", f"main~{n}")
    head.store.close()
    work = scratch / f"work-{size}"
    env = {"MEMCTL_NO_DAEMON": "0", "HOME": str(work), "HF_HUB_CACHE": HF_HUB_CACHE, "CODEX_HOME": "", **GIT}
    memctl = Memctl(scratch / f"copy-{size}", work / "project", **env)
    (memctl.cwd / "tests.yaml").write_text("- {query: anything, avoids: nonsense}", encoding="utf-8")
    (memctl.cwd / "phrase").write_text("a long enough phrase", encoding="utf-8")
    run_process([MEMCTL, "recall", "warm up"], memctl.env, memctl.cwd)
    return memctl


def time_commands(memctl, script, rounds, add):
    for n in range(rounds):
        fact = f"The meeting room for week {n} is on the fourth floor."
        (memctl.cwd / f"chat{n}.json").write_text(
            json.dumps([{"role": "user", "content": fact}]), encoding="utf-8"
        )
        (memctl.cwd / f"more{n}.jsonl").write_text(json.dumps({"text": fact}), encoding="utf-8")
        payload = {"session_id": "s", "prompt": QUERIES[n], "last_assistant_message": f"Done with step {n}."}
        add('python -c "import click"', lambda: subprocess.run(FLOOR).returncode)
        for line in script.strip().splitlines():
            words = [word.format(n=n, query=QUERIES[n]) for word in shlex.split(line)]
            env = (
                {**memctl.env, "MEMCTL_PASSPHRASE": "a long enough phrase"}
                if "passphrase" in words
                else memctl.env
            )
            how = {
                "env": env,
                "cwd": memctl.cwd,
                "input": json.dumps(payload).encode(),
                "capture_output": True,
            }
            name = line.replace("{n}", "").replace("'{query}'", "QUERY")[:48]
            add(name, lambda words=words, how=how: subprocess.run([MEMCTL, *words], **how).returncode)


def arguments_for(serial):
    """A value for each name that a route or tool may need."""
    memory, text = f"n{100 + serial}", f"Parcel {serial} is on the top shelf"
    return {
        **dict.fromkeys(("id", "memory_id", "external_id", "keep"), memory),
        **dict.fromkeys(("q", "query"), QUERIES[serial % len(QUERIES)]),
        **dict.fromkeys(("ref", "before", "version"), "main~1"),
        **dict.fromkeys(("name", "new_name"), f"name-{serial}"),
        **dict.fromkeys(("refs", "names", "targets", "into"), ("main",)),
        **dict.fromkeys(("value", "verdict"), "up"),
        **dict.fromkeys(("items", "each"), ({"text": text},)),
        **dict.fromkeys(("slug", "page_id"), "manual"),
        **dict.fromkeys(("folder", "out_dir", "in_dir"), "backup"),
        **dict.fromkeys(("intake", "n"), 1),
        **dict.fromkeys(("numbers", "review_ids"), (1,)),
        **{"text": text, "memory_ids": [memory], "to": "fork-1", "where": {"tags": ["none"]}, "limit": 20},
        **{"src": "Billing", "dst": "Ledger", "session": "chat", "citation": "chat#1", "role": "user"},
        **{"checkpoint": "latest", "given": ["latest"], "content": base64.b64encode(text.encode()).decode()},
        "memory": {"id": "a", "text": "x", "created_at": "2027-01-01T00:00:00Z", "cites": ["chat#1"]},
    }


def time_routes(memctl, add):
    with server(memctl) as (url, token), httpx2.Client(headers={"Authorization": f"Bearer {token}"}) as http:
        http.get(f"{url}/api/v1/recall", params={"q": "warm up"}, timeout=None)
        for serial, endpoint in enumerate(endpoints()):
            known = arguments_for(serial)
            fields = msgspec.structs.fields(endpoint.signature.arguments)
            known |= NEEDED.get(endpoint.path.rpartition("/")[2], {})
            given = {f.name: known.get(f.name) for f in fields if f.required or f.name == "limit"}
            how = {"json" if endpoint.method == "POST" else "params": given, "timeout": None}

            def call(endpoint=endpoint, known=known, how=how):
                reply = http.request(endpoint.method, url + endpoint.path.format(**known), **how)
                return reply.is_error and reply.status_code

            add(f"{endpoint.method} {endpoint.path.removeprefix('/api/v1')}", call)


def time_tools(memctl, add):
    with speaking_mcp(memctl) as ask:
        ask("tools/call", name="recall", arguments={"query": "warm up"})
        for serial, tool in enumerate(ask("tools/list")["tools"]):
            known = arguments_for(300 + serial)
            given = {name: known.get(name) for name in tool["inputSchema"].get("required", ())}
            given |= NEEDED.get(tool["name"], {})

            def call(name=tool["name"], given=given):
                return ask("tools/call", name=name, arguments=given).get("isError") and "refused"

            add(f"tool {tool['name']}", call)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", type=int, nargs="*", default=[1000, 10_000, 100_000])
    parser.add_argument("--rounds", type=int, default=3, help="Of the quick commands; the rest run once.")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--keep", type=Path, help="Keep the built stores in this folder for the next run.")
    given, timings = parser.parse_args(), Timings()
    for size in given.sizes:
        with tempfile.TemporaryDirectory(prefix="memctl-bench-") as folder:
            memctl = prepared(given.keep or Path(folder), Path(folder), size)

            def add(name, call, size=size):
                timings.add(name, size, call)

            try:
                memctl.run("session", "add", "chat", "We decided to release on Thursdays.")
                memctl.run("page", "edit", "manual", "Ask Finance.")
                if "quick" in given.only:
                    time_commands(memctl, every_command.QUICK, given.rounds, add)
                if "whole" in given.only:
                    time_commands(memctl, every_command.WHOLE_STORE, 1, add)
                if "mcp" in given.only:
                    time_tools(memctl, add)
                if "http" in given.only:
                    time_routes(memctl, add)
                if "quick" in given.only:
                    time_commands(memctl, every_command.LAST, 1, add)
            finally:
                memctl.run("daemon", "stop")
    timings.print(given.sizes)


if __name__ == "__main__":
    main()
