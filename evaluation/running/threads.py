"""A pool of threads that can be left behind. The standard one waits at exit, even for a player that hangs."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from queue import SimpleQueue
from typing import Any, TypeVar

from dreadfield.agents.guard import THREAD_NAME, fulfil

T = TypeVar("T")


class ThreadPool:
    """Once `stopping` is set it starts nothing more."""

    def __init__(self, size: int, stopping: threading.Event) -> None:
        self._size, self._stopping = size, stopping
        self._queue = SimpleQueue[tuple[Future[Any], Callable[[], Any]] | None]()
        self.threads: list[threading.Thread] = []

    def submit(self, work: Callable[[], T]) -> Future[T]:
        future = Future[T]()
        self._queue.put((future, work))
        if len(self.threads) < self._size:
            thread = threading.Thread(target=self._serve, name=THREAD_NAME, daemon=True)
            thread.start()
            self.threads.append(thread)
        return future

    def _serve(self) -> None:
        while (task := self._queue.get()) and not self._stopping.is_set():
            fulfil(*task)

    def close(self, deadline: float) -> None:
        """Work in hand may finish, until this `time.monotonic()`."""
        self._stopping.set()
        for _ in self.threads:
            self._queue.put(None)
        for thread in self.threads:
            thread.join(max(0.0, deadline - time.monotonic()))
