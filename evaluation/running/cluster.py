"""Sending jobs to a Ray cluster that is already running."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from dreadfield.engine.inputs.errors import InputError, quoted
from dreadfield.evaluation.running.jobs import Games, Tally

_RETRIES = 8


def _run(job: Games) -> Tally | InputError:
    """Bad input comes back as a value, since Ray would put a traceback into its one line."""
    try:
        return job.run()
    except InputError as error:
        return error


@contextmanager
def joined(address: str) -> Iterator[tuple[Callable[[Games], Tally], int]]:
    """A function that runs a job there, and the cluster's cores. Ray runs a job again if its worker dies."""
    if address != "auto" and not address.rpartition(":")[2].isdecimal():
        raise InputError(f"--ray: expected a running cluster's HOST:PORT, or auto, not {quoted(address)}")
    try:
        import ray
    except ImportError:
        raise InputError("--ray needs Ray; install Dreadfield with its extra, as dreadfield[ray]") from None
    try:
        ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
    except (ConnectionError, ValueError) as error:
        raise InputError(f"--ray: cannot join a cluster at {quoted(address)}: {error}") from None
    remote = ray.remote(max_retries=_RETRIES)(_run)

    def run(job: Games) -> Tally:
        outcome: Tally | InputError = ray.get(remote.remote(job))
        if isinstance(outcome, InputError):
            raise outcome
        return outcome

    try:
        yield run, max(1, int(ray.cluster_resources().get("CPU", 1)))
    finally:
        ray.shutdown()
