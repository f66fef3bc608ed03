import json
import subprocess
from pathlib import Path

import pytest

from memctl.storage.transaction import Lane
from tests.driver import eventually

DEPLOYS = "We deploy to production on Tuesdays"
ASKED = "which day do we deploy to production?"


def spoken(memctl, session="s1"):
    return [turn["text"] for turn in memctl.json("session", "show", session)["turns"]]


def failures(memctl):
    return [note["message"] for note in memctl.json("status")["notes"] if note["subject"] == "hooks"]


def stored_bytes(memctl):
    return {file: file.read_bytes() for file in memctl.home.glob("data/store.db")}


def test_a_prompt_gets_its_memories_once_and_again_after_compaction(memctl, agent):
    memctl.remember(DEPLOYS)
    memctl.remember("The user is a tea drinker", "--kind", "profile")
    start = agent.start()
    assert "tea drinker" in start and "`recall`" in start and DEPLOYS not in start
    first = agent.prompt(ASKED)
    assert DEPLOYS in first and "tea drinker" not in first
    assert agent.prompt(ASKED + "?") == agent.start("resume") == ""
    agent.fire("PreCompact", trigger="auto")
    assert agent.start("compact") == start
    assert agent.prompt(ASKED) == first


def test_an_agent_that_announces_no_start_after_compaction_is_briefed_at_the_next_prompt(memctl, agent):
    memctl.remember("The user is a tea drinker", "--kind", "profile")
    agent.start()
    agent.fire("PreCompress")
    assert "tea drinker" in agent.told("BeforeAgent", prompt="ok, continue")


def test_geminis_check_for_compression_before_each_request_repeats_no_briefing(memctl, agent):
    memctl.remember(DEPLOYS)
    memctl.remember("The user is a tea drinker", "--kind", "profile")
    agent.start()
    first = agent.told("BeforeAgent", prompt=ASKED)
    agent.fire("PreCompress", trigger="auto")
    assert agent.told("BeforeAgent", prompt="ok, continue") == ""
    assert DEPLOYS in first and agent.told("BeforeAgent", prompt=ASKED) == first


@pytest.mark.parametrize("prefix", ["remember:", "Remember： ", "记住:", "记住：", "记:", "存：", "记录:"])
def test_a_prompt_can_ask_to_remember(memctl, agent, prefix):
    assert "remembered" in agent.fire("UserPromptSubmit", prompt=f"{prefix}{DEPLOYS}")["systemMessage"]
    assert memctl.texts() == [DEPLOYS]


def test_a_credential_is_neither_remembered_nor_kept_in_the_turn(memctl, agent):
    answer = agent.fire("UserPromptSubmit", prompt="remember: DB_PASSWORD=plum-otter-91")
    agent.fire("Stop", last_assistant_message="It is DB_PASSWORD=plum-otter-91 then")
    assert "not stored" in answer["systemMessage"] and memctl.texts() == []
    assert "plum-otter" not in str(spoken(memctl))


@pytest.mark.parametrize("prompt", [f"/nomem {ASKED}", f"{ASKED} #nomem"])
def test_nomem_skips_recall(memctl, agent, prompt):
    memctl.remember(DEPLOYS)
    assert agent.prompt(prompt) == ""
    assert DEPLOYS in agent.prompt(ASKED)


def test_a_very_long_prompt_is_shortened(memctl, agent):
    memctl.remember(DEPLOYS)
    agent.prompt("line of a pasted log \ud83d\n" * 20_000)
    assert failures(memctl) == []


def test_a_finished_turn_goes_to_its_session_and_the_diary_once(memctl, agent):
    agent.prompt("please rename the billing module")
    for active in (False, True, False):
        assert (
            agent.fire("Stop", last_assistant_message="Renamed it to invoices.", stop_hook_active=active)
            == {}
        )
    assert spoken(memctl) == ["please rename the billing module", "Renamed it to invoices."]
    assert memctl.texts("--head", "main-diary") == [
        "please rename the billing module → Renamed it to invoices."
    ]
    assert memctl.texts() == []


