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
from dreadfield.training.forecasts import changes_ahead
from dreadfield.training.policy import EntityPolicy

_FOR_THE_VALUE = 0.03
"""What a step teaches the value, beside 1 for what it teaches the policy if its action was a surprise."""
_LEAST_CHANCE = 0.05


class Minibatch(NamedTuple):
    rows: Rows
    steps: Tensor
    """Their numbers, counted in the order in which they were played."""
    weights: Tensor
    """Each stands for itself and for those like it that were left out. They sum to about 1."""
    masks: Tensor
    actions: Tensor
    values: Tensor
    log_chances: Tensor
    advantages: Tensor
    returns: Tensor
    changes: Tensor
    """What it should forecast."""

    def mean(self, by_step: Tensor) -> Tensor:
        return by_step @ self.weights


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

    def chances(self, share: float) -> NDArray[Any]:
        """Each step's chance to be learnt from, by the size of its gradient, so that they average `share`.

        Most steps teach little, since the policy was sure of its action or the value of what followed.
        """
        sizes = abs(self.advantages) * np.sqrt(_FOR_THE_VALUE + np.expm1(self.log_probs) ** 2) + 1e-9
        chances: NDArray[Any] = np.ones_like(sizes)
        scale = share / sizes.mean()
        for _ in range(8 if share < 1 else 0):
            chances = np.clip(scale * sizes, min(share, _LEAST_CHANCE), 1)
            scale *= share / chances.mean()
        return chances

    def minibatches(self, size: int | None, share: float, normalize: bool) -> Iterator[Minibatch]:
        """A `share` of about so many steps. Those of one moment are independent, so they stay together."""
        games, steps, chance = self.n_envs, self.buffer_size * self.n_envs, self.policy.chance
        count = max(1, steps // (size or steps))
        edges = np.linspace(0, games, min(games, -(-count // self.buffer_size)) + 1).astype(int)
        pieces = [(moment, np.arange(*ends)) for moment in range(self.buffer_size) for ends in pairwise(edges)]
        chances, changes = self.chances(share), changes_ahead(self.rows, self.episode_starts)
        lucky = chance.random(chances.shape) < chances if share < 1 else chances > 0
        for numbers in np.array_split(chance.permutation(len(pieces)), count):
            chosen = [pieces[number] for number in numbers]
            whole = np.concatenate([moment * games + part for moment, part in chosen])
            lucky.ravel()[whole[chances.ravel()[whole].argmax()]] = True  # Every worker must take each step.
            taken, advantages = whole[lucky.ravel()[whole]], self.advantages.ravel()
            if normalize and len(whole) > 1:
                advantages = (advantages - advantages[whole].mean()) / (advantages[whole].std(ddof=1) + 1e-8)
            arrays = 1 / chances / len(whole), self.action_masks, self.actions, self.values, self.log_probs
            flat = *(array.reshape(steps, *array.shape[2:]) for array in arrays), advantages, self.returns.ravel()
            rows = Rows.joined([self.rows[moment].part(part[lucky[moment, part]]) for moment, part in chosen])
            columns = taken, *(array[taken] for array in (*flat, changes))
            yield Minibatch(rows, *(torch.from_numpy(column).to(self.device) for column in columns))
