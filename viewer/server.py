"""A web server for one person on one computer."""

import os
import socket
import sys
import webbrowser
from collections.abc import Awaitable, Callable
from threading import Thread

import uvicorn
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, JSONResponse
from starlette.exceptions import HTTPException

from dreadfield.engine import InputError

LOOPBACK = "127.0.0.1"
MAX_BODY = 8192
_HEADERS = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff", "X-Frame-Options": "DENY"}


def guarded_app(page: str) -> FastAPI:
    """An app with a page at its root. It refuses other sites, and gives every error as {"error": one line}."""
    app = FastAPI(openapi_url=None)
    app.get("/")(lambda: HTMLResponse(page))
    app.middleware("http")(_guard)
    app.exception_handler(InputError)(lambda _, error: _error(400, str(error)))
    app.exception_handler(RequestValidationError)(lambda *_: _error(400, "the body must be a JSON object"))
    app.exception_handler(HTTPException)(lambda _, error: _error(error.status_code, error.detail))
    return app


async def _guard(request: Request, answer: Callable[[Request], Awaitable[Response]]) -> Response:
    response = _refusal(request) or await answer(request)
    response.headers.update(_HEADERS)
    return response


def _refusal(request: Request) -> Response | None:
    headers, host = request.headers, request.headers.get("host", "")
    # A site can point its own name at this computer, so the name counts as well as the origin.
    if host.partition(":")[0] not in (LOOPBACK, "localhost"):
        return _error(403, f"this server answers only as {LOOPBACK} or localhost")
    from_elsewhere = request.url.path != "/" and headers.get("sec-fetch-site", "none") not in ("none", "same-origin")
    if from_elsewhere or headers.get("origin", f"http://{host}") != f"http://{host}":
        return _error(403, "requests from other sites are refused")
    if request.method == "POST":
        if headers.get("content-type", "").partition(";")[0].strip().lower() != "application/json":
            return _error(415, "send the body with Content-Type: application/json")
        length = headers.get("content-length", "")
        if "transfer-encoding" in headers or not length.isdecimal() or int(length) > MAX_BODY:
            return _error(413, f"send a Content-Length, of at most {MAX_BODY} bytes")
    return None


def _error(status: int, cause: str) -> Response:
    return JSONResponse({"error": cause}, status)


def listen(port: int) -> socket.socket:
    """Take a port on loopback; 0 takes any that is free."""
    try:
        return socket.create_server((LOOPBACK, port))
    except OSError as error:
        raise InputError(f"port {port}: {os.strerror(error.errno or 0)}; choose another with --port") from None


def serve(app: FastAPI, listener: socket.socket, open_browser: bool) -> None:
    """Serve until interrupted."""
    address = f"http://{LOOPBACK}:{listener.getsockname()[1]}/"
    print(f"Open {address} and press Ctrl+C here to stop.", file=sys.stderr, flush=True)
    if open_browser:  # On a thread, since some browsers do not return until they close.
        Thread(target=webbrowser.open, args=[address], daemon=True).start()
    uvicorn.Server(uvicorn.Config(app, log_level="warning")).run([listener])
