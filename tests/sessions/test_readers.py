import json
import zipfile
from compression import zstd

import pytest

from memctl.model import limits
from tests.sessions.transcripts import claude, codex, codex_item, jsonl, spoken, write

ASKED, ANSWERED = "Which day do we deploy?", "On Tuesdays."
EXCHANGE = [("user", ASKED), ("assistant", ANSWERED)]
PLAIN = [{"role": role, "content": text} for role, text in EXCHANGE]


def read(memctl, content, name="t.jsonl"):
    memctl.run("ingest", write(memctl, name, content), "--no-memories")
    return spoken(memctl)


def text(value):
    return {"type": "text", "text": value}


def test_claude_code_keeps_only_what_was_typed_and_answered(memctl):
    lines = jsonl(
        {"type": "file-history-snapshot"},
        claude("user", [text("<system-reminder>Be brief</system-reminder>"), text(ASKED)]),
        claude("assistant", [{"type": "thinking", "thinking": "hm"}, text("\n\n")], reply="m1"),
        claude("assistant", [text("Looking.")], reply="m1"),
        claude("assistant", [{"type": "tool_use", "name": "Read"}], reply="m1"),
        claude("user", [{"type": "tool_result", "content": "noise"}]),
        claude("assistant", [text(ANSWERED)], reply="m1"),
        *(claude("user", "hidden", **{flag: True}) for flag in ("isMeta", "isSidechain", "isCompactSummary")),
        claude("user", "<command-name>/exit</command-name>"),
        claude("user", "[Request interrupted by user]"),
        {"type": "attachment", "attachment": {"type": "hook_additional_context", "content": ["injected"]}},
        {
            "type": "attachment",
            "uuid": "q",
            "attachment": {"type": "queued_command", "prompt": "And staging?"},
        },
    )
    expected = [("user", ASKED), ("assistant", f"Looking.\n\n{ANSWERED}"), ("user", "And staging?")]
    assert read(memctl, lines) == expected


ITEMS = [codex_item("developer", "rules"), codex_item("user", "<environment_context>x</environment_context>")]
LEGACY = [
    codex("event_msg", type=f"{who}_message", message=said)
    for who, said in (("user", ASKED), ("agent", ANSWERED))
]
PAGINATED = [
    codex("event_msg", type="item_completed", item={"type": who, "content": [{"type": block, "text": said}]})
    for who, block, said in (("UserMessage", "text", ASKED), ("AgentMessage", "Text", ANSWERED))
]


@pytest.mark.parametrize("events", [LEGACY, PAGINATED, [None, None]])
def test_codex_gives_each_turn_once_wherever_a_run_stops(memctl, events):
    copies = [codex_item(*each) for each in EXCHANGE]
    records = [codex("session_meta", id="c1"), *ITEMS, copies[0], events[0], copies[1], events[1]]
    for record in filter(None, records):
        memctl.run("ingest", write(memctl, "t.jsonl", jsonl(record), "ab"), "--no-memories")
    assert spoken(memctl, "c1") == EXCHANGE
    packed = zstd.compress(jsonl(*filter(None, records)))
    assert read(memctl, packed, "t.jsonl.zst") == EXCHANGE


def node(parent, role, said, time, **more):
    content = {"content_type": "text", "parts": [said]}
    message = {"author": {"role": role}, "create_time": 1767583930 + time, "content": content, **more}
    return {"parent": parent, "message": message}


def chatgpt(**more):
    mapping = {
        "root": {"parent": None, "message": None},
        "old": node("root", "user", "An abandoned edit", 1),
        "hidden": node("root", "user", "x", 2, metadata={"is_visually_hidden_from_conversation": True}),
        "asked": node("hidden", "user", ASKED, 3),
        "tool": node("asked", "assistant", "For the memory tool", 4, recipient="bio"),
        "answer": node("tool", "assistant", f"{ANSWERED}\ue200cite\ue202turn0\ue201", 5),
    }
    return {"id": "g1", "title": None, "mapping": mapping, "current_node": "answer", **more}


@pytest.mark.parametrize("current", ["answer", None, "dangling"])
def test_chatgpt_follows_the_current_branch(memctl, current):
    assert read(memctl, {"conversations": [chatgpt(current_node=current)]}, "c.json") == EXCHANGE


def test_a_cycle_in_a_chatgpt_tree_ends(memctl):
    looped = chatgpt()
    looped["mapping"]["root"]["parent"] = "answer"
    assert read(memctl, [looped], "c.json") == EXCHANGE


