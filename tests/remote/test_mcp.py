import asyncio
import json
import select
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import mcp
import pytest

from memctl.agents.mcp_results import TEXT_BYTES
from memctl.places import Places
from memctl.relay.traces import last_seen
from tests.driver import COMMAND
from tests.serving import HELLO, speaking_mcp


def test_a_real_client_drives_every_tool(memctl):
    memctl.run("head", "new", "work")
    for role, text in (
        ("user", "Remember: we release on Thursdays."),
        ("assistant", "Noted, Thursdays it is."),
    ):
        memctl.open().sessions.append("chat", role, text)
    called = set()

    async def drive(client):
        async def call(tool, **arguments):
            called.add(tool)
            result = await client.call_tool(tool, arguments)
            assert not result.is_error, result.content
            assert json.loads(result.content[0].text) == result.structured_content
            return result.structured_content

        async def recalled(query):
            return [each["text"] for each in (await call("recall", query=query))["memories"]]

        fact = (await call("remember", text="Billing uses MySQL", tags=["billing"], source=""))["id"]
        await call("update", id=fact, text="Billing uses Postgres", importance=0.9)
        assert await recalled("which database does billing use?") == ["Billing uses Postgres"]
        assert (await call("feedback", id=fact, value="up"))["up"] == 1
        await call("remember_edge", src="Billing", dst="Postgres", kind="uses", evidence_id=fact)
        assert (await call("subgraph", query="Billing"))["edges"] == ["Billing -[uses]-> Postgres"]

        memctl.run("page", "build")
        assert list((await call("list_wiki"))["titles"]) == ["billing"]
        assert "Postgres" in (await call("get_wiki", slug="billing"))["text"]
        assert (await call("wiki_summary"))["memories_cited"] == 1

        assert not (await call("forget_where", tags=["billing"]))["applied"]
        await call("forget", id=fact)
        assert await recalled("billing") == []
        before = (await call("history", id=fact))["versions"][1]["version"]
        assert (await call("rollback", version=before, only=[fact]))["counts"]["added"] == 1

        assert (await call("recent_turns", limit=1))["turns"][0]["role"] == "assistant"
        assert (await call("intake", into=["work"]))["states"] == {"work": "completed"}
        assert "Thursdays" in (await call("summarize"))["text"]
        assert (await call("mounts", mount=["main", "work"]))["heads"] == ["main", "work"]
        assert (await call("stats"))["memories"] == len((await call("recent_memories"))["memories"]) == 3

        await call("remember", text="billing uses postgres.")
        assert (await call("cognitive_sleep", apply=True, min_score=0.1))["counts"] == {"merge": 1}
        assert [each["action"] for each in (await call("audit", kind="merge"))["findings"]] == ["applied"]

        await call("remember", text="word " * 13_000)
        assert len(json.dumps(await call("recent_memories"))) < TEXT_BYTES + 2000
        for tool, arguments, cause in (
            ("remember", {"text": "DB_PASSWORD=plum-otter-91"}, "holds a password"),
            ("remember", {"txt": "x"}, "unknown field `txt`"),
            ("forget_where", {"apply": True, "query": ""}, "no condition"),
            ("purge", {}, "no tool"),
        ):
            result = await client.call_tool(tool, arguments)
            assert result.is_error and cause in result.content[0].text
        return (await client.list_tools()).tools

    async def connect():
        server = mcp.StdioServerParameters(
            command=COMMAND[0], args=[*COMMAND[1:], "mcp"], env=memctl.env, cwd=memctl.cwd
        )
        async with mcp.Client(server) as client:
            return await drive(client)

    tools = {tool.name: tool.annotations for tool in asyncio.run(connect())}
    assert set(tools) == called
    assert tools["recall"].read_only_hint and tools["forget"].destructive_hint
    assert not (tools["remember"].read_only_hint or tools["remember"].destructive_hint)


@pytest.mark.sqlite_only
def test_stdout_is_only_json_rpc_in_any_code_page_and_other_writers_get_in(memctl, tmp_path):
    noise = (
        "import sys\nsys.addaudithook(lambda e, a: e == 'import' and a[0] in ('mcp', 'numpy') and print('x'))"
    )
    (tmp_path / "sitecustomize.py").write_text(noise)
    noisy = memctl.using(PYTHONPATH=str(tmp_path), PYTHONIOENCODING="cp1252", LC_ALL="C", PYTHONUTF8="0")
    with speaking_mcp(noisy, "--user", "ada") as ask:
        stored = ask("tools/call", name="remember", arguments={"text": "Łódź 東京 ✓"})["structuredContent"]
        assert "back it up" in stored["notices"][0]
        with ThreadPoolExecutor(20) as pool:
            writes = [pool.submit(memctl.remember, f"Łódź {n}") for n in range(20)]
            found = ask("tools/call", name="recall", arguments={"query": "Łódź"})["structuredContent"]
        assert [each["text"] for each in found["memories"]] == ["Łódź 東京 ✓"]
    assert len({each.result() for each in writes}) == 20 == len(memctl.texts()) - 1


def test_read_only_mode_offers_and_allows_no_write_and_the_client_is_noted(offline):
    with speaking_mcp(offline.using(MEMCTL_READ_ONLY="1")) as ask:
        assert all(tool["annotations"]["readOnlyHint"] for tool in ask("tools/list")["tools"])
        assert ask("tools/call", name="remember", arguments={"text": "One"})["isError"]
    assert last_seen(Places(offline.env, str(offline.cwd)), "claude-desktop")


def test_it_ends_with_its_parent_even_while_the_pipe_stays_open(offline):
    starter = [sys.executable, "-c", "import subprocess, sys; subprocess.run(sys.argv[1:])", *COMMAND, "mcp"]
    with subprocess.Popen(starter, env=offline.env, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as parent:
        parent.stdin.write(b'{"jsonrpc": "2.0", "id": 1, "method": "ping"}\n')
        parent.stdin.flush()
        assert parent.stdout.readline()
        parent.kill()
        # The server holds the other end, so the pipe ends only when it does.
        assert select.select([parent.stdout], [], [], 60)[0] and parent.stdout.read() == b""


def test_requests_are_answered_even_if_input_ends_right_after_them(offline):
    requests = [
        {"id": 0, "method": "initialize", "params": HELLO},
        {"method": "notifications/initialized"},
        {"id": 1, "method": "tools/call", "params": {"name": "remember", "arguments": {"text": "One"}}},
    ]
    lines = [json.dumps({"jsonrpc": "2.0", **each}) for each in requests]
    done = offline.process("mcp", stdin="\r\n".join(["not JSON", *lines]))
    assert json.loads(done.out.splitlines()[-1])["result"]["structuredContent"]["status"] == "created"
    assert done.code == 0