def test_an_interrupted_turn_is_kept_too(memctl, agent):
    agent.prompt("first question")
    agent.prompt("second question")
    agent.fire("SessionEnd", reason="other")
    assert spoken(memctl) == ["first question", "second question"]


def test_a_stop_without_the_reply_reads_only_the_transcripts_last_exchange(memctl, agent, tmp_path):
    texts = ["said while paused", "heard while paused", "what now?", "Run the migration."]
    lines = [
        {"type": role, "uuid": f"u{n}", "sessionId": "s1", "message": {"role": role, "content": text}}
        for n, (role, text) in enumerate(zip(["user", "assistant"] * 2, texts, strict=True))
    ]
    transcript = tmp_path / "s1.jsonl"
    transcript.write_text("".join(json.dumps(line) + "\n" for line in lines), encoding="utf-8")
    for _ in range(2):
        agent.fire("Stop", transcript_path=str(transcript))
    assert spoken(memctl) == texts[2:]


def test_each_part_has_a_switch(memctl, agent):
    memctl.remember(DEPLOYS)
    for name in ("recall", "remember", "turns", "diary"):
        memctl.run("config", "set", f"hooks.{name}", "false")
    assert (
        agent.turn(ASKED, "On Tuesdays, I believe.")
        == agent.turn("remember: lunch is at one", "Noted.")
        == ""
    )
    assert memctl.texts() == [DEPLOYS]
    assert [head["name"] for head in memctl.json("head", "list")["heads"]] == ["main"]
    assert memctl.json("session", "list")["sessions"] == []


def test_whole_turns_and_a_diary_ttl_can_be_asked_for(memctl, agent):
    memctl.run("config", "set", "hooks.capture", "true")
    memctl.run("config", "set", "hooks.diary_ttl", "30d")
    agent.turn("please rename the billing module", "I renamed the module to invoices.")
    assert [memory["captured"] for memory in memctl.json("list")["memories"]] == [True, True]
    assert memctl.json("list", "--head", "main-diary")["memories"][0]["expires_at"]


def test_undo_passes_over_diary_lines(memctl, agent):
    memctl.remember(DEPLOYS)
    agent.turn("please rename the billing module", "Renamed it to invoices.")
    memctl.run("undo")
    assert memctl.texts() == [] and memctl.texts("--head", "main-diary")


def test_undo_names_a_later_write_by_a_hook_that_it_passes_over(memctl, agent):
    memctl.remember(DEPLOYS)
    agent.turn("remember: Standup is at 09:00", "Noted.")
    number = next(each["id"] for each in memctl.json("op", "log")["operations"] if each["kind"] == "remember")
    assert f"`memctl undo {number}`" in memctl.run("undo").err
    assert memctl.texts() == ["Standup is at 09:00"]


def test_deleting_a_session_names_the_command_that_clears_its_diary_lines(memctl, agent):
    agent.turn("please rename the billing module", "Renamed it to invoices.")
    advice = memctl.run("session", "delete", "s1", "--yes").out.split("`")[1]
    assert memctl.texts("--head", "main-diary")
    memctl.run(*advice.split()[1:], "--yes")
    assert memctl.texts("--head", "main-diary") == []


def test_a_paused_project_is_left_alone(person, memctl, agent_on):
    memctl.remember(DEPLOYS)
    person.run("pause")
    before = stored_bytes(memctl)
    assert agent_on(person).turn(ASKED, "I cannot say.") == ""
    assert stored_bytes(memctl) == before
    assert person.run("statusline").out == "memory: paused\n"
    assert DEPLOYS in agent_on(memctl).prompt(ASKED)
    person.run("resume")
    assert DEPLOYS in agent_on(person, "s2").prompt(ASKED)


