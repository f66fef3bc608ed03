"""The ASGI application."""

import mimetypes
from collections.abc import Collection
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

from fastapi import FastAPI, Request, Response
from starlette.exceptions import HTTPException
from starlette.responses import FileResponse
from starlette.staticfiles import StaticFiles

from memctl.api.remote.signature import decode_arguments
from memctl.api.remote.transport import API
from memctl.api.store import Store
from memctl.model import limits
from memctl.model.errors import MemctlError, NotFound, WrongUsage
from memctl.server.endpoint import read_body
from memctl.server.guard import SIGN_IN, STATIC, Guard
from memctl.server.openapi import openapi
from memctl.server.replies import refusal, reply
from memctl.server.routes import endpoints
from memctl.server.sign_in import SignIn

WORKERS = 32
_PAGE = Path(__file__).with_name("static")


def create_app(store: Store, sign_in: SignIn, hosts: Collection[str] = ()) -> FastAPI:
    """`hosts` are the names that a Host header may have, besides those of loopback."""
    app = FastAPI(openapi_url=None, redirect_slashes=False)
    app.state.workers = ThreadPoolExecutor(WORKERS)
    app.add_middleware(Guard, store=store, sign_in=sign_in, hosts=hosts)
    routes = endpoints()
    for endpoint in routes:
        app.add_route(endpoint.path, endpoint.answer, [endpoint.method])
    document = cache(lambda: openapi(routes))

    @app.get(f"{API}/openapi.json")
    @app.get("/openapi.json")
    def describe() -> Response:
        return reply(document())

    @app.post(SIGN_IN)
    async def redeem(request: Request) -> Response:
        code = decode_arguments(await read_body(request, limits.KIB)).get("code")
        return reply({"token": sign_in.redeem(str(code))})

    @app.get("/")
    async def page() -> Response:
        return FileResponse(_PAGE / "index.html")

    # Windows may know it as plain text, which a browser will not run.
    mimetypes.add_type("text/javascript", ".js")
    app.mount(STATIC, StaticFiles(directory=_PAGE))

    @app.exception_handler(MemctlError)
    async def refuse(_: Request, error: MemctlError) -> Response:
        return refusal(error)

    @app.exception_handler(HTTPException)
    async def no_route(request: Request, error: HTTPException) -> Response:
        kind = NotFound if error.status_code == 404 else WrongUsage
        cause = kind(f"no route takes this {request.method}", hint=f"See {API}/openapi.json.")
        return refusal(cause, error.status_code, dict(error.headers or {}))

    return app
