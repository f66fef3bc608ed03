"""Real servers: HTTP on a free loopback port in a thread, and MCP in a process."""

import json
import subprocess
import threading
from contextlib import contextmanager

import httpx2

from memctl import Client, Store
from memctl.model.caller import Caller, Listener
from memctl.server.listening import Server

HELLO = {
    "protocolVersion": "2024-11-05",
    "capabilities": {},
    "clientInfo": {"name": "claude-ai", "version": "1"},
}


def store_of(memctl):
    """The store as the driver's commands see it."""
    caller = Caller(env=memctl.env, cwd=str(memctl.cwd), author="owner", via="python", listener=Listener())
    return Store.opened_by(caller)


class Served:
    def __init__(self, memctl, store, server):
        self.memctl, self.store, self.server, self.url = memctl, store, server, server.url
        self.http = httpx2.Client(base_url=f"{self.url}/api/v1", trust_env=False, timeout=120)

    def token(self, write=True, **bound):
        return self.store.tokens.create(f"t{len(self.store.tokens.list())}", write=write, **bound).token

    def client(self, **rights):
        return Client.connect(self.url, self.token(**rights))

    def request(self, token, method, path, headers=None, **how):
        headers = {"Authorization": f"Bearer {token}", **(headers or {})}
        return self.http.request(method, path, headers=headers, **how)


@contextmanager
def serving(memctl, **options):
    with store_of(memctl) as store:
        server = Server(store, **options)
        thread = threading.Thread(target=server.run)
        thread.start()
        served = Served(memctl, store, server)
        try:
            yield served
        finally:
            served.http.close()
            server.stop()
            thread.join()


@contextmanager
def speaking_mcp(memctl, *flags):
    """A server that has been greeted as an old client does, and a function that asks it something."""
    with memctl.start("mcp", *flags, stdin=subprocess.PIPE) as process:

        def send(**message):
            process.stdin.write(
                json.dumps({"jsonrpc": "2.0", **message}, ensure_ascii=False).encode() + b"\n"
            )
            process.stdin.flush()

        def ask(method, **params):
            send(id=1, method=method, params=params)
            return json.loads(process.stdout.readline())["result"]

        ask("initialize", **HELLO)
        send(method="notifications/initialized")
        yield ask
        process.stdin.close()
        assert process.stdout.read() == b""
        assert process.wait() == 0