@pytest.mark.parametrize("how", ["read-only", "plan"])
def test_read_only_and_plan_mode_recall_and_write_nothing(memctl, agent_on, how):
    memctl.remember(DEPLOYS)
    memctl.run("mount", "main")
    before = stored_bytes(memctl)
    planning = agent_on(memctl, permission_mode="plan")
    agent = planning if how == "plan" else agent_on(memctl.using(MEMCTL_READ_ONLY="1"))
    assert DEPLOYS in agent.turn(ASKED, "On Tuesdays, I believe.")
    assert "not stored" in agent.fire("UserPromptSubmit", prompt="remember: lunch is at one")["systemMessage"]
    agent.fire("SessionEnd")
    assert stored_bytes(memctl) == before


def test_cursor_and_gemini_are_answered_in_their_own_shapes(memctl):
    memctl.remember(DEPLOYS)
    cursor = {"conversation_id": "c", "workspace_roots": [str(memctl.cwd)], "prompt": ASKED}
    answer = json.loads(memctl.run("hook", "beforeSubmitPrompt", stdin=json.dumps(cursor)).out)
    assert answer["continue"] is True and DEPLOYS in answer["additional_context"]
    memctl.run("hook", "afterAgentResponse", stdin=json.dumps({"conversation_id": "c", "text": "Tuesdays."}))
    gemini = {"session_id": "g", "prompt": ASKED}
    assert DEPLOYS in memctl.run("hook", "BeforeAgent", stdin=json.dumps(gemini)).out
    memctl.run("hook", "AfterAgent", stdin=json.dumps({**gemini, "prompt_response": "Tuesdays."}))
    assert spoken(memctl, "c") == spoken(memctl, "g") == [ASKED, "Tuesdays."]


def test_purge_reaches_a_prompt_that_is_still_queued(memctl, agent):
    agent.prompt("remember: the gate word is zebra-4417")
    memctl.run("purge", memctl.json("list")["memories"][0]["id"], "--yes")
    agent.fire("SessionEnd")
    assert "zebra" not in str(spoken(memctl))


def test_the_status_line_names_the_mounts_and_their_state(memctl, agent):
    memctl.remember(DEPLOYS)
    assert memctl.run("statusline").out == "memory: main@v1\n"
    for name in ("a", "b"):
        memctl.run("head", "new", name)
    memctl.run("mount", "main", "a", "b", "--session", "s1")
    payload = json.dumps({"session_id": "s1"})
    assert memctl.run("statusline", stdin=payload).out == "memory: main@v1 +2 · pending\n"
    agent.prompt(ASKED)
    assert memctl.run("statusline", stdin=payload).out == "memory: main@v1 +2 · verified\n"


@pytest.mark.parametrize(
    ("arguments", "stdin"),
    [
        ([], "{}"),
        (["Stop", "--nope"], "{}"),
        (["Nonsense"], "{}"),
        (["Stop"], "not json"),
        (["Stop"], "[" * 99_999),
    ],
    ids=["no event", "unknown flag", "unknown event", "not JSON", "deep"],
)
def test_wrong_usage_exits_0_and_shows_in_status(memctl, arguments, stdin):
    result = memctl.process("hook", *arguments, stdin=stdin)
    assert (result.code, result.out) == (0, "")
    assert len(failures(memctl)) == 1
    memctl.attempt("doctor", "--clear")
    assert failures(memctl) == []


@pytest.mark.sqlite_only
def test_a_missing_key_exits_0(memctl):
    memctl.remember(DEPLOYS)
    (memctl.home / "key").rename(memctl.home / "away")
    result = memctl.process("hook", "UserPromptSubmit", stdin=json.dumps({"prompt": ASKED}))
    assert (result.code, result.out) == (0, "")
    (memctl.home / "away").rename(memctl.home / "key")
    assert "key" in failures(memctl)[0]


