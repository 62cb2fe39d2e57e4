"""Several processes that train one network, each on games of its own, through `torch.distributed`."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, distributed

from dreadfield.engine import InputError


class LostWorkerError(InputError):
    """Another process of the run has died, or has stopped answering."""


@dataclass(frozen=True)
class Team:
    """All its members must make the same calls in the same order. The first leads, and alone has the run's folder."""

    rank: int = 0
    size: int = 1

    def greatest(self, number: float) -> float:
        """Of the members' numbers."""
        return self._reduced(number, distributed.ReduceOp.MAX)

    def total(self, number: float) -> float:
        return self._reduced(number, distributed.ReduceOp.SUM)

    def _reduced(self, number: float, how: distributed.ReduceOp.RedOpType) -> float:
        if self.size == 1:
            return number
        shared = torch.tensor([number], dtype=torch.float64)
        with in_touch():
            distributed.all_reduce(shared, how)
        return shared.item()

    @torch.no_grad()
    def average(self, tensors: Iterable[Tensor]) -> None:
        """In place."""
        if self.size == 1:
            return
        own = list(tensors)
        flat = torch.cat([tensor.flatten() for tensor in own]) / self.size
        with in_touch():
            distributed.all_reduce(flat)
        for tensor, mean in zip(own, torch.split(flat, [each.numel() for each in own]), strict=True):
            tensor.copy_(mean.view_as(tensor))

    def from_leader(self, raw: bytes = b"") -> bytes:
        """The leader's bytes, for every member. Unlike torch's broadcast of objects, this unpickles nothing."""
        shared = np.zeros(int(self.greatest(len(raw))), np.uint8)
        shared[: len(raw)] = np.frombuffer(raw, np.uint8)
        with in_touch():
            distributed.broadcast(torch.from_numpy(shared), 0)
        return shared.tobytes()


@contextmanager
def in_touch() -> Iterator[None]:
    try:
        yield
    except RuntimeError as error:
        raise LostWorkerError("a worker was lost: it has died, or its machine cannot be reached") from error
