"""Spoilt files are read or refused, and what is read leaves a store that works."""

import json
import shutil
import zipfile
from compression import zstd
from io import BytesIO

import pytest

from tests.bundle.people import files_in
from tests.fuzz.spoiling import answered, assert_usable, fuzzed, spoilt_bytes, spoilt_file, spoilt_value
from tests.sessions.transcripts import TIME, claude, codex, codex_item, jsonl, write

SAID = "We deploy on Tuesdays"
MEMORY = {"id": "m1", "text": SAID, "kind": "fact", "importance": 0.5, "tags": ["ops"], "created_at": TIME}
MORE = {"session": "s", "turn": 1, "user": "u", "ttl": "9d", "pinned": True, "meta": {"a": 1}, "speaker": "A"}
LINKS = {
    "text": "Later",
    "external_id": "e",
    "supersedes": ["m1"],
    "derived_from": ["m1"],
    "expires_at": TIME,
}
MEM0 = {"id": "0c", "memory": SAID, "metadata": {"a": "b"}, "categories": ["c"], "updated_at": TIME}
RELATION = {"src": "App", "dst": "Db", "kind": "uses", "weight": 0.5, "evidence_ids": ["m1"]}
NOTE = "---\ntitle: Ada\ntype: note\ntags: [a, b]\n---\n## Observations\n- [habit] Rows #x\n- knows [[Bo]]\n"
MEMORY_FILES = {
    "memories": {"m.jsonl": jsonl(MEMORY | MORE, LINKS)},
    "mem0": {"m.json": {"results": [MEM0]}},
    "mem0 history": {"m.json": [{"memory_id": "a", "event": "ADD", "new_memory": SAID, "created_at": TIME}]},
    "mcp memory": {
        "m.jsonl": jsonl(
            {"type": "entity", "name": "Ada", "entityType": "person", "observations": [SAID]},
            {"type": "relation", "from": "Ada", "to": "Acme", "relationType": "works_at"},
        )
    },
    "table": {"m.csv": f'text;importance;tags;created_at\r\n"{SAID}";0,5;"a, b";13/01/2027\r\nB;1;;\r\n'},
    "notes": {"m.md": f"{NOTE}\n| App | Port |\n|--|--|\n| web | 80 |\n\n1. Run\n   ```sh\n   ls\n   ```\n"},
    "okf": {
        "d/index.md": "# Contents\n\n* [Orders](orders.md) - a table\n",
        "d/orders.md": "---\ntype: Table\ntitle: Orders\ngenerated: {at: 2026-05-04}\n---\nSee [p](/p.md).\n",
    },
    "mempalace": {
        "d/index.md": "# Palace\n\n- [team](team/)\n",
        "d/team/ops.md": f"# team / ops\n\n## drawer_1\n\n> {SAID}\n\n| Field | Value |\n|---|---|\n"
        "| Filed | 2026-05-04T10:00:00 |\n\n---\n",
    },
    "loop-memory": {
        "d/meta.json": {"bundle": "loop-memory-bundle", "schema_version": 1},
        "d/memories.jsonl": jsonl(MEMORY | {"created_at": 1700000000.5, "agent_id": "bot"}),
        "d/graph.json": {"entities": [{"id": 1, "name": "App"}], "relations": [RELATION]},
        "d/pages/db.md": "---\nslug: db\ntitle: DB\ntags:\n  - ops\n---\n# DB\n\nBody\n",
    },
}
BLOCKS = [{"type": "text", "text": SAID}, {"type": "tool_use", "name": "Read"}]
NODE = {
    "author": {"role": "user"},
    "create_time": 1767583930,
    "content": {"content_type": "text", "parts": [SAID]},
}
PLAIN = [{"role": "user", "content": SAID, "timestamp": TIME, "name": "Ada", "session_id": "p"}]


