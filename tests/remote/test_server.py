import json
import signal
import socket
from datetime import timedelta

import httpx2
import pytest

from memctl import Client
from memctl.model import limits
from memctl.model.errors import Forbidden, StoreUnavailable, Unauthorized
from memctl.server.routes import endpoints
from tests.serving import serving


def test_the_command_serves_on_loopback_until_it_is_interrupted(memctl):
    token = memctl.run("token", "create", "admin", "--write").out.strip()
    with memctl.using(BROWSER="true").start("serve", "--port", "0", "--open", "--json") as process:
        try:
            started = json.loads(process.stdout.readline())
            assert started["url"].startswith("http://127.0.0.1:")
            assert started["link"].startswith(started["url"])
            Client.connect(started["url"], token).remember("Standup is at nine")
            memctl.fails(4, "serve", "--port", started["url"].rpartition(":")[2])
        finally:
            process.send_signal(signal.SIGINT)
        assert b"Traceback" not in process.stderr.read()
    [version] = memctl.json("log")["versions"]
    assert (version["author"], version["via"]) == ("token:admin", "http")


def test_tokens_are_made_listed_and_revoked(memctl, served):
    memctl.run("head", "new", "work")
    made = memctl.json("token", "create", "bot", "--user", "ada", "--head", "work", "--head", "main")
    assert memctl.run("token", "list").out == "bot  read; user ada; heads work, main\n"
    memctl.fails(4, "token", "create", "bot")
    memctl.fails(3, "token", "create", "other", "--head", "absent")
    memctl.fails(5, "token", "create", "other", "--user", "")
    memctl.fails(5, "remember", f"Use {made['token']}")
    with served.store._access.reading() as tx:
        assert made["token"] not in str(tx.rows("SELECT * FROM tokens"))

    client = Client.connect(served.url, made["token"])
    assert client.capabilities().user == "ada"
    with pytest.raises(Forbidden, match="may only read"):
        client.remember("One")
    memctl.run("token", "revoke", "bot")
    for refused in (client, served.client(ttl=timedelta(0))):
        with pytest.raises(Unauthorized):
            refused.capabilities()
    memctl.fails(3, "token", "revoke", "bot")


def test_every_route_needs_a_token(served):
    served.token()
    routes = [(each.method, each.path) for each in endpoints()]
    for method, path in (*routes, ("GET", "/openapi.json"), ("GET", "/api/v1/openapi.json")):
        for headers in ({}, {"Authorization": "Bearer wrong"}):
            assert served.http.request(method, served.url + path, headers=headers).status_code == 401, path


def test_host_and_origin_are_checked(memctl):
    with serving(memctl, hosts=["memory.example"]) as served:
        token = served.token()
        for headers, status in (
            ({"Host": "localhost:1"}, 200),
            ({"Host": "memory.example", "Origin": "https://memory.example"}, 200),
            ({"Origin": served.url}, 200),
            ({"Host": "other.example"}, 403),
            ({"Host": "localhost.other.example"}, 403),
            ({"Origin": "http://other.example"}, 403),
            ({"Origin": "http://127.0.0.1:1"}, 403),
            ({"Origin": "null"}, 403),
        ):
            assert served.request(token, "GET", "/heads", headers).status_code == status, headers


def test_bad_bodies_are_refused_with_a_cause(served):
    token = served.token()
    for body, status in (
        (b"{", 400),
        (b"[]", 400),
        (b'{"text": "caf\xe9"}', 400),
        (b'{"text": "x", "meta": %s}' % (b"[" * 100_000), 400),
        (b" " * (limits.BODY_BYTES + 1), 413),
        (iter([b" " * limits.MIB] * 33), 413),
    ):
        reply = served.request(token, "POST", "/memories.remember", content=body)
        assert (reply.status_code, reply.json()["error"]["code"]) == (status, "bad_input")
    assert served.request(token, "POST", "/upkeep.purge").status_code == 404
    assert served.request(token, "GET", "/memories.forget").status_code == 405


def test_a_sign_in_link_works_once(served):
    page = httpx2.get(served.url, trust_env=False)
    assert "default-src 'none'" in page.headers["content-security-policy"]
    code = served.server.sign_in.link(served.url).partition("#code=")[2]
    first, second = (served.http.post("/sign-in", json={"code": code}) for _ in range(2))
    assert second.status_code == served.request(code, "GET", "/heads").status_code == 401
    assert served.request(first.json()["token"], "GET", "/heads").json()[0]["name"] == "main"


def test_a_notice_reaches_the_client(offline, caplog):
    with serving(offline) as served:
        served.client().remember("Standup is at nine")
    assert "found by keyword" in caplog.text


def test_a_server_that_is_down_is_named():
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        with pytest.raises(StoreUnavailable, match="no answer"):
            Client.connect(f"http://127.0.0.1:{reserved.getsockname()[1]}", "token").capabilities()


def test_restoring_a_snapshot_does_not_bring_back_a_revoked_token(offline):
    offline = offline.using(MEMCTL_PASSPHRASE="for the snapshot")
    for name in ("kept", "leaked"):
        offline.run("token", "create", name)
    offline.run("snapshot", "before")
    offline.run("token", "revoke", "leaked")
    assert "leaked" in offline.run("restore", "before").err
    assert [each["name"] for each in offline.json("token", "list")["tokens"]] == ["kept"]
