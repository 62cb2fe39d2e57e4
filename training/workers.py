"""Bringing a run's processes together: those that it starts for `workers`, or those that `torchrun` has started."""

import os
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from datetime import timedelta
from pathlib import Path

import torch
from stable_baselines3.common.logger import Logger
from torch import distributed

from dreadfield.training.checkpoints import model_from
from dreadfield.training.interrupts import deferred_signals
from dreadfield.training.learner import GuidedPPO
from dreadfield.training.team import LostWorkerError, Team, in_touch

_PATIENCE = timedelta(minutes=10)
"""For a worker that is silent. One on a new machine first has to compile the rules."""


def launched_team() -> Team:
    """As `torchrun` describes it in the environment; without that, a team of one."""
    if "MASTER_ADDR" not in os.environ:
        return Team()
    return Team(int(os.environ.get("RANK", "0")), int(os.environ.get("WORLD_SIZE", "1")))


@contextmanager
def leading(workers: int) -> Iterator[Team]:
    """The team that `torchrun` has started, or else one of so many processes on this machine."""
    with ExitStack() as stack:
        if (team := launched_team()).size > 1:
            stack.enter_context(_joined(team, None))
        elif (team := Team(0, workers)).size > 1:
            meeting = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            processes = [stack.enter_context(_started(meeting, rank, workers)) for rank in range(1, workers)]
            _await_start(meeting, processes)
            stack.enter_context(_joined(team, meeting))
        yield team


def follow(team: Team, meeting: Path | None = None) -> GuidedPPO:
    """Learn beside the leader, which sends all that there is to know about the run."""
    with _joined(team, meeting):
        model = model_from(team.from_leader())
        model.join(team)
        model.set_logger(Logger(None, []))
        with closing(model.league), own_threads(model), deferred_signals(model.stop, ""):
            return model.learn(reset_num_timesteps=False)


@contextmanager
def own_threads(model: GuidedPPO) -> Iterator[None]:
    usual = torch.get_num_threads()
    torch.set_num_threads(min(usual, model.settings.threads_each))
    try:
        yield
    finally:
        torch.set_num_threads(usual)


@contextmanager
def _started(meeting: Path, rank: int, size: int) -> Iterator[subprocess.Popen[bytes]]:
    """In a session of its own, so that Ctrl-C reaches only the leader."""
    command = [sys.executable, "-P", "-m", __name__, str(meeting), str(rank), str(size)]
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, start_new_session=True) as process:
        try:
            yield process
        finally:
            process.kill()


def _await_start(meeting: Path, processes: list[subprocess.Popen[bytes]]) -> None:
    """torch would wait out its patience for one that had died already."""
    while len(list(meeting.glob("*.ready"))) < len(processes):
        if any(process.poll() is not None for process in processes):
            raise LostWorkerError("a worker was lost: it ended as soon as it was started")
        time.sleep(0.05)


@contextmanager
def _joined(team: Team, meeting: Path | None) -> Iterator[None]:
    """With a `meeting` folder the team is on this machine, and listens only on its loopback interface."""
    local = (team.rank, team.size)
    if not meeting:
        local = int(os.environ.get("LOCAL_RANK", "0")), int(os.environ.get("LOCAL_WORLD_SIZE", "1"))
    if gpus := torch.cuda.device_count():
        torch.cuda.set_device(local[0] % gpus)
    backend = "cpu:gloo,cuda:nccl" if gpus >= local[1] and distributed.is_nccl_available() else "gloo"
    store = distributed.FileStore(str(meeting / "store"), team.size) if meeting else None  # type: ignore[attr-defined]
    with ExitStack() as stack:
        if meeting:
            stack.enter_context(_on_loopback())
        with in_touch():
            distributed.init_process_group(
                backend, store=store, rank=team.rank, world_size=team.size, timeout=_PATIENCE
            )
        stack.callback(distributed.destroy_process_group)
        yield


@contextmanager
def _on_loopback() -> Iterator[None]:
    name, usual = next(name for _, name in socket.if_nameindex() if name.startswith("lo")), dict(os.environ)
    os.environ.update(chosen := {"GLOO_SOCKET_IFNAME": name, "NCCL_SOCKET_IFNAME": name})
    try:
        yield
    finally:
        for key in chosen:
            del os.environ[key]
        os.environ.update({key: usual[key] for key in chosen if key in usual})


if __name__ == "__main__":
    folder, member = Path(sys.argv[1]), Team(*map(int, sys.argv[2:]))
    (folder / f"{member.rank}.ready").touch()
    try:
        follow(member, folder)
    except LostWorkerError:
        sys.exit(2)  # The leader says so, if it lives.
