"""The socket between a command and the resident process: one request and one reply a connection."""

import _socket
import marshal
import os
import sys

import memctl

SOCKET = "socket"


def installation() -> str:
    """Differs whenever the code that would run differs."""
    return f"{memctl.__version__} {sys.prefix} {memctl.__file__} {os.stat(memctl.__file__).st_mtime_ns}"


def open_socket(folder: str, *, listen: bool) -> _socket.socket:
    """A socket's path may have only about 100 bytes, so it is reached from inside its folder."""
    if os.stat(folder).st_uid != os.getuid():
        raise PermissionError(f"{folder} belongs to another user")
    opened = _socket.socket(_socket.AF_UNIX)
    before = os.open(".", os.O_RDONLY)
    try:
        os.chdir(folder)
        if listen:
            opened.bind(SOCKET)
            os.chmod(SOCKET, 0o600)
            opened.listen(128)
        else:
            opened.settimeout(1)
            opened.connect(SOCKET)
    except OSError:
        opened.close()
        raise
    finally:
        os.fchdir(before)
        os.close(before)
    return opened


def send(connection: _socket.socket, message: object) -> None:
    body = marshal.dumps(message)  # type: ignore[arg-type]
    connection.sendall(len(body).to_bytes(8) + body)


def receive(connection: _socket.socket) -> object:
    return marshal.loads(_exactly(connection, int.from_bytes(_exactly(connection, 8))))


def _exactly(connection: _socket.socket, size: int) -> bytearray:
    received = bytearray()
    while len(received) < size:
        more = connection.recv(min(size - len(received), 1 << 20))
        if not more:
            raise ConnectionResetError("the other side closed the socket")
        received += more
    return received
