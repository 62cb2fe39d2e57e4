"""Driving a run to its end, and what it leaves in its folder."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import torch
from filelock import FileLock, Timeout
from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn
from torch.utils.tensorboard import SummaryWriter

from dreadfield.agents.neural.saved import save_agent
from dreadfield.engine import InputError, Scenario
from dreadfield.training.checkpoints import CHECKPOINT, load_checkpoint, save_checkpoint
from dreadfield.training.curve import draw_curve
from dreadfield.training.run import Run, first_network, scenarios_of
from dreadfield.training.settings import Settings

_LOCK = ".lock"


@dataclass(frozen=True)
class Trained:
    folder: Path
    """`load_player` opens it."""
    scenario: Scenario
    steps: int
    seconds: float


def train(settings: Settings, folder: str | PathLike[str]) -> Trained:
    """A new run, in a folder that is new or empty."""
    folder = Path(folder)
    if folder.is_file() or (folder.is_dir() and any(path.name != _LOCK for path in folder.iterdir())):
        cure = (
            "resume it with --resume, or choose another"
            if (folder / CHECKPOINT).exists()
            else "choose a new or empty folder"
        )
        raise InputError(f"{folder} is in use already; {cure}")
    run = Run(settings, scenarios_of(settings), first_network(settings))
    with _claimed(folder):
        save_checkpoint(run, folder)
        return _finish(run, folder)


def resume(folder: str | PathLike[str], **changes: Any) -> Trained:
    """Go on from the folder's last checkpoint. `changes` may give the run another length or device."""
    run = load_checkpoint(Path(folder), **changes)
    with _claimed(Path(folder)):
        return _finish(run, Path(folder))


@contextmanager
def _claimed(folder: Path) -> Iterator[None]:
    try:
        lock = FileLock(folder / _LOCK).acquire(timeout=0)
    except Timeout:
        raise InputError(f"another run is training in {folder}") from None
    except OSError as error:
        raise InputError(f"{folder}: cannot be written: {error.strerror}") from None
    with lock:
        yield


def _keep(run: Run, folder: Path) -> None:
    save_checkpoint(run, folder)
    save_agent(run.agent(), folder)


def _finish(run: Run, folder: Path) -> Trained:
    threads, kept = torch.get_num_threads(), time.monotonic()
    torch.set_num_threads(min(threads, run.settings.threads))
    log = SummaryWriter(folder / "tensorboard", purge_step=run.progress.steps + 1)
    columns = TextColumn("{task.description}"), BarColumn(), TextColumn("{task.fields[note]}"), TimeElapsedColumn()
    try:
        with Progress(*columns, console=Console(stderr=True), refresh_per_second=1) as bar:
            task = bar.add_task(run.stage, total=1, note="")
            while run.done < 1:
                stage, point = run.stage, run.advance()
                for name, value in point.items():
                    log.add_scalar(name, value, run.progress.steps)
                if stage == "imitation" and (run.stage != stage or run.done == 1):
                    save_agent(run.agent(), folder / "imitation")
                if time.monotonic() - kept >= run.settings.checkpoint_seconds:
                    _keep(run, folder)
                    kept = time.monotonic()
                bar.update(task, description=run.stage, completed=run.done, note=f"{run.progress.steps:,} steps")
    finally:
        log.close()
        run.league.close()
        torch.set_num_threads(threads)
    _keep(run, folder)
    draw_curve(run.progress.curve, folder / "curve.png")
    return Trained(folder, run.scenarios[0], run.progress.steps, run.progress.seconds)