def test_a_zip_gives_its_conversations_and_not_the_account(memctl):
    with zipfile.ZipFile(memctl.cwd / "export.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("conversations-000.json", json.dumps([chatgpt()]))
        archive.writestr("conversations-001.json", json.dumps([chatgpt(id="g2", is_do_not_remember=True)]))
        archive.writestr("user.json", json.dumps({"email": "someone@example.com"}))
    assert memctl.json("ingest", "export.zip")["session_ids"] == ["g1"]
    assert memctl.texts() == [ANSWERED, ASKED]


def test_a_claude_export_prefers_its_text_blocks(memctl):
    blocks = [{"type": "thinking", "thinking": "hm"}, text(ANSWERED)]
    messages = [{"sender": "human", "text": ASKED}, {"sender": "assistant", "text": "hm", "content": blocks}]
    assert read(memctl, [{"uuid": "a1", "name": "Deploys", "chat_messages": messages}], "c.json") == EXCHANGE
    assert memctl.json("session", "list")["sessions"][0]["title"] == "Deploys"


@pytest.mark.parametrize(
    "content",
    [
        PLAIN,
        {"messages": [{"role": "system", "content": "Be brief"}, *PLAIN]},
        [PLAIN],
        jsonl({"messages": PLAIN}),
        jsonl(*PLAIN).rstrip(),
        b"\xef\xbb\xbf\r\n" + jsonl(*PLAIN).replace(b"\n", b"\r\n\r\n"),
    ],
)
def test_plain_messages_in_any_wrapping(memctl, content):
    assert read(memctl, content, "chat.json") == EXCHANGE


def test_odd_characters_neither_split_a_line_nor_lose_it(memctl):
    raw = json.dumps(claude("user", "one\u2028two"), ensure_ascii=False).encode() + b"\n"
    assert read(memctl, raw + jsonl(claude("user", "cut \ud83d"))) == [
        ("user", "one\u2028two"),
        ("user", "cut ?"),
    ]


def test_unknown_and_broken_lines_are_counted(memctl):
    content = (
        jsonl({"role": "narrator", "content": "Once"}, {"type": ["odd"]}, 7)
        + b"{broken\n"
        + jsonl(claude("user", ASKED))
    )
    result = memctl.run("ingest", write(memctl, "t.jsonl", content), "--json")
    counts = json.loads(result.out)
    assert (counts["unknown"], counts["unreadable"], counts["turns"]) == (
        {"role narrator": 1, "untyped": 2},
        1,
        1,
    )
    assert "t.jsonl:4" in result.err


def test_a_folder_is_searched_but_not_its_subagents(memctl):
    write(memctl, "all/p/one.jsonl", jsonl(claude("user", ASKED)))
    write(memctl, "all/p/subagents/two.jsonl", jsonl(claude("user", "Search", session="s2")))
    write(memctl, "all/settings.json", b"{\n  not json")
    assert memctl.json("ingest", "all", "all/p/one.jsonl", "--no-memories")["session_ids"] == ["s1"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"Dear diary\ntoday\n", "t.jsonl:1: not one JSON"),
        (jsonl(*PLAIN).replace(b"\n", b"\r"), "not one JSON"),
        (jsonl(*PLAIN).decode().encode("utf-16"), "UTF-16"),
        (json.dumps(PLAIN).encode()[:-9], "not valid JSON"),
        (b'{"a":' * 100 + b"1" + b"}" * 100 + b"\n", "nested"),
        (b"[" * 100_000, "nested"),
        (b"PK\x03\x04 cut", "cannot unpack"),
        (jsonl(claude("user", "x" * 2000)), "longer than"),
    ],
    ids=range(8),
)
def test_bad_input_is_named_and_nothing_is_stored(memctl, monkeypatch, content, cause):
    monkeypatch.setattr(limits, "TRANSCRIPT_LINE_BYTES", 2000)
    good = write(memctl, "good.json", PLAIN)
    assert cause in memctl.fails(5, "ingest", good, write(memctl, "t.jsonl", content))
    assert memctl.json("session", "list")["sessions"] == []


def test_a_missing_file_and_one_without_turns(memctl):
    memctl.fails(3, "ingest", "absent.jsonl")
    assert "no turns" in memctl.run("ingest", write(memctl, "t.jsonl", jsonl({"type": "summary"}))).err


@pytest.mark.parametrize("content", [jsonl({"text": "A memory"}), {"name": "shop"}, [1, 2], b"42\n"])
def test_a_file_that_no_reader_knows_is_refused_only_when_named(memctl, content):
    stray = write(memctl, "chats/stray.json", content)
    good = write(memctl, "chats/good.jsonl", jsonl(claude("user", "We deploy on Tuesdays")))
    assert "stray.json is not a transcript" in memctl.fails(5, "ingest", good, stray)
    assert memctl.json("session", "list")["sessions"] == []
    assert memctl.json("ingest", "chats", "--no-memories")["turns"] == 1


@pytest.mark.parametrize(
    "content",
    [b"", b"\n", [], {"conversations": []}, jsonl({"role": "tool", "content": "ls"}), b'{"type": "us'],
)
def test_a_transcript_without_turns_is_no_error(memctl, content):
    assert memctl.json("ingest", write(memctl, "t.jsonl", content))["turns"] == 0
