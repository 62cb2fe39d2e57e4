"""Pages served beside the main one, each under an address of its own: lessons, reviews and second tries."""

import threading
from collections.abc import Callable
from pathlib import Path

import platformdirs
from fastapi import FastAPI
from starlette.concurrency import run_in_threadpool
from starlette.types import Receive, Scope, Send

from dreadfield.viewer.game import Game

TableFor = Callable[[Game, Path], FastAPI]
"""Makes the play page and its routes for a game, which is kept in a file."""


def kept_file(name: str) -> Path:
    return platformdirs.user_state_path("dreadfield") / f"{name}.json"


class SideTables:
    """Apps by name. Each is opened when it is first asked for, so an address outlives the server."""

    def __init__(self, parent: FastAPI, under: str, open_app: Callable[[str], FastAPI]) -> None:
        self._open, self._apps, self._lock = open_app, dict[str, FastAPI](), threading.Lock()
        parent.mount(f"/{under}/{{name}}", self)

    def __getitem__(self, name: str) -> FastAPI:
        with self._lock:
            if name not in self._apps:
                self._apps[name] = self._open(name)
            return self._apps[name]

    def __setitem__(self, name: str, app: FastAPI) -> None:
        with self._lock:
            self._apps[name] = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        app = await run_in_threadpool(self.__getitem__, scope["path_params"]["name"])
        await app(scope, receive, send)
