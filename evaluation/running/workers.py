"""Running jobs on every core or on a Ray cluster, with progress shown and finished work kept."""

import contextlib
import io
import os
import sys
import threading
import time
import zipfile
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from types import TracebackType
from typing import Self, TypeVar

import numpy as np
import platformdirs
from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

from dreadfield.engine.inputs.files import write_whole
from dreadfield.evaluation.running.jobs import Games, Tally

T = TypeVar("T")
Later = Callable[[], T]
"""Work that has been started. Call it to wait for the result."""
_SECONDS_A_LINE = 10


class Workers:
    """Use it in a `with` block. If the block is interrupted, the same work later goes on from where it stopped."""

    def __init__(self, count: int | None = None, ray: str | None = None, quiet: bool = False) -> None:
        self._count, self._address, self._quiet = count, ray, quiet
        self._run: Callable[[Games], Tally] = lambda job: job.run()
        root = os.environ.get("DREADFIELD_CACHE") or platformdirs.user_cache_dir("dreadfield")
        self.folder = Path(root) / "unfinished"
        self.games = 0
        """Played so far, or found already played."""
        self._files, self._counting = set[Path](), threading.Lock()
        self._stage, self._started, self._done, self._said = "Playing", 0, 0, time.monotonic()
        console = Console(stderr=True)
        columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn(), TimeElapsedColumn()
        hidden = quiet or not console.is_terminal
        self._bar = Progress(*columns, console=console, transient=True, redirect_stdout=False, disable=hidden)
        self._task = self._bar.add_task(self._stage)

    def __enter__(self) -> Self:
        with contextlib.ExitStack() as stack:
            threads = self._count or _cores()
            if self._address is not None:
                from dreadfield.evaluation.running.cluster import joined

                self._run, cores = stack.enter_context(joined(self._address))
                threads = self._count or 2 * cores  # They only wait, and the cluster should never run dry.
            self._pool = ThreadPoolExecutor(threads)
            stack.callback(self._pool.shutdown, cancel_futures=True)
            if not self._bar.disable:
                stack.enter_context(self._bar)
            self._stack = stack.pop_all()
        return self

    def __exit__(self, kind: type[BaseException] | None, error: BaseException | None, _: TracebackType | None) -> None:
        self._stack.close()
        if kind is None:
            for file in self._files:
                file.unlink(missing_ok=True)
        elif kind is KeyboardInterrupt and not self._quiet:
            print(f"Interrupted. {self.games:,} games are kept: run the same command to go on.", file=sys.stderr)

    def begin(self, stage: str) -> None:
        """Name what the next jobs are for."""
        with self._counting:
            self._stage, self._started, self._done = stage, 0, 0
        self._bar.reset(self._task, description=stage)

    def start(self, job: Games) -> Later[Tally]:
        parts = list(job.parts())
        with self._counting:
            self._started += len(parts)
        futures = [self._pool.submit(self._finish, part) for part in parts]
        return lambda: _joined(futures)

    def _finish(self, job: Games) -> Tally:
        file = self.folder / f"{job.key()}.npz"
        try:
            with file.open("rb") as stream, np.load(stream, allow_pickle=False) as kept:
                tally = dict(kept)
        except (OSError, ValueError, EOFError, zipfile.BadZipFile):
            tally, packed = self._run(job), io.BytesIO()
            np.savez_compressed(packed, allow_pickle=False, **tally)
            with self._counting:  # Two threads with the same job would share a draft.
                write_whole(file, packed.getvalue())
        with self._counting:
            if file not in self._files:
                self.games += int(tally["games"].sum()) if "games" in tally else len(tally["score"])
            self._files.add(file)
            self._done += 1
            self._show()
        return tally

    def _show(self) -> None:
        self._bar.update(self._task, completed=self._done, total=self._started)
        if self._bar.disable and not self._quiet and time.monotonic() - self._said > _SECONDS_A_LINE:
            self._said = time.monotonic()
            print(f"{self._stage}: {self._done / max(1, self._started):.0%}, {self.games:,} games", file=sys.stderr)


def _joined(futures: list[Future[Tally]]) -> Tally:
    parts = [future.result() for future in futures]
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
