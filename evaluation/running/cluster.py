"""Sending jobs to a Ray cluster that is already running. Its nodes need Dreadfield, but none of the user's files."""

import logging
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from typing import Any

from dreadfield.agents.guard import PlayerError
from dreadfield.engine.inputs.errors import InputError, quoted
from dreadfield.evaluation.running.contenders import Contender
from dreadfield.evaluation.running.jobs import Games, Tally
from dreadfield.evaluation.running.parcels import pack_job, pack_player
from dreadfield.evaluation.running.sources import code_digest

_RETRIES = 8
_POLL_SECONDS = 0.2


def _task_for(digest: str) -> Callable[..., Any]:
    """A closure travels whole, so it can check a node's Dreadfield before anything else of ours is unpickled there."""

    def task(*parcels: Any) -> Any:
        import platform

        try:
            from dreadfield.evaluation.running import parcels as post
            from dreadfield.evaluation.running import sources
        except ImportError as error:
            return f"the node {platform.node()} has no Dreadfield, or an old one ({error})"
        if sources.code_digest() != digest:
            return f"the node {platform.node()} has another version of Dreadfield"
        return post.run_packed(*parcels)

    return task


@contextmanager
def joined(address: str, stopping: threading.Event, seconds: float) -> Iterator[tuple[Callable[[Games], Tally], int]]:
    """A function that runs a job there, and the cluster's cores. Ray runs a job again if its worker dies.

    A user's player has so many `seconds` for a move.
    """
    if (digest := code_digest()) is None:
        raise InputError("--ray: Dreadfield's own files have changed since it started; start it again")
    ray = _connected(address)
    try:
        remote, lock, sent = ray.remote(max_retries=_RETRIES)(_task_for(digest)), threading.Lock(), dict[str, Any]()

        def parcel_of(contender: Contender) -> Any:
            if contender.identity not in sent:
                sent[contender.identity] = ray.put(pack_player(contender))
            return sent[contender.identity]

        def run(job: Games) -> Tally:
            try:
                with lock:
                    result = remote.remote(pack_job(job), parcel_of(job.first), parcel_of(job.second), seconds)
                while not ray.wait([result], timeout=_POLL_SECONDS)[0]:
                    if stopping.is_set():
                        raise CancelledError
                return _tally_from(ray.get(result))
            except ray.exceptions.RayTaskError:
                raise
            except (ray.exceptions.RayError, ConnectionError) as error:
                raise InputError(f"--ray: the cluster could not finish a job: {str(error)[:300]}") from None

        yield run, max(1, int(ray.cluster_resources().get("CPU", 1)))
    finally:
        ray.shutdown()


def _connected(address: str) -> Any:
    if address != "auto" and not address.rpartition(":")[2].isdecimal():
        raise InputError(
            f"--ray: expected a running cluster's HOST:PORT, ray://HOST:PORT or auto, not {quoted(address)}"
        )
    try:
        import ray

        ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
    except ImportError:
        raise InputError("--ray needs Ray; install Dreadfield with its extra, as dreadfield[ray]") from None
    except (ConnectionError, RuntimeError, ValueError) as error:
        raise InputError(f"--ray: cannot join a cluster at {quoted(address)}: {error}") from None
    return ray


def _tally_from(outcome: Tally | InputError | str) -> Tally:
    if isinstance(outcome, str):
        raise InputError(f"--ray: {outcome}; install this machine's version on every node")
    if isinstance(outcome, InputError):
        raise outcome.failure.error() if isinstance(outcome, PlayerError) else outcome  # Its position is saved here.
    return outcome
