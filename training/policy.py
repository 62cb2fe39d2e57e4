"""Our network as a stable-baselines3 policy."""

from typing import Any

import numpy as np
import torch
from gymnasium import spaces
from sb3_contrib.common.maskable.distributions import MaskableDistribution
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.type_aliases import Schedule
from torch import Tensor

from dreadfield.agents.neural.network import Network, Shape, log_chances
from dreadfield.envs.observation.layout import Layout
from dreadfield.training.settings import Settings


class EntityPolicy(MaskableActorCriticPolicy):
    """It plays in a `League`, whose `layout` it must be given.

    In training it skips `MaskableCategorical`, which builds itself three times a pass.
    """

    def __init__(
        self,
        observation_space: spaces.Space[Any],
        action_space: spaces.Space[Any],
        lr_schedule: Schedule,
        layout: Layout,
        shape: Shape | None = None,
        **options: Any,
    ) -> None:
        self.layout, self.shape = layout, shape or Settings().shape
        if "optimizer_class" not in options:
            options.setdefault("optimizer_kwargs", {"eps": 1e-6, "fused": True})
        super().__init__(observation_space, action_space, lr_schedule, **options)
        self.chance = np.random.default_rng(int(torch.randint(1 << 62, ())))
        """Where the actions of a rollout are drawn from."""

    def _build(self, lr_schedule: Schedule) -> None:
        self.network = Network(self.shape)
        self.optimizer = self.optimizer_class(self.parameters(), **{"lr": lr_schedule(1), **self.optimizer_kwargs})

    def _get_constructor_parameters(self) -> dict[str, Any]:
        return super()._get_constructor_parameters() | {"layout": self.layout, "shape": self.shape}

    def judge(self, observations: Tensor, masks: Any) -> tuple[Tensor, Tensor]:
        """The log of each action's chance, and the values."""
        logits, values = self.network(observations, self.layout)
        return log_chances(logits, torch.as_tensor(1 if masks is None else masks, device=logits.device)), values

    def forward(
        self, obs: Tensor, deterministic: bool = False, action_masks: Any = None
    ) -> tuple[Tensor, Tensor, Tensor]:
        logs, values = self.judge(obs, action_masks)
        if deterministic:
            actions = logs.argmax(1)
        else:
            running = logs.softmax(1).cumsum(1)
            lots = torch.from_numpy(self.chance.random((len(obs), 1), np.float32)).to(logs.device)
            actions = (running > lots * 0.999999 * running[:, -1:]).byte().argmax(1)
        return actions, values[:, None], log_of(logs, actions)

    def evaluate_actions(
        self, obs: Tensor, actions: Tensor, action_masks: Tensor | None = None
    ) -> tuple[Tensor, Tensor, Tensor]:
        logs, values = self.judge(obs, action_masks)
        entropy = entropy_of(logs)
        return values[:, None], log_of(logs, actions), entropy

    def predict_values(self, obs: Any) -> Tensor:
        values: Tensor = self.network(obs, self.layout)[1]
        return values[:, None]

    def get_distribution(self, obs: Any, action_masks: Any = None) -> MaskableDistribution:
        distribution = self.action_dist.proba_distribution(self.network(obs, self.layout)[0])
        distribution.apply_masking(action_masks)
        return distribution


def log_of(logs: Tensor, actions: Tensor) -> Tensor:
    """Each row's log chance of the action that was taken in it."""
    return logs.gather(1, actions.long().view(-1, 1)).squeeze(1)


def entropy_of(logs: Tensor) -> Tensor:
    return -(logs.softmax(1) * logs).sum(1)
