import json
import socket
import time
import zlib

import pytest

from memctl.model.errors import BadInput, ModelUnavailable
from memctl.recall.endpoint import Endpoint

KEY = "plum-otter-91"
INVOICES = "Invoices go out on the 3rd"


class Embeddings:
    """Stands in for a remote model: a text's vector counts its words."""

    def __init__(self):
        self.size, self.inputs, self.refusals, self.fails_after = 64, [], [], None

    def __call__(self, request):
        if request.headers["Authorization"] != f"Bearer {KEY}" or request.path != "/v1/embeddings":
            return 401, {}, request.body
        if self.refusals:
            return *self.refusals.pop(0), request.body
        if self.fails_after is not None and len(self.inputs) >= self.fails_after:
            return 500, {}, b""
        texts = json.loads(request.body)["input"]
        self.inputs += texts
        data = [{"index": at, "embedding": self.vector(text)} for at, text in enumerate(texts)]
        return 200, {}, json.dumps({"data": data[::-1]}).encode()

    def vector(self, text):
        slots = [zlib.crc32(word.encode()) % self.size for word in text.lower().split()]
        return [slots.count(slot) - 0.01 for slot in range(self.size)]


@pytest.fixture
def remote():
    return Embeddings()


@pytest.fixture
def use(serve, remote):
    return "model", "use", "counts", "--url", f"{serve(remote)}/v1/", "--key-variable", "EMBED_KEY"


@pytest.fixture
def memctl(memctl):
    return memctl.using(EMBED_KEY=KEY)


def test_an_endpoint_embeds_and_its_key_stays_out_of_the_config(memctl, use, remote):
    long = "filler " * 1000 + "the end"
    memctl.load([INVOICES, "Lunch is at noon", long])
    used = memctl.json(*use)
    assert (used["runtime"], used["dimensions"], used["embedded"]) == ("endpoint", 64, 3)
    assert any(each.endswith("the end") for each in remote.inputs)
    assert memctl.recalled("invoices go out", "--mode", "vector")[0] == INVOICES
    config = (memctl.home / "config.toml").read_text(encoding="utf-8")
    assert "EMBED_KEY" in config and KEY not in config
    memctl.run("fsck")


def test_embedding_again_resumes_where_it_stopped(memctl, offline, use, remote):
    offline.load([f"Note {n}" for n in range(300)])
    remote.fails_after = 257
    memctl.fails(6, *use)
    assert memctl.json("model", "show")["awaiting_vectors"] == 44
    remote.fails_after = None
    assert memctl.json(*use)["embedded"] == 44


def test_a_failing_endpoint_costs_no_memory_and_recall_says_so(memctl, use, remote):
    memctl.run(*use)
    memctl.remember(INVOICES)
    wrong_key = memctl.using(EMBED_KEY="wrong")
    found = wrong_key.run("recall", "invoices")
    assert INVOICES in found.out and "keywords alone" in found.err and "401" in found.err
    wrong_key.fails(6, "recall", "invoices", "--mode", "vector")
    stored = wrong_key.run("remember", "Lunch is at noon")
    assert "401" in stored.err and "Lunch" not in stored.err
    assert memctl.recalled("lunch is at", "--mode", "vector")[0] == "Lunch is at noon"


def test_vectors_of_another_size_are_never_compared(memctl, use, remote):
    memctl.remember(INVOICES)
    memctl.run(*use)
    remote.size = 100
    found = memctl.run("recall", "invoices")
    assert INVOICES in found.out and "size 64 before and now 100" in found.err
    assert memctl.json("model", "fetch")["dimensions"] == 100
    assert memctl.recalled("invoices go out", "--mode", "vector") == [INVOICES]


def test_retry_after_is_obeyed_unless_it_is_too_long(memctl, use, remote):
    remote.refusals = [(429, {"Retry-After": "1"})]
    started = time.monotonic()
    memctl.run(*use)
    assert time.monotonic() - started >= 1
    remote.refusals = [(429, {"Retry-After": "Fri, 01 Jan 2100 00:00:00 GMT"})]
    assert "429" in memctl.fails(6, *use)


def test_a_redirect_is_not_followed(memctl, use, remote, serve):
    elsewhere = Embeddings()
    remote.refusals = [(307, {"Location": f"{serve(elsewhere)}/v1/embeddings"})]
    assert "307" in memctl.fails(6, *use)
    assert elsewhere.inputs == []


@pytest.mark.parametrize("body", [b"<html>", b'{"data": []}', b'{"data": [{"embedding": [0, 0]}]}'])
def test_a_reply_that_is_no_vector_is_refused(memctl, serve, body):
    memctl.fails(6, "model", "use", "counts", "--url", serve(lambda _: (200, {}, body)))
    assert not (memctl.home / "config.toml").exists()


def test_a_key_belongs_in_a_variable(memctl, use):
    assert KEY not in memctl.fails(5, *use[:-1], KEY)
    assert KEY not in memctl.fails(5, *use[:4], use[4].replace("//", f"//me:{KEY}@"))
    assert "UNSET_KEY" in memctl.fails(6, *use[:-1], "UNSET_KEY")


@pytest.mark.parametrize(
    "url", ["http://models.invalid/v1", "http://localhost.invalid", "ftp://x.invalid", "v1"]
)
def test_plain_http_is_only_for_this_machine(url):
    with pytest.raises(BadInput):
        Endpoint(url, "", {})


def test_an_endpoint_that_never_answers_times_out():
    with socket.create_server(("127.0.0.1", 0)) as silent:
        endpoint = Endpoint(f"http://127.0.0.1:{silent.getsockname()[1]}", "", {})
        with pytest.raises(ModelUnavailable, match="in time"):
            endpoint.post("embeddings", {}, dict, seconds=0.2)
