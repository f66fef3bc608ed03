"""A client's calls, sent to `memctl serve`."""

import re
from functools import cached_property
from typing import Any
from urllib.parse import quote

import msgspec
import urllib3

from memctl.api.remote.catalogue import Operation
from memctl.api.remote.transport import (
    API,
    NARROWING_HEADERS,
    NOTICES_HEADER,
    ErrorBody,
    ErrorFields,
    Narrowing,
)
from memctl.model import limits
from memctl.model.caller import Listener
from memctl.model.errors import MemctlError, StoreUnavailable, WrongUsage, error_with_code

_KEPT_CONNECTIONS = 32
_URL = re.compile(r"(?P<server>https?://[^/@?#\s]+)(?P<path>[^?#\s]*)")


class OverHttp:
    """It neither retries nor follows redirects, so no write repeats and the token goes nowhere else."""

    def __init__(self, url: str, token: str, timeout: float) -> None:
        parts = _URL.fullmatch(url.strip().rstrip("/").removesuffix(API))
        if not parts:
            raise WrongUsage("that is not a server's URL", hint="Write it as http://127.0.0.1:7767.")
        if not re.fullmatch(r"[!-~]+", token.strip()):
            raise WrongUsage("that is not a token", hint="Make one with `memctl token create`.")
        self._url, self._prefix = parts["server"], parts["path"] + API
        self._headers = {"Authorization": f"Bearer {token.strip()}", "Content-Type": "application/json"}
        self._pools = urllib3.PoolManager(maxsize=_KEPT_CONNECTIONS, timeout=timeout, retries=False)

    @cached_property
    def _pool(self) -> urllib3.HTTPConnectionPool:
        return self._pools.connection_from_url(self._url)

    def call(self, operation: Operation, body: bytes, narrowing: Narrowing) -> Any:
        if len(body) > limits.BODY_BYTES:
            raise limits.too_long("the request", limits.BODY_BYTES)
        chosen = ((header, getattr(narrowing, name)) for name, header in NARROWING_HEADERS.items())
        headers = self._headers | {header: quote(value) for header, value in chosen if value is not None}
        try:
            path = f"{self._prefix}/{operation.name}"
            reply = self._pool.urlopen("POST", path, body=body, headers=headers, redirect=False)
            for notice in msgspec.json.decode(reply.headers.get(NOTICES_HEADER, "[]")):
                Listener().notice(notice)
            if reply.status != 200:
                raise _raised(msgspec.json.decode(reply.data, type=ErrorBody).error)
            return msgspec.json.decode(reply.data, type=operation.signature.result)
        except urllib3.exceptions.HTTPError as error:
            raise StoreUnavailable(
                f"no answer from {self._url}: {error}",
                hint="Check that `memctl serve` is running. A write may or may not have been made.",
            ) from None
        except msgspec.DecodeError:
            raise StoreUnavailable(
                f"{self._url} answered with status {reply.status}, and not as memctl does",
                hint="Check the URL, and that both sides run the same version.",
            ) from None

    def close(self) -> None:
        vars(self).pop("_pool", None)
        self._pools.clear()


def _raised(fields: ErrorFields) -> MemctlError:
    error = error_with_code(fields.code)(fields.message, hint=fields.hint, details=fields.details)
    error.code = fields.code
    return error
