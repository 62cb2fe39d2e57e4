"""Running jobs on every core or on a Ray cluster, with progress shown and finished work kept."""

import contextlib
import os
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from types import TracebackType
from typing import Self, TypeVar

import numpy as np
from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

from dreadfield.agents.guard import move_seconds, result_of
from dreadfield.engine.jit import cache
from dreadfield.evaluation.running.jobs import Games, Tally
from dreadfield.evaluation.running.kept import KeptGames
from dreadfield.evaluation.running.sources import USERS_FILES
from dreadfield.evaluation.running.threads import ThreadPool

T = TypeVar("T")
Later = Callable[[], T]
"""Work that has been started. Call it to wait for the result."""
_SECONDS_A_LINE = 10
_SECONDS_TO_FINISH = 0.7
"""What the parts in play are given, when a run stops early."""


class Workers:
    """Use it in a `with` block. If the block is interrupted, the same work later goes on from where it stopped.

    With `fresh`, no games of an earlier run are used.
    """

    def __init__(
        self, count: int | None = None, ray: str | None = None, quiet: bool = False, fresh: bool = False
    ) -> None:
        self._count, self._address, self._quiet, self._fresh = count, ray, quiet, fresh
        self._run: Callable[[Games], Tally] = lambda job: job.run()
        self.folder = cache.folder() / "unfinished"
        self._counting, self._move_seconds = threading.Lock(), move_seconds()
        self._stage, self._started, self._done, self._said = "Playing", 0, 0, time.monotonic()
        console = Console(stderr=True)
        columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn(), TimeElapsedColumn()
        hidden = quiet or not console.is_terminal
        self._bar = Progress(*columns, console=console, transient=True, redirect_stdout=False, disable=hidden)
        self._task = self._bar.add_task(self._stage)

    @property
    def games(self) -> int:
        """Played so far, or found already played."""
        return self._kept.games

    def __enter__(self) -> Self:
        self._kept, stopping = KeptGames(self.folder, self._fresh, self._say), threading.Event()
        USERS_FILES.reread.clear()
        with contextlib.ExitStack() as stack:
            if self._address is None:
                # A user's player may keep state of its own, so all its games are played in order, on one thread.
                self._pool, self._users_pool = ThreadPool(self._count or _cores(), stopping), ThreadPool(1, stopping)
                cores = _cores()
            else:
                from dreadfield.evaluation.running.cluster import joined

                self._run, cores = stack.enter_context(joined(self._address, stopping, self._move_seconds))
                # These threads only wait, and the cluster should never run dry.
                self._pool = self._users_pool = ThreadPool(self._count or 2 * cores, stopping)
            self.cores = min(cores, self._count or cores)
            """How many games are played at once."""
            stack.callback(self._close_pools)
            if not self._bar.disable:
                stack.enter_context(self._bar)
            self._stack = stack.pop_all()
        return self

    def _close_pools(self) -> None:
        deadline = time.monotonic() + _SECONDS_TO_FINISH
        for pool in (self._pool, self._users_pool):
            pool.close(deadline)

    def __exit__(self, kind: type[BaseException] | None, error: BaseException | None, _: TracebackType | None) -> None:
        self._stack.close()
        if kind is None:
            self._kept.clear()
            if self._kept.reused:
                self._say(f"{self._kept.reused:,} of the {self.games:,} games were kept from an unfinished run.")
            if changed := min(USERS_FILES.reread, default=None):
                self._say(f"Warning: {changed} changed while your player was reading it, so the games may be a mix.")
        elif isinstance(error, KeyboardInterrupt) and self._kept.kept:
            command = "it again without --fresh" if self._fresh else "the same command"
            error.add_note(f"{self._kept.kept:,} games are kept: run {command} to go on.")

    def _say(self, news: str) -> None:
        if not self._quiet:
            print(news, file=sys.stderr)

    def begin(self, stage: str) -> None:
        """Name what the next jobs are for."""
        with self._counting:
            self._stage, self._started, self._done = stage, 0, 0
        self._bar.reset(self._task, description=stage)

    def start(self, job: Games) -> Later[Tally]:
        parts, pool = list(job.parts()), self._users_pool if job.has_users_code else self._pool
        with self._counting:
            self._started += len(parts)
        for part in parts:
            self._kept.expect(part)
        return partial(self._joined, [pool.submit(partial(self._finish, part)) for part in parts])

    def _finish(self, job: Games) -> Tally:
        tally = self._kept.finish(job, self._run)
        with self._counting:
            self._done += 1
            self._show()
        return tally

    def _show(self) -> None:
        self._bar.update(self._task, completed=self._done, total=self._started)
        if self._bar.disable and time.monotonic() - self._said > _SECONDS_A_LINE:
            self._said = time.monotonic()
            self._say(f"{self._stage}: {self._done / max(1, self._started):.0%}, {self.games:,} games")

    def _joined(self, futures: list[Future[Tally]]) -> Tally:
        return _one_tally([result_of(future, self._users_pool.threads, self._move_seconds) for future in futures])


def on_this_thread(job: Games) -> Later[Tally]:
    """In place of `Workers.start`, for a caller that has no workers. Nothing is kept."""
    return lambda: _one_tally([part.run() for part in job.parts()])


def _one_tally(parts: list[Tally]) -> Tally:
    return {name: np.concatenate([part[name] for part in parts if name in part]) for name in parts[0]}


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
