import shutil
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest


@pytest.fixture
def snapshot(other):
    """The default model's folder in the hub's cache."""
    other.remember("Fetch the model if it is not here")
    return Path(other.json("model", "show")["location"])


@pytest.fixture
def copy_of_model(snapshot, tmp_path):
    """Just the two files, as someone would carry them over."""
    folder = tmp_path / "My Models" / "mini"
    folder.mkdir(parents=True)
    shutil.copy(snapshot / "onnx" / "model_quantized.onnx", folder)
    shutil.copy(snapshot / "tokenizer.json", folder)
    return folder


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