@pytest.mark.parametrize("written", [b"", json.dumps({"prompt": ASKED}).encode()])
def test_stdin_left_open_does_not_hold_the_hook(memctl, written):
    memctl.remember(DEPLOYS)
    hurried = memctl.using(MEMCTL_HOOK_SECONDS="60" if written else "0.2")
    with hurried.start("hook", "UserPromptSubmit", stdin=subprocess.PIPE) as hook:
        hook.stdin.write(written)
        hook.stdin.flush()
        assert hook.wait(120) == 0
        assert (DEPLOYS.encode() in hook.stdout.read()) == bool(written)
    assert bool(failures(memctl)) != bool(written)


def test_a_hung_embedder_does_not_hold_the_hook(memctl, tmp_path):
    memctl.remember(DEPLOYS)
    Path(tmp_path, "hung").mkdir()
    Path(tmp_path, "hung", "onnxruntime.py").write_text("import time; time.sleep(600)", encoding="utf-8")
    hung = memctl.using(PYTHONPATH=str(tmp_path / "hung"), MEMCTL_HOOK_SECONDS="1")
    assert hung.process("hook", "UserPromptSubmit", stdin=json.dumps({"prompt": ASKED})).code == 0
    assert "did not finish" in failures(memctl)[0]


def test_with_the_store_locked_a_prompt_is_answered_and_its_writes_follow(memctl, agent_on):
    warm = memctl.using(MEMCTL_NO_DAEMON="0", MEMCTL_HOOK_SECONDS="60")
    memctl.remember("Łódź 東京 ✓ " + DEPLOYS)
    agent = agent_on(warm.using(PYTHONIOENCODING="cp1252"), whole_process=True)
    try:
        with memctl.open() as store, store._access.writing(lane=Lane.ALONE):
            assert "Łódź 東京 ✓" in agent.turn(ASKED, "On Tuesdays.")
            answer = agent.fire("UserPromptSubmit", prompt="remember: lunch is at one in Łódź")
            assert "not stored yet" in answer["systemMessage"]
        assert eventually(lambda: "lunch is at one in Łódź" in memctl.texts())
        assert spoken(memctl) == [ASKED, "On Tuesdays."]
    finally:
        warm.run("daemon", "stop")


CHAT = [
    ("let's look at the failing build", "The linter step fails on an unused import."),
    ("remove it", "Removed; the build passes."),
    ("We decided to keep customer invoices in the eu-west-3 bucket.", "Understood."),
    *((f"now fix the warning in module {n}", f"Fixed the warning in module {n}.") for n in range(4, 20)),
]
INVOICES = "which bucket do we keep customer invoices in?"


def test_a_fact_from_turn_3_comes_back_in_turn_20_and_in_new_sessions_with_no_copies(person, agent_on):
    person.run("install-hooks", "claude-code")
    person.run("config", "set", "intake.idle_seconds", "0")
    after_each = []
    for session in range(6):
        agent = agent_on(person, f"session-{session}")
        agent.start()
        given = [agent.turn(*exchange) for exchange in CHAT[: 20 if session in (0, 5) else 4]]
        last = agent.turn(INVOICES, "I will check the notes.")
        assert "eu-west-3" in (last if session == 0 else "".join([*given, last]))
        agent.fire("SessionEnd")
        after_each.append((person.texts(), person.texts("--head", "shop-diary")))
    assert len(after_each[0][0]) == 1 and all(each == after_each[0] for each in after_each)
    assert "eu-west-3" in agent_on(person, "new").prompt(INVOICES)


@pytest.mark.parametrize("through", ["hooks", "session add"])
def test_the_resident_process_runs_intake_once_the_session_is_idle(memctl, agent_on, through):
    memctl.run("config", "set", "intake.idle_seconds", "1")
    memctl.run("intake", "auto", "on", "--targets", "main")
    warm = memctl.using(MEMCTL_NO_DAEMON="0", MEMCTL_HOOK_SECONDS="60")
    try:
        for prompt, reply in CHAT[:4]:
            if through == "hooks":
                agent_on(warm, whole_process=True).turn(prompt, reply)
            else:
                assert warm.process("session", "add", "s1", prompt).code == 0
        assert eventually(lambda: "eu-west-3" in str(memctl.texts()))
    finally:
        warm.run("daemon", "stop")
