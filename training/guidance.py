"""PPO's loss, with a pull toward `tactician`'s judgement of the learner's own positions, and the forecasts' error."""

from dataclasses import dataclass

import torch
from sb3_contrib import MaskablePPO
from torch import Tensor

from dreadfield.training.buffer import Minibatch
from dreadfield.training.policy import EntityPolicy, entropy_of, log_of
from dreadfield.training.recipe import Lesson

_DOUBT = 2.0
"""The difference in `tactician`'s marks, in points, that makes one action e times as likely as another."""


@dataclass(frozen=True)
class GuidedLoss:
    """Of one rollout."""

    model: MaskablePPO
    policy: EntityPolicy
    lesson: Lesson
    clip_range: float
    clip_range_vf: float | None
    marks: Tensor | None
    """For each step. With none, and no forecasts, this is MaskablePPO's loss."""
    forecast_weight: float

    def of(self, batch: Minibatch) -> dict[str, Tensor]:
        """The "loss" and its parts, under the names that MaskablePPO logs them by."""
        model, (logs, values, context) = self.model, self.policy.judge(batch.rows, batch.masks)
        if self.clip_range_vf is not None:
            values = batch.values + (values - batch.values).clamp(-self.clip_range_vf, self.clip_range_vf)
        parts = {"value_loss": batch.mean((values - batch.returns) ** 2), "entropy_loss": -batch.mean(entropy_of(logs))}
        loss = model.vf_coef * parts["value_loss"]
        if self.policy.forecast:
            errors = (self.policy.forecast(context) - batch.changes.nan_to_num()) * batch.changes.isfinite()
            parts["forecast_loss"] = batch.mean(errors.square().mean(1))
            loss = loss + self.forecast_weight * parts["forecast_loss"]
        if self.marks is not None:
            taught = (self.marks.index_select(0, batch.steps) / _DOUBT).log_softmax(1)
            parts["teacher_kl"] = batch.mean((taught.softmax(1) * (taught - logs)).sum(1))
            loss = loss + self.lesson.guidance * parts["teacher_kl"]
        if self.lesson.reinforces:
            parts |= self._reinforcement(batch, logs)
            loss = loss + parts["policy_gradient_loss"] + model.ent_coef * parts["entropy_loss"]
        return parts | {"loss": loss}

    def _reinforcement(self, batch: Minibatch, logs: Tensor) -> dict[str, Tensor]:
        advantages, change = batch.advantages, log_of(logs, batch.actions) - batch.log_chances
        ratio = change.exp()
        clipped = ratio.clamp(1 - self.clip_range, 1 + self.clip_range)
        return {
            "approx_kl": batch.mean(ratio - 1 - change).detach(),
            "clip_fraction": batch.mean((ratio != clipped).float()),
            "policy_gradient_loss": -batch.mean(torch.min(advantages * ratio, advantages * clipped)),
        }
