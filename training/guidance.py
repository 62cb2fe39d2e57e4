"""PPO's update with a second loss: a pull toward `tactician`'s judgement of the learner's own positions."""

from collections.abc import Generator, Iterator

import numpy as np
import torch
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.buffers import MaskableRolloutBuffer, MaskableRolloutBufferSamples
from torch import Tensor

from dreadfield.training.policy import EntityPolicy, entropy_of, log_of
from dreadfield.training.recipe import Lesson

_DOUBT = 2.0
"""The difference in `tactician`'s marks, in points, that makes one action e times as likely as another."""


class RepeatableBuffer(MaskableRolloutBuffer):
    """It shuffles with its own generator, and evens out its minibatches: a last one of one step would give NaN."""

    chance: np.random.Generator

    def minibatches(self, size: int | None) -> Iterator[tuple[Tensor, MaskableRolloutBufferSamples]]:
        """Each with the numbers of its steps, counted in the order in which they were played."""
        arrays = self.observations, self.actions, self.values, self.log_probs, self.advantages, self.returns
        columns = [torch.from_numpy(array).flatten(0, 1).to(self.device) for array in (*arrays, self.action_masks)]
        steps = len(columns[0])
        order = torch.from_numpy(self.chance.permutation(steps)).to(self.device)
        for rows in order.tensor_split(max(1, steps // (size or steps))):
            yield rows, MaskableRolloutBufferSamples(*(column.index_select(0, rows) for column in columns))

    def get(self, batch_size: int | None = None) -> Generator[MaskableRolloutBufferSamples, None, None]:  # type: ignore[override]
        return (samples for _, samples in self.minibatches(batch_size))


def guided_loss(
    model: MaskablePPO,
    policy: EntityPolicy,
    lesson: Lesson,
    clip_range: float,
    samples: MaskableRolloutBufferSamples,
    marks: Tensor,
) -> dict[str, Tensor]:
    """The "loss" of a minibatch and its parts, under the names that MaskablePPO logs them by."""
    logs, values = policy.judge(samples.observations, samples.action_masks)
    parts = {"value_loss": (values - samples.returns).square().mean(), "entropy_loss": -entropy_of(logs).mean()}
    taught = (marks / _DOUBT).log_softmax(1)
    parts["teacher_kl"] = (taught.softmax(1) * (taught - logs)).sum(1).mean()
    loss = model.vf_coef * parts["value_loss"] + lesson.guidance * parts["teacher_kl"]
    if lesson.reinforces:
        advantages = samples.advantages
        if model.normalize_advantage:
            advantages = (advantages - advantages.mean()) / (advantages.std() + 1e-8)
        ratio = (log_of(logs, samples.actions) - samples.old_log_prob).exp()
        clipped = ratio.clamp(1 - clip_range, 1 + clip_range)
        parts["clip_fraction"] = (ratio != clipped).float().mean()
        parts["policy_gradient_loss"] = -torch.min(advantages * ratio, advantages * clipped).mean()
        loss = loss + parts["policy_gradient_loss"] + model.ent_coef * parts["entropy_loss"]
    return parts | {"loss": loss}
