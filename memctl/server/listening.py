"""Running the application on a socket."""

import ipaddress
import os
import socket
from collections.abc import Sequence
from pathlib import Path

import uvicorn

from memctl.api.remote.warming import warm_up
from memctl.api.store import Store
from memctl.model.errors import BadInput, Conflict
from memctl.server.app import create_app
from memctl.server.guard import ANY_ADDRESS
from memctl.server.sign_in import SignIn

_IDLE_CONNECTION_SECONDS = 75
_SECONDS_TO_FINISH = 10


class Server:
    """It listens from when it is made, so a client that is told the `url` is never turned away."""

    def __init__(
        self,
        store: Store,
        host: str = "127.0.0.1",
        port: int = 0,
        *,
        hosts: Sequence[str] = (),
        certificate: Path | None = None,
        key: Path | None = None,
    ) -> None:
        self._store = store
        self._socket = _listening(host, port)
        bound, port = self._socket.getsockname()[:2]
        address = ipaddress.ip_address(bound)
        name = "localhost" if address.is_unspecified else f"[{host}]" if ":" in host else host
        self.url = f"http{'s' * bool(certificate)}://{name}:{port}"
        self.is_exposed = not (address.is_loopback or certificate)
        """Whether tokens and memories cross a network unencrypted."""
        self.sign_in = SignIn()
        config = uvicorn.Config(
            create_app(store, self.sign_in, [*hosts, name, *[ANY_ADDRESS] * address.is_unspecified]),
            lifespan="off",
            ws="none",
            # A logged URL would hold the query.
            access_log=False,
            log_level="warning",
            server_header=False,
            proxy_headers=False,
            timeout_keep_alive=_IDLE_CONNECTION_SECONDS,
            timeout_graceful_shutdown=_SECONDS_TO_FINISH,
            ssl_certfile=certificate,
            ssl_keyfile=key,
        )
        try:
            config.load()
        except OSError as error:
            self._socket.close()
            raise BadInput(
                f"cannot use the certificate {certificate}: {error.strerror}",
                hint="Give it and its key as PEM files.",
            ) from None
        self._server = uvicorn.Server(config)

    def run(self) -> None:
        """Until a signal or `stop`."""
        warm_up(self._store)
        self._server.run([self._socket])

    def stop(self) -> None:
        self._server.should_exit = True


def _listening(host: str, port: int) -> socket.socket:
    try:
        made = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "no such host"
        raise Conflict(
            f"cannot listen on {host}:{port}: {cause}", hint="Choose another with --host or --port."
        ) from None
    # Connections inherit it. Without it each reply waits 40 ms for an acknowledgement.
    made.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return made
