"""Results and errors as HTTP responses."""

import json

from starlette.responses import Response

from memctl.api.remote.transport import NOTICES_HEADER, ErrorBody, ErrorFields, Notices
from memctl.model.encoding import json_line
from memctl.model.errors import (
    BadInput,
    Forbidden,
    MemctlError,
    NotFound,
    StoreUnavailable,
    Unauthorized,
    WrongUsage,
)


class TooLarge(BadInput):
    """The request's body is past the limit."""


STATUSES: dict[type[MemctlError], int] = {
    TooLarge: 413,
    BadInput: 400,
    WrongUsage: 400,
    Unauthorized: 401,
    Forbidden: 403,
    NotFound: 404,
    StoreUnavailable: 503,
    MemctlError: 409,
}


def reply(result: object, notices: Notices | None = None) -> Response:
    headers = {NOTICES_HEADER: json.dumps(notices.messages)} if notices and notices.messages else None
    return Response(json_line(result), 200, headers, "application/json")


def refusal(error: MemctlError, status: int | None = None, headers: dict[str, str] | None = None) -> Response:
    status = status or next(status for kind, status in STATUSES.items() if isinstance(error, kind))
    body = json_line(ErrorBody(ErrorFields(error.code, error.message, error.hint, error.details)))
    return Response(
        body, status, {"WWW-Authenticate": "Bearer"} if status == 401 else headers, "application/json"
    )
