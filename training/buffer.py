"""A rollout as the network reads it: only the rows that are in use, and no copy of the wide observations."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import torch
from gymnasium import spaces
from numpy.typing import NDArray
from sb3_contrib.common.maskable.buffers import MaskableRolloutBuffer
from torch import Tensor

from dreadfield.agents.neural.rows import Rows
from dreadfield.training.policy import EntityPolicy


class Minibatch(NamedTuple):
    rows: Rows
    steps: Tensor
    """Their numbers, counted in the order in which they were played."""
    masks: Tensor
    actions: Tensor
    values: Tensor
    log_chances: Tensor
    advantages: Tensor
    returns: Tensor


class RowBuffer(MaskableRolloutBuffer):
    """It takes each step's rows from `policy`, and shuffles with the policy's generator."""

    policy: EntityPolicy
    policy_lambda: float | None = None

    def __init__(
        self, steps: int, _observations: Any, action_space: spaces.Space[Any], *given: Any, **options: Any
    ) -> None:
        super().__init__(steps, spaces.Box(0, 0, (0,)), action_space, *given, **options)

    def reset(self) -> None:
        super().reset()
        self.action_masks = np.ones(self.action_masks.shape, np.int8)
        self.rows: list[Rows] = []

    def add(self, *given: Any, **options: Any) -> None:
        assert self.policy.last_seen
        self.rows.append(self.policy.last_seen)
        super().add(given[0][:, :0], *given[1:], **options)

    def compute_returns_and_advantage(self, last_values: Tensor, dones: NDArray[Any]) -> None:
        super().compute_returns_and_advantage(last_values, dones)
        if self.policy_lambda is not None:
            kept, self.gae_lambda = (self.returns, self.gae_lambda), self.policy_lambda
            super().compute_returns_and_advantage(last_values, dones)
            self.returns, self.gae_lambda = kept

    def minibatches(self, size: int | None) -> Iterator[Minibatch]:
        """Of about that size. The steps that the games took at one moment are independent, so they stay together."""
        games, steps = self.n_envs, self.buffer_size * self.n_envs
        count = max(1, steps // (size or steps))
        edges = np.linspace(0, games, min(games, -(-count // self.buffer_size)) + 1).astype(int)
        pieces = [(moment, slice(*ends)) for moment in range(self.buffer_size) for ends in pairwise(edges)]
        arrays = self.action_masks, self.actions, self.values, self.log_probs, self.advantages, self.returns
        for numbers in np.array_split(self.policy.chance.permutation(len(pieces)), count):
            chosen = [pieces[number] for number in numbers]
            taken = np.concatenate([moment * games + np.arange(games)[part] for moment, part in chosen])
            columns = taken, *(array.reshape(steps, *array.shape[2:])[taken] for array in arrays)
            rows = Rows.joined([self.rows[moment].part(part) for moment, part in chosen])
            yield Minibatch(rows, *(torch.from_numpy(column).to(self.device) for column in columns))
