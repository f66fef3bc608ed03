import threading
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from hypothesis import settings

from memctl.model.caller import Caller
from tests.driver import Memctl

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=25)
settings.load_profile("seeded")


@pytest.fixture
def memctl(tmp_path):
    return Memctl(tmp_path / "home", tmp_path / "work")


@pytest.fixture
def other(tmp_path):
    """A second store, as on another machine."""
    return Memctl(tmp_path / "other-home", tmp_path / "other-work")


@pytest.fixture
def offline(memctl, tmp_path):
    """The same store as `memctl`, with no model at hand."""
    (tmp_path / "no-model").mkdir()
    return memctl.using(HF_HUB_CACHE=str(tmp_path / "no-model"), HF_HUB_OFFLINE="1")


@pytest.fixture
def move_clock(monkeypatch):
    """Sets memctl's clock apart from the real one, by a timedelta's arguments."""
    return lambda **by: monkeypatch.setattr(Caller, "now", lambda _: datetime.now(UTC) + timedelta(**by))


@pytest.fixture
def serve():
    """Starts a local server. `answer(request)` returns a status, headers and a body."""
    servers = []

    def start(answer):
        class Handler(BaseHTTPRequestHandler):
            def respond(self):
                self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                status, headers, body = answer(self)
                self.send_response(status)
                for name, value in {"Content-Length": len(body), **headers}.items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(b"" if self.command == "HEAD" else body)

            do_GET = do_HEAD = do_POST = respond

            def log_message(self, *_):
                pass

        servers.append(ThreadingHTTPServer(("127.0.0.1", 0), Handler))
        threading.Thread(target=servers[-1].serve_forever, args=(0.01,), daemon=True).start()
        return f"http://127.0.0.1:{servers[-1].server_port}"

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()