def zipped(content):
    with zipfile.ZipFile(packed := BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(zipfile.ZipInfo("t.jsonl"), content, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


TRANSCRIPTS = {
    "claude code": {"t.jsonl": jsonl(claude("user", SAID, cwd="/shop"), claude("assistant", BLOCKS))},
    "codex": {
        "t.jsonl": jsonl(
            codex("session_meta", id="c1", cwd="/shop"),
            codex_item("user", SAID),
            codex("event_msg", type="item_completed", item={"type": "AgentMessage", "content": BLOCKS}),
        )
    },
    "chatgpt": {
        "t.json": [
            {
                "id": "g",
                "title": "T",
                "current_node": "a",
                "mapping": {"a": {"parent": None, "message": NODE}},
            }
        ]
    },
    "claude": {
        "t.json": [
            {
                "uuid": "a",
                "name": "T",
                "chat_messages": [{"sender": "human", "content": BLOCKS, "created_at": TIME}],
            }
        ]
    },
    "plain": {"t.json": {"messages": PLAIN}},
    "zip": {"t.zip": zipped(jsonl(*PLAIN))},
    "zstandard": {"t.jsonl.zst": zstd.compress(jsonl(*PLAIN))},
}


def as_bytes(content):
    text = content if isinstance(content, str | bytes) else json.dumps(content)
    return text if isinstance(text, bytes) else text.encode()


def save_one_spoilt(memctl, files, chance):
    chosen = chance.choice(sorted(files))
    for name, content in files.items():
        data = as_bytes(content)
        write(memctl, name, spoilt_file(chance, name, data) if name == chosen else data)


@pytest.mark.parametrize("kind", MEMORY_FILES | TRANSCRIPTS)
def test_memories_files_and_transcripts(offline, kind):
    files = (MEMORY_FILES | TRANSCRIPTS)[kind]
    command = "import" if kind in MEMORY_FILES else "ingest", next(iter(files)).partition("/")[0]
    for name, content in files.items():
        write(offline, name, as_bytes(content))
    assert offline.json(*command, "--dry-run")["created"]

    @fuzzed(10)
    def read(chance):
        save_one_spoilt(offline, files, chance)
        assert answered(offline, *command).code in (0, 3, 4, 5)

    read()
    assert_usable(offline)


def test_bundles(offline):
    offline.load([MEMORY, {"text": "Billing uses Postgres", "tags": ["ops"]}])
    offline.run("graph", "edge", "Billing", "Postgres", "--evidence", "m1")
    offline.run("page", "edit", "ops", "Ask Finance.")
    offline.run("export", "sound")
    files = {f"b/{name}": data for name, data in files_in(offline.cwd / "sound").items()}

    @fuzzed(20)
    def read(chance):
        shutil.rmtree(offline.cwd / "b", ignore_errors=True)
        save_one_spoilt(offline, files, chance)
        for command in (["check"], ["diff", "sound"], ["import", "--dry-run"], ["export"]):
            answered(offline, *command, "b")

    read()


def test_config(offline):
    offline.remember(SAID)
    defaults = {each["name"]: each["default"] for each in offline.json("config", "list")["settings"]}
    # Addresses and models stay as they are, so that nothing is looked for on a network.
    names = [name for name in defaults if not name.startswith(("store.", "llm.", "model."))]

    @fuzzed(25)
    def read(chance):
        name = chance.choice(names)
        section, key = name.split(".")
        value = json.dumps(spoilt_value(chance, defaults[name]) if chance.random() < 0.5 else defaults[name])
        text = f"# mine\n[{section}]\n{key} = {value.replace('NaN', 'nan')}\n".encode()
        (offline.home / "config.toml").write_bytes(
            spoilt_bytes(chance, text) if chance.random() < 0.5 else text
        )
        for command in ("recall deploys", "context deploys", "status", f"config unset {name}", "config list"):
            assert answered(offline, *command.split()).code in (0, 5)

    read()


def test_hook_payloads(offline):
    offline.remember(SAID)
    sound = {"session_id": "s1", "cwd": str(offline.cwd), "source": "startup", "transcript_path": "t.jsonl"}
    said = [{"prompt": "remember that lunch is at one"}, {"last_assistant_message": "On Tuesdays."}, {}]

    @fuzzed(30)
    def fire(chance):
        save_one_spoilt(offline, TRANSCRIPTS[chance.choice(["claude code", "codex"])], chance)
        event = chance.choice(["SessionStart", "UserPromptSubmit", "Stop", "PreCompact", "SessionEnd"])
        payload = spoilt_file(chance, ".json", as_bytes(sound | chance.choice(said)))
        result = offline.attempt("hook", event, stdin=payload)
        assert result.code == 0 and isinstance(json.loads(result.out or "{}"), dict)

    fire()
    assert_usable(offline)
