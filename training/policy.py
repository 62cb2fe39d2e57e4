"""Our network as a stable-baselines3 policy."""

from typing import Any

import numpy as np
import torch
from gymnasium import spaces
from sb3_contrib.common.maskable.distributions import MaskableDistribution
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.type_aliases import Schedule
from torch import Tensor, nn

from dreadfield.agents.neural.network import Network, Shape, log_chances
from dreadfield.agents.neural.rows import Rows
from dreadfield.envs.observation.layout import Layout
from dreadfield.training.forecasts import TOTALS
from dreadfield.training.league import Explorer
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
        forecasts: bool = False,
        **options: Any,
    ) -> None:
        self.layout, self.shape, self.forecasts = layout, shape or Settings().shape, forecasts
        if "optimizer_class" not in options:
            options.setdefault("optimizer_kwargs", {"eps": 1e-6, "fused": True})
        super().__init__(observation_space, action_space, lr_schedule, **options)
        self.chance = np.random.default_rng(int(torch.randint(1 << 62, ())))
        """Where the actions of a rollout are drawn from."""
        self.explorer: Explorer | None = None
        """While its weights stand still, this may draw a rollout's actions for it."""
        self.last_seen: Rows | None = None
        """What `forward` last read, which a `RowBuffer` keeps in place of the observations."""

    def _build(self, lr_schedule: Schedule) -> None:
        self.network = Network(self.shape)
        self.forecast = nn.Linear(self.shape.trunk, len(TOTALS)) if self.forecasts else None
        """Only training uses it, so an agent does not keep it."""
        for parameter in self.forecast.parameters() if self.forecast else ():
            nn.init.zeros_(parameter)  # A trained network is not shaken by a head that knows nothing yet.
        for parameter in self.parameters():  # A layer that a minibatch does not use still takes its step.
            parameter.grad = torch.zeros_like(parameter)
        self.optimizer = self.optimizer_class(self.parameters(), **{"lr": lr_schedule(1), **self.optimizer_kwargs})

    def _get_constructor_parameters(self) -> dict[str, Any]:
        ours = {"layout": self.layout, "shape": self.shape, "forecasts": self.forecasts}
        return super()._get_constructor_parameters() | ours

    def rows_of(self, observations: Tensor, masks: Any) -> Rows:
        legal = None if masks is None else torch.as_tensor(masks).cpu().numpy().reshape(len(observations), -1)
        return Rows.of(observations.cpu().numpy(), self.layout, legal)

    def judge(self, rows: Rows, masks: Any) -> tuple[Tensor, Tensor, Tensor]:
        """The log of each action's chance, the values, and the network's context."""
        logits, values, context = self.network.think(rows, self.layout)
        masks = torch.as_tensor(1 if masks is None else masks, device=logits.device)
        return log_chances(logits, masks), values, context

    def forward(
        self, obs: Tensor, deterministic: bool = False, action_masks: Any = None
    ) -> tuple[Tensor, Tensor, Tensor]:
        self.last_seen = self.rows_of(obs, action_masks)
        lots = self.chance.random(len(obs))
        if self.explorer and not deterministic and (drawn := self.explorer(obs.numpy(), lots)):
            actions, values, log_probs = map(torch.from_numpy, drawn)
            return actions, values[:, None], log_probs
        logs, values, _ = self.judge(self.last_seen, action_masks)
        if deterministic:
            actions = logs.argmax(1)
        else:
            running = logs.softmax(1).cumsum(1)
            actions = (running > torch.from_numpy(lots).to(logs)[:, None] * 0.999999 * running[:, -1:]).byte().argmax(1)
        return actions, values[:, None], log_of(logs, actions)

    def evaluate_actions(
        self, obs: Tensor, actions: Tensor, action_masks: Tensor | None = None
    ) -> tuple[Tensor, Tensor, Tensor]:
        logs, values, _ = self.judge(self.rows_of(obs, action_masks), action_masks)
        entropy = entropy_of(logs)
        return values[:, None], log_of(logs, actions), entropy

    def predict_values(self, obs: Any) -> Tensor:
        values: Tensor = self.network(
            self.rows_of(obs, np.zeros((len(obs), self.layout.actions), np.int8)), self.layout
        )[1]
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
