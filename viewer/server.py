"""The web server behind `play` and `serve`: what it refuses, and where it listens."""

import ipaddress
import os
import socket
import sys
import webbrowser
from threading import Thread
from urllib.parse import urlsplit

import uvicorn
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, JSONResponse
from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from dreadfield.agents.guard import PlayerError
from dreadfield.engine import InputError
from dreadfield.engine.inputs.errors import quoted

LOOPBACK = "127.0.0.1"
MAX_BODY = 8192
_HEADERS = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff", "X-Frame-Options": "DENY"}


def guarded_app(page: str, max_body: int = MAX_BODY, any_host: bool = False) -> FastAPI:
    """An app with a page at its root. It refuses other sites, and gives every error as {"error": one line}."""
    app = FastAPI(openapi_url=None)
    app.get("/", include_in_schema=False)(lambda: HTMLResponse(page))
    app.add_middleware(_Guard, max_body, any_host)
    app.exception_handler(InputError)(lambda _, error: _error(400, str(error)))
    app.exception_handler(RequestValidationError)(lambda *_: _error(400, "the body must be a JSON object"))
    app.exception_handler(HTTPException)(lambda _, error: _error(error.status_code, error.detail))
    app.exception_handler(Exception)(lambda _, error: _error(500, f"{error!r:.300}; the server's terminal tells more"))

    @app.exception_handler(PlayerError)
    def player_failed(_: Request, error: PlayerError) -> Response:
        print(error, error.frames, sep="\n", end="", file=sys.stderr)
        return _error(400, str(error))

    return app


class _Guard:
    """Plain ASGI, since FastAPI's own kind of middleware adds a millisecond to a request."""

    def __init__(self, app: ASGIApp, max_body: int, any_host: bool) -> None:
        self._app, self._limits = app, (max_body, any_host)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        refusal = _refusal(Request(scope), *self._limits) if scope["type"] == "http" else None
        await (refusal or self._app)(scope, receive, with_headers)


def _refusal(request: Request, max_body: int, any_host: bool) -> Response | None:
    headers, host = request.headers, request.headers.get("host", "")
    # A site can point its own name at this computer, so the name counts as well as the origin.
    if not any_host and not _names_this_computer(host):
        return _error(403, f"this server answers only as {LOOPBACK} or localhost")
    from_elsewhere = request.url.path != "/" and headers.get("sec-fetch-site", "none") not in ("none", "same-origin")
    if from_elsewhere or headers.get("origin", f"http://{host}") != f"http://{host}":
        return _error(403, "requests from other sites are refused")
    if request.method == "POST":
        if headers.get("content-type", "").partition(";")[0].strip().lower() != "application/json":
            return _error(415, "send the body with Content-Type: application/json")
        length = headers.get("content-length", "")
        if "transfer-encoding" in headers or not length.isdecimal() or int(length) > max_body:
            return _error(413, f"send a Content-Length, of at most {max_body} bytes")
    return None


def _names_this_computer(host: str) -> bool:
    try:
        name = urlsplit(f"//{host}").hostname or ""
        return name == "localhost" or ipaddress.ip_address(name).is_loopback
    except ValueError:
        return False


def _error(status: int, cause: str) -> Response:
    return JSONResponse({"error": cause}, status)


def listen(port: int, host: str = LOOPBACK) -> socket.socket:
    """Take a port; 0 takes any that is free."""
    try:
        address = ipaddress.ip_address(LOOPBACK if host == "localhost" else host)
    except ValueError:
        raise InputError(f"--host: expected an address such as {LOOPBACK} or 0.0.0.0, not {quoted(host)}") from None
    try:
        listener = socket.create_server((str(address), port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        cure = "--port" if address.is_loopback else "--port or --host"
        raise InputError(f"port {port}: {os.strerror(error.errno or 0)}; choose another with {cure}") from None
    # Connections inherit this. Without it, a body waits 40 ms for its headers to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def is_loopback(listener: socket.socket) -> bool:
    return ipaddress.ip_address(listener.getsockname()[0]).is_loopback


def address_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"


def serve(app: FastAPI, listener: socket.socket, open_browser: bool, at: str = "") -> None:
    """Serve a page until interrupted."""
    address = address_of(listener) + at
    print(f"Open {address} and press Ctrl+C here to stop.", file=sys.stderr, flush=True)
    if open_browser:  # On a thread, since some browsers do not return until they close.
        Thread(target=webbrowser.open, args=[address], daemon=True).start()
    run(app, listener)


def run(app: FastAPI, listener: socket.socket) -> None:
    uvicorn.Server(uvicorn.Config(app, log_level="warning")).run([listener])
