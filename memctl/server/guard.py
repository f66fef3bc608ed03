"""What every request passes before it is routed: its Host, its Origin and its token."""

import re
from collections.abc import Collection
from urllib.parse import unquote

from msgspec.structs import asdict
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from memctl.api.remote.transport import API, NARROWING_HEADERS, Narrowing, Notices, narrowed
from memctl.api.store import Store
from memctl.model.errors import BadInput, Forbidden, MemctlError, Unauthorized
from memctl.server.replies import refusal
from memctl.server.sign_in import SignIn

SIGN_IN = f"{API}/sign-in"
STATIC = "/static"
ANY_ADDRESS = "*address"
"""Among the hosts, it lets in every IP address. Unlike a name, none can be pointed here by a stranger."""
_LOOPBACK = ("localhost", "127.0.0.1", "[::1]")
_HOST = re.compile(r"(?:(?P<address>\[[0-9a-f:.]+\]|\d+\.\d+\.\d+\.\d+)|(?P<name>[a-z0-9._-]+))(?::\d+)?")
_HEADERS = [
    (b"cache-control", b"no-store"),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"no-referrer"),
    (
        b"content-security-policy",
        b"default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        b"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'",
    ),
]


class Guard:
    """Only the web page's files and signing in need no token. The others find their store in the scope."""

    def __init__(self, app: ASGIApp, store: Store, sign_in: SignIn, hosts: Collection[str]) -> None:
        self._app, self._store, self._sign_in = app, store, sign_in
        self._hosts = {*_LOOPBACK, *(host.lower() for host in hosts)}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *_HEADERS]
            await send(message)

        app, headers, path = self._app, Headers(scope=scope), scope["path"]
        try:
            self._check_source(headers)
            if not (path in ("/", SIGN_IN) or path.startswith(f"{STATIC}/")):
                scope["store"] = narrowed(self._authenticated(headers), _narrowing(headers))
        except MemctlError as error:
            app = refusal(error)
        await app(scope, receive, send_with_headers)

    def _check_source(self, headers: Headers) -> None:
        host = headers.get("host", "").lower()
        parts = _HOST.fullmatch(host)
        names = {parts["name"], parts["address"], parts["address"] and ANY_ADDRESS} if parts else set()
        if not names & self._hosts:
            raise Forbidden("the Host header does not name this server", hint="Add it with --allow-host.")
        if headers.get("origin", f"http://{host}").lower() not in (f"http://{host}", f"https://{host}"):
            raise Forbidden("the request comes from another site's page", hint="Call it from a program.")

    def _authenticated(self, headers: Headers) -> Store:
        scheme, _, secret = headers.get("authorization", "").partition(" ")
        if scheme.lower() != "bearer" or not secret.strip():
            raise Unauthorized(
                "the request has no token",
                hint="Send `Authorization: Bearer TOKEN`; `memctl token create` makes one.",
            )
        store = self._store.as_caller(via="http", listener=Notices())
        if self._sign_in.knows(secret.strip()):
            return store.as_caller(via="web")
        return store.as_caller(**asdict(store.tokens.caller_with(secret.strip())))


def _narrowing(headers: Headers) -> Narrowing:
    given = {name: headers[header] for name, header in NARROWING_HEADERS.items() if header in headers}
    try:
        texts = {name: value.encode("latin-1").decode() for name, value in given.items()}
        return Narrowing(**{name: unquote(text, errors="strict") for name, text in texts.items()})
    except UnicodeDecodeError:
        raise BadInput("a Memctl- header is not UTF-8", hint="Percent-encode it as UTF-8.") from None
