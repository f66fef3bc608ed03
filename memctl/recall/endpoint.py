"""Calling an OpenAI-compatible endpoint that the user has configured."""

import re
import time
from collections.abc import Mapping
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from functools import cache
from ipaddress import ip_address

import httpx2
import msgspec

from memctl.model.errors import BadInput, ModelUnavailable
from memctl.model.limits import MIB

CONNECT_SECONDS = 5.0
ATTEMPTS = 4
REPLY_BYTES = 32 * MIB
_WORTH_RETRYING = (408, 429, 500, 502, 503, 504)
_OUT_OF_CREDIT = re.compile(rb"insufficient_quota|credit_balance_exhausted")
_BLAMED = re.compile(rb'"param"\s*:\s*"(\w+)"')
_HINTS = {
    400: "Check the model's name.",
    401: "Check the key, and the name of the variable that holds it.",
    403: "Check that the key may use this model.",
    404: "Check the model's name, and the URL, which usually ends in /v1.",
}


class Refused(ModelUnavailable):
    """The server answered with an error. `parameter` is the one that it blames, if it names one."""

    status: int
    parameter: str | None


class Endpoint:
    """`url` is the base, such as `https://api.openai.com/v1`. The key is read from `env[key_variable]`.

    Errors quote neither the key nor the server's words, which may repeat memory text.
    """

    def __init__(self, url: str, key_variable: str, env: Mapping[str, str]) -> None:
        self._url = _checked_url(url)
        self._key_variable = key_variable
        self._key = env.get(key_variable, "").strip()
        self.host = self._url.netloc.decode()

    def post[T](self, path: str, body: object, reply: type[T], *, seconds: float) -> T:
        """Raises `ModelUnavailable`, or its subclass `Refused`. `seconds` covers retries too."""
        deadline = time.monotonic() + seconds
        attempt = 1
        while True:
            response, content = self._send(path, body, deadline)
            if response.is_success:
                return self._decoded(content, reply)
            if response.status_code == 429 and _OUT_OF_CREDIT.search(content):
                raise self._failure("says that the account has no credit left", "Check its billing.")
            pause = _retry_after(response, default=2 ** (attempt - 2))
            hopeless = attempt == ATTEMPTS or time.monotonic() + pause >= deadline
            if hopeless or response.status_code not in _WORTH_RETRYING:
                raise self._refusal(response, content)
            time.sleep(pause)
            attempt += 1

    def _send(self, path: str, body: object, deadline: float) -> tuple[httpx2.Response, bytearray]:
        base = self._url.path.rstrip("/").removesuffix(f"/{path}")
        left = max(deadline - time.monotonic(), 0.01)
        content = bytearray()
        try:
            with _client(_is_loopback(self._url.host)).stream(
                "POST",
                self._url.copy_with(path=f"{base}/{path}"),
                content=msgspec.json.encode(body),
                headers={"Content-Type": "application/json", **self._authorization()},
                timeout=httpx2.Timeout(left, connect=min(left, CONNECT_SECONDS)),
            ) as response:
                for chunk in response.iter_bytes():
                    content += chunk
                    if len(content) > REPLY_BYTES:
                        raise self._failure(f"sent more than {REPLY_BYTES // MIB} MiB")
                    if time.monotonic() > deadline:
                        raise self._failure("did not answer in time")
        except httpx2.TimeoutException:
            raise self._failure("did not answer in time") from None
        except httpx2.HTTPError as error:
            cause = error if isinstance(error, httpx2.ConnectError) else type(error).__name__
            raise self._failure(f"cannot be reached ({cause})") from None
        return response, content

    def _authorization(self) -> dict[str, str]:
        if not self._key_variable:
            return {}
        if not re.fullmatch(r"[!-~]+", self._key):
            raise ModelUnavailable(
                f"the variable {self._key_variable} does not hold a key",
                hint=f"Set it to the key for {self.host}.",
            )
        return {"Authorization": f"Bearer {self._key}"}

    def _decoded[T](self, content: bytearray, reply: type[T]) -> T:
        try:
            return msgspec.json.decode(content, type=reply)
        except msgspec.DecodeError, UnicodeDecodeError, RecursionError:
            raise self._failure("did not answer as OpenAI's API does", _HINTS[404]) from None

    def _refusal(self, response: httpx2.Response, content: bytearray) -> Refused:
        status = response.status_code
        # Following a redirect would hand the text to a host that the user did not choose.
        hint = "Configure the URL that it redirects to." if response.is_redirect else _HINTS.get(status)
        refusal = Refused(
            f"the endpoint at {self.host} answered {status} {httpx2.codes.get_reason_phrase(status)}",
            hint=hint or "Try again later.",
        )
        blamed = _BLAMED.search(content)
        refusal.status, refusal.parameter = status, blamed[1].decode() if blamed else None
        return refusal

    def _failure(
        self, what: str, hint: str = "Check the URL, and that the server is running."
    ) -> ModelUnavailable:
        return ModelUnavailable(f"the endpoint at {self.host} {what}", hint=hint)


def _checked_url(given: str) -> httpx2.URL:
    try:
        url = httpx2.URL(given.strip())
        valid = url.scheme in ("http", "https") and url.host and (url.port or 0) < 2**16
    except httpx2.InvalidURL, UnicodeError:
        valid = False
    if not valid:
        raise BadInput("the endpoint's URL is not valid", hint="Write it as https://host/v1.")
    if url.userinfo:
        raise BadInput("the endpoint's URL holds a credential", hint="Name a variable that holds the key.")
    if url.scheme == "http" and not _is_loopback(url.host):
        raise BadInput(
            f"plain HTTP to {url.host} would expose the key and the memories",
            hint="Use https, or a tunnel to localhost.",
        )
    return url


def _is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


@cache
def _client(loopback: bool) -> httpx2.Client:
    """What is meant for this machine must not go through a proxy."""
    return httpx2.Client(follow_redirects=False, trust_env=not loopback)


def _retry_after(response: httpx2.Response, default: float) -> float:
    """The header gives either seconds or a date."""
    given = response.headers.get("Retry-After", "")
    if re.fullmatch(r"[0-9]+(\.[0-9]+)?", given):
        return float(given)
    try:
        return max((parsedate_to_datetime(given) - datetime.now(UTC)).total_seconds(), 0)
    except ValueError, TypeError:
        return default
