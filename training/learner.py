"""MaskablePPO with a second loss: a pull toward `tactician`'s judgement of the learner's own positions."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.logger import Logger
from torch import Tensor

from dreadfield.agents.neural.network import Network
from dreadfield.training.league import League
from dreadfield.training.policy import EntityPolicy
from dreadfield.training.settings import Settings

_DOUBT = 2.0
"""The difference in `tactician`'s marks, in points, that makes one action e times as likely as another."""


@dataclass(frozen=True)
class Lesson:
    """How one rollout is learnt from."""

    learning_rate: float
    guidance: float
    reinforces: bool


class Learner(MaskablePPO):
    policy: EntityPolicy

    def __init__(self, league: League, network: Network, settings: Settings) -> None:
        with torch.random.fork_rng(devices=[]):
            super().__init__(
                EntityPolicy,
                league,
                n_steps=settings.rollout,
                batch_size=settings.rollout * league.num_envs,
                gamma=settings.gamma,
                gae_lambda=settings.gae_lambda,
                policy_kwargs={"network": network.to(settings.device), "layout": league.layout},
                device=settings.device,
            )
        self.league, self.settings = league, settings
        self.set_logger(Logger(None, []))
        self._callback = self._setup_learn(0)[1]

    def _update_info_buffer(self, infos: list[dict[str, Any]], dones: Any = None) -> None:
        """The league keeps the scores."""

    def carry_on(self) -> None:
        """Go on from the games as they stand, after they were restored."""
        self._last_obs = self.league.look()

    def play_and_learn(self, lesson: Lesson, chance: np.random.Generator) -> dict[str, float]:
        """One rollout and its updates. All chance comes from `chance` and the games, so a resumed run is exact."""
        self.policy.chance, self.league.marks = chance, [] if lesson.guidance else None
        self.collect_rollouts(self.league, self._callback, self.rollout_buffer, self.n_steps)
        buffer, settings = self.rollout_buffer, self.settings
        arrays = [
            buffer.observations,
            buffer.action_masks,
            buffer.actions,
            buffer.log_probs,
            buffer.advantages,
            buffer.returns,
        ]
        arrays += [np.stack(self.league.marks)] if self.league.marks else []
        steps = [torch.from_numpy(array).flatten(0, 1).to(self.device) for array in arrays]
        self.policy.optimizer.param_groups[0]["lr"] = lesson.learning_rate
        # Copying a teacher is far less noisy than learning from rewards, so it can take smaller steps, and more.
        minibatches = settings.minibatches if lesson.reinforces else min(4 * settings.minibatches, len(steps[0]) // 2)
        losses = []
        for _ in range(settings.epochs):
            for rows in torch.from_numpy(chance.permutation(len(steps[0]))).to(self.device).tensor_split(minibatches):
                losses.append(self._update(lesson, *(column.index_select(0, rows) for column in steps)))
        return {name: float(np.mean([loss[name] for loss in losses])) for name in losses[0]}

    def _update(
        self,
        lesson: Lesson,
        observations: Tensor,
        masks: Tensor,
        actions: Tensor,
        old_logs: Tensor,
        advantages: Tensor,
        returns: Tensor,
        marks: Tensor | None = None,
    ) -> dict[str, float]:
        settings = self.settings
        logs, values = self.policy.judge(observations, masks)
        parts = {"value_loss": (values - returns).square().mean(), "entropy": -(logs.softmax(1) * logs).sum(1).mean()}
        loss = settings.value_weight * parts["value_loss"]
        if marks is not None:
            taught = (marks / _DOUBT).log_softmax(1)
            parts["teacher_kl"] = (taught.softmax(1) * (taught - logs)).sum(1).mean()
            loss = loss + lesson.guidance * parts["teacher_kl"]
        if lesson.reinforces:
            advantages = (advantages - advantages.mean()) / (advantages.std() + 1e-8)
            ratio = (logs.gather(1, actions.long()).squeeze(1) - old_logs).exp()
            clipped = ratio.clamp(1 - settings.clip_range, 1 + settings.clip_range)
            parts["clipped"] = (ratio != clipped).float().mean()
            loss = (
                loss - torch.min(advantages * ratio, advantages * clipped).mean() - settings.entropy * parts["entropy"]
            )
        self.policy.optimizer.zero_grad()
        loss.backward()  # type: ignore[no-untyped-call]
        torch.nn.utils.clip_grad_norm_(self.policy.parameters(), 1.0)
        self.policy.optimizer.step()
        return {name: part.item() for name, part in parts.items()}
