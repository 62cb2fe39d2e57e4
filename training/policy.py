"""Our network as a stable-baselines3 policy."""

from typing import Any

import numpy as np
import torch
from gymnasium import spaces
from sb3_contrib.common.maskable.distributions import MaskableDistribution
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.type_aliases import Schedule
from torch import Tensor

from dreadfield.agents.neural.network import Network, log_chances
from dreadfield.envs.observation.observe import Layout


class EntityPolicy(MaskableActorCriticPolicy):
    """It samples from its own generator, and skips `MaskableCategorical`, which builds itself three times a pass."""

    def __init__(
        self,
        observation_space: spaces.Space[Any],
        action_space: spaces.Space[Any],
        schedule: Schedule,
        network: Network,
        layout: Layout,
    ) -> None:
        super().__init__(observation_space, action_space, schedule)
        self.network, self.layout, self.chance = network, layout, np.random.default_rng(0)
        self.optimizer = torch.optim.Adam(network.parameters(), schedule(1), eps=1e-6, fused=True)

    def _build(self, lr_schedule: Schedule) -> None:
        """The stock layers are not wanted."""

    def judge(self, observations: Tensor, masks: Any) -> tuple[Tensor, Tensor]:
        """The log of each action's chance, and the values."""
        logits, values = self.network(observations, self.layout)
        return log_chances(logits, torch.as_tensor(masks, device=logits.device)), values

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
        return actions, values[:, None], logs.gather(1, actions[:, None]).squeeze(1)

    def predict_values(self, obs: Any) -> Tensor:
        values: Tensor = self.network(obs, self.layout)[1]
        return values[:, None]

    def get_distribution(self, obs: Any, action_masks: Any = None) -> MaskableDistribution:
        distribution = self.action_dist.proba_distribution(self.network(obs, self.layout)[0])
        distribution.apply_masking(action_masks)
        return distribution
