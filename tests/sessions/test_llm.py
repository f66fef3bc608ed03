import json
import socket
import time

import pytest

from memctl.model.errors import BadInput
from tests.sessions.transcripts import say

KEY = "plum-otter-91"
DEPLOYS = {"text": "The team deploys on Tuesdays.", "kind": "procedural", "turns": [1]}


def completion(content, finish_reason="stop"):
    content = json.dumps({"memories": content}) if isinstance(content, list) else content
    choice = {"message": {"content": content}, "finish_reason": finish_reason}
    return 200, {}, json.dumps({"choices": [choice]}).encode()


class Script:
    """Stands in for a model: it gives its replies in turn, and the last one from then on."""

    def __init__(self):
        self.replies, self.requests = [completion([DEPLOYS])], []

    def __call__(self, request):
        assert (request.path, request.headers["Authorization"]) == ("/v1/chat/completions", f"Bearer {KEY}")
        self.requests.append(json.loads(request.body))
        reply = self.replies.pop(0) if len(self.replies) > 1 else self.replies[0]
        return reply(self.requests[-1]) if callable(reply) else reply


@pytest.fixture
def model():
    return Script()


@pytest.fixture
def memctl(memctl, serve, model):
    memctl.home.mkdir()
    settings = f'[llm]\nurl = "{serve(model)}/v1"\nmodel = "small"\nkey_variable = "CHAT_KEY"\nseed = 5\n'
    (memctl.home / "config.toml").write_text(settings, encoding="utf-8")
    say(memctl, "Tuesday is when things go out")
    return memctl.using(CHAT_KEY=KEY)


def failure(memctl):
    result = memctl.attempt("intake", "--llm", "--json")
    [target] = json.loads(result.out)["targets"]
    assert (result.code, target["state"], memctl.texts()) == (6, "failed", [])
    return target["error"]


def test_a_range_is_distilled_once_for_all_targets_and_their_retries(memctl, model):
    memctl.run("session", "add", "chat", "cat notes", "--tool", "shell", "--result", "private output")
    assert memctl.attempt("intake", "--llm", "--into", "main", "--new", "b", "--expect", "v9").code == 4
    memctl.run("intake", "retry")
    assert memctl.texts() == memctl.texts("--head", "b") == [DEPLOYS["text"]]
    [request] = model.requests
    assert (request["temperature"], request["seed"]) == (0, 5) and "private" not in json.dumps(request)


def test_nothing_is_sent_unless_asked(memctl, model):
    memctl.run("intake")
    memctl.run("summarize")
    assert model.requests == []


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (completion('{"memories": [{"text": '), "not the JSON"),
        (completion("Nothing to store."), "not the JSON"),
        (completion("{}"), "not the JSON"),
        (completion(None), "empty"),
        (completion([DEPLOYS], "length"), "cut off"),
        (completion([DEPLOYS, {**DEPLOYS, "turns": [99]}]), "cites no real turn"),
        (completion([{**DEPLOYS, "text": "..."}]), "says nothing"),
        (completion([{**DEPLOYS, "text": "1"}]), "says nothing"),
        ((200, {}, b"<html>"), "did not answer as"),
        ((429, {"Retry-After": "0"}, b""), "429"),
        ((429, {}, b'{"error": {"code": "insufficient_quota"}}'), "no credit"),
        ((307, {"Location": "/elsewhere"}, b""), "307"),
    ],
)
def test_a_bad_reply_is_a_failure_that_can_be_retried(memctl, model, reply, cause):
    model.replies = [reply]
    assert cause in failure(memctl)
    model.replies = [completion([])]
    assert memctl.json("intake", "retry")["targets"][0]["state"] == "noop"


def test_retry_after_is_waited_for(memctl, model):
    model.replies.insert(0, (429, {"Retry-After": "1"}, b""))
    start = time.monotonic()
    memctl.run("intake", "--llm")
    assert time.monotonic() - start >= 1 and len(model.requests) == 2


def test_a_silent_server_times_out(memctl):
    memctl.run("config", "set", "llm.timeout_seconds", "0.2")
    with socket.create_server(("127.0.0.1", 0)) as silent:
        memctl.run("config", "set", "llm.url", f"http://127.0.0.1:{silent.getsockname()[1]}/v1")
        assert "in time" in failure(memctl)


def test_a_server_that_refuses_formats_is_asked_without_one(memctl, model):
    fenced = f"<think>{{hm}}</think>```json\n{json.dumps({'memories': [DEPLOYS]})}\n```"
    model.replies = [lambda request: (400, {}, b"") if "response_format" in request else completion(fenced)]
    memctl.run("intake", "--llm")
    assert memctl.texts() == [DEPLOYS["text"]]


def test_a_reasoning_model_is_asked_without_a_temperature(memctl, model):
    refusal = 400, {}, b'{"error": {"param": "temperature", "code": "unsupported_value"}}'
    model.replies = [lambda request: refusal if "temperature" in request else completion([DEPLOYS])]
    memctl.run("intake", "--llm")
    assert memctl.texts() == [DEPLOYS["text"]]
    assert (model.requests[-1]["seed"], model.requests[-1]["response_format"]["type"]) == (5, "json_schema")


def test_a_large_range_is_asked_about_and_sent_in_segments(memctl, model):
    model.replies = [completion([])]
    say(memctl, " ".join(f"w{n:05}" for n in range(7000)))
    assert "tokens to 127.0.0.1" in memctl.fails(2, "intake", "--llm")
    assert model.requests == []
    memctl.run("intake", "--llm", stdin="y\n", interactive=True)
    segments = [request["messages"][1]["content"] for request in model.requests]
    sent = "".join(json.loads(line)["text"] for each in segments for line in each.split("\n"))
    assert sent.count("w0") == 7000 and max(map(len, segments)) < 11_000


def test_plain_http_to_another_host_is_refused_before_any_request(memctl):
    memctl.run("config", "set", "llm.url", "http://chat.invalid/v1")
    with memctl.open() as store, pytest.raises(BadInput, match="plain HTTP"):
        store.intake.plan(distiller="llm")


def test_a_model_can_write_the_summary(memctl, model):
    model.replies = [completion("Releases are on Tuesdays.")]
    assert memctl.json("summarize", "--llm")["text"] == "Releases are on Tuesdays."
