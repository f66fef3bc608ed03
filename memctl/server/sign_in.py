"""The web page's way in: a code that works once, traded for a token that lasts as long as the server."""

import secrets
import time

from memctl.model.encoding import digest
from memctl.model.errors import Unauthorized

CODE_SECONDS = 300


class SignIn:
    def __init__(self) -> None:
        self._codes: dict[bytes, float] = {}
        self._tokens: set[bytes] = set()

    def link(self, url: str) -> str:
        """The code is in the fragment, which a browser sends to no server."""
        code = secrets.token_urlsafe(24)
        self._codes[digest(code.encode())] = time.monotonic() + CODE_SECONDS
        return f"{url}/#code={code}"

    def redeem(self, code: str) -> str:
        if self._codes.pop(digest(code.encode()), 0) < time.monotonic():
            raise Unauthorized(
                "the link has been used or is too old", hint="Run `memctl serve --open` again."
            )
        token = secrets.token_urlsafe(32)
        self._tokens.add(digest(token.encode()))
        return token

    def knows(self, token: str) -> bool:
        return digest(token.encode()) in self._tokens
