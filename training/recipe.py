"""What a run does when: imitation, then PPO against the bots, then also against past selves."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from dreadfield.agents.neural.network import Network, fresh_network
from dreadfield.agents.neural.saved import tensors_of
from dreadfield.training.settings import Settings

IMITATION, PPO, SELF_PLAY = "imitation", "ppo", "self-play"
_ROLLOUTS_A_RIVAL = 4
_WARM_UP = 8
"""Rollouts over which the learning rate rises from nothing."""


@dataclass
class Progress:
    seconds: float = 0.0
    rollouts: int = 0
    curve: list[dict[str, float]] = field(default_factory=list)
    """The steps and the scores of each rollout."""
    cpu_seconds: float = 0.0
    """Of every thread and worker."""
    earlier: dict[str, Any] | None = None
    """How the agent that it started from was made."""

    @property
    def cpu_hours(self) -> float:
        """With those of the agents that it descends from. An older card has only its seconds."""
        earlier = self.earlier or {}
        hours, seconds = earlier.get("cpu_hours"), earlier.get("seconds")
        before = hours if isinstance(hours, int | float) else seconds / 3600 if isinstance(seconds, int | float) else 0
        return before + self.cpu_seconds / 3600


@dataclass(frozen=True)
class Lesson:
    """How one rollout is learnt from."""

    learning_rate: float
    guidance: float
    reinforces: bool


def lesson_for(settings: Settings, done: float, rollouts: int, ppo_rate: float) -> Lesson:
    """`done` is the share of the run behind it. Each stage's learning rate falls in a line, and the pull fades."""
    start, warm = settings.imitation_share, min(1, (rollouts + 1) / _WARM_UP)
    if done < start:
        return Lesson(warm * settings.imitation_learning_rate * (1 - 0.8 * done / start), 1.0, False)
    through = (done - start) / (1 - start)
    fading = max(0.0, 1 - through / settings.guidance_until) ** 2 if start and settings.guidance_until else 0.0
    return Lesson(warm * ppo_rate * (1 - 0.95 * through), settings.guidance * fading, True)


def frozen(network: Network) -> Network:
    twin = fresh_network(network.shape, 0)
    twin.load_state_dict(tensors_of(network))
    return twin.eval()


@dataclass
class Rival:
    """A past self, and the learner's recent score against it."""

    network: Network
    score: float = 0.5


@dataclass
class Pool:
    """Past selves. They join at even spaces through the run, and are met the more often the more they win."""

    rivals: list[Rival] = field(default_factory=list)
    snapshots: int = 0
    seated: int = -1
    """The place of the one being played."""

    @property
    def rival(self) -> Rival | None:
        return self.rivals[self.seated] if self.seated >= 0 else None

    def admit(self, network: Network, due: float) -> None:
        """`due` is how many would have joined by now, had they joined from the start."""
        if due >= self.snapshots:
            self.rivals.append(Rival(frozen(network)))
            self.snapshots = int(due) + 1

    def draw(self, rollouts: int, chance: np.random.Generator) -> None:
        if rollouts % _ROLLOUTS_A_RIVAL == 0:
            threats = np.array([(1.05 - rival.score) ** 3 for rival in self.rivals])
            self.seated = int(chance.choice(len(self.rivals), p=threats / threats.sum()))

    def note(self, score: float) -> None:
        if self.rival:
            self.rival.score += 0.2 * (score - self.rival.score)
