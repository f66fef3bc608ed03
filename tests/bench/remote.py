"""What HTTP and MCP add to a recall, and many clients writing at once.

python -m tests.bench.remote [--memories 10000] [--rounds 200] [--clients 16] [--seconds 60]
"""

import argparse
import json
import os
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import mcp
import urllib3
from anyio.from_thread import start_blocking_portal

from memctl import Client, MemctlError
from tests.bench.harness import medians_ms, print_table, scratch_store
from tests.bench.notes import other_notes, questions_about
from tests.driver import COMMAND
from tests.serving import speaking_mcp, store_of

K = 8
BLOCK = 20


@contextmanager
def server(memctl):
    token = memctl.json("token", "create", f"bench-{time.time_ns()}", "--write")["token"]
    with memctl.start("serve", "--port", "0", "--json", stderr=None) as process:
        try:
            yield json.loads(process.stdout.readline())["url"], token
        finally:
            process.terminate()


@contextmanager
def sdk_client(memctl):
    parameters = mcp.StdioServerParameters(
        command=COMMAND[0], args=[*COMMAND[1:], "mcp"], env=memctl.env, cwd=memctl.cwd
    )
    with (
        start_blocking_portal() as portal,
        portal.wrap_async_context_manager(mcp.Client(parameters)) as client,
    ):
        yield lambda **arguments: portal.call(client.call_tool, "recall", arguments)


def overhead(memctl, queries):
    with (
        store_of(memctl) as store,
        server(memctl) as (url, token),
        speaking_mcp(memctl) as ask,
        sdk_client(memctl) as sdk,
    ):
        client, pool = (
            Client.connect(url, token),
            urllib3.PoolManager(headers={"Authorization": f"Bearer {token}"}),
        )
        calls = {
            "in process": lambda n: store.recall(queries[n], k=K),
            "HTTP, Python client": lambda n: client.recall(queries[n], k=K),
            "HTTP, GET /recall with pages and entities": lambda n: pool.request(
                "GET", f"{url}/api/v1/recall", fields={"q": queries[n]}
            ).json()["memories"],
            "MCP, JSON-RPC on the pipe": lambda n: ask(
                "tools/call", name="recall", arguments={"query": queries[n]}
            )["structuredContent"],
            "MCP, the SDK's Python client": lambda n: sdk(query=queries[n]).structured_content["memories"],
        }
        medians_ms(calls, 10)
        medians = medians_ms(calls, len(queries))
        cpu = cpu_ms(calls, len(queries))
    rows = [[name, *beside_in_process(medians, name), *beside_in_process(cpu, name)] for name in calls]
    print_table(["recall", "median ms", "over in process", "CPU ms", "over in process"], rows)


def beside_in_process(times, name):
    return times[name], f"{times[name] / times['in process'] - 1:+.0%}"


def cpu_ms(calls, rounds):
    """For one call, in this process and its servers. Other work disturbs it less than the clock."""
    spent = Counter()
    for start in range(0, rounds, BLOCK):
        for name, call in calls.items():
            servers, own = servers_cpu_seconds(), time.process_time()
            for n in range(start, min(start + BLOCK, rounds)):
                call(n)
            spent[name] += time.process_time() - own + servers_cpu_seconds() - servers
    return {name: seconds * 1000 / rounds for name, seconds in spent.items()}


def servers_cpu_seconds():
    """Linux only."""
    children = (
        pid for file in Path("/proc/self/task").glob("*/children") for pid in file.read_text("ascii").split()
    )
    fields = (Path("/proc", pid, "stat").read_text("ascii").rpartition(")")[2].split() for pid in children)
    return sum(int(each[11]) + int(each[12]) for each in fields) / os.sysconf("SC_CLK_TCK")


def load(memctl, clients, seconds):
    with server(memctl) as (url, token):
        end = time.monotonic() + seconds

        def work(n):
            client, written, errors = Client.connect(url, token).for_user(f"user {n}"), [], []
            while time.monotonic() < end:
                try:
                    written.append(client.remember(f"Parcel {n}-{len(written)} is on the top shelf").id)
                    client.recall(f"where is parcel {n}-{len(written) // 2}?")
                except MemctlError as error:
                    errors.append(error.message)
            return written, errors

        with ThreadPoolExecutor(clients) as pool:
            written, errors = zip(*pool.map(work, range(clients)), strict=True)
    held = {memory["id"] for memory in memctl.json("list")["memories"]}
    lost = sum(each not in held for some in written for each in some)
    counts = [len(some) for some in written]
    failed = Counter(each for some in errors for each in some)
    print_table(
        ["clients", "seconds", "writes, each with a recall", "fewest by one client", "lost", "errors"],
        [[clients, seconds, sum(counts), min(counts), lost, failed.total()]],
    )
    memctl.run("fsck")
    if lost or failed:
        raise SystemExit(f"{lost} writes lost; errors: {failed}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    for name, default in {"memories": 10_000, "rounds": 200, "clients": 16, "seconds": 60}.items():
        parser.add_argument(f"--{name}", type=int, default=default)
    sizes = parser.parse_args()
    if sizes.rounds:
        with scratch_store(MEMCTL_NO_DAEMON="1") as memctl:
            notes = other_notes(sizes.memories, 1)
            memctl.load(notes)
            overhead(memctl, questions_about(notes, sizes.rounds))
    if sizes.seconds:
        with scratch_store(MEMCTL_NO_DAEMON="1") as memctl:
            print()
            load(memctl, sizes.clients, sizes.seconds)


if __name__ == "__main__":
    main()
