"""A run in progress: imitation, then PPO against the bots, then also against past selves."""

import math
import time
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import torch

from dreadfield.agents.loading import CHAMPION
from dreadfield.agents.neural.network import Network, Shape, fresh_network
from dreadfield.agents.neural.player import NeuralPlayer
from dreadfield.agents.neural.saved import Agent, load_agent, tensors_of
from dreadfield.engine import InputError, Scenario, load_scenario
from dreadfield.training.league import SELF, League
from dreadfield.training.learner import Learner, Lesson
from dreadfield.training.settings import Settings

_ROLLOUTS_A_RIVAL = 4
_WARM_UP = 8
_GAMES_A_BATCH = 96


@dataclass
class Rival:
    """A past self, and the learner's recent score against it."""

    network: Network
    score: float = 0.5


@dataclass
class Progress:
    steps: int = 0
    seconds: float = 0.0
    rollouts: int = 0
    snapshots: int = 0
    rival: int = -1
    """The place in the pool of the past self being played."""
    curve: list[dict[str, float]] = field(default_factory=list)


def frozen(network: Network) -> Network:
    twin = fresh_network(network.shape, 0)
    twin.load_state_dict(tensors_of(network))
    return twin.eval()


def first_network(settings: Settings) -> Network:
    if settings.start_from:
        return load_agent(CHAMPION if settings.start_from == "champion" else Path(settings.start_from)).network
    return fresh_network(
        Shape(settings.unit_width, settings.place_width, settings.prospect_width, settings.trunk_width, settings.blind),
        settings.seed,
    )


def scenarios_of(settings: Settings) -> list[Scenario]:
    return [load_scenario(source) for source in (settings.scenario, *settings.other_scenarios)]


def _fixtures(settings: Settings, scenarios: list[Scenario]) -> list[tuple[Scenario, str, int]]:
    bots = (1 - settings.self_play) / sum(settings.opponents.values())
    shares = [(scenarios[0], name, weight * bots) for name, weight in settings.opponents.items()]
    shares += [(scenarios[0], SELF, settings.self_play)]
    shares += [
        (other, "tactician", weight)
        for other, weight in zip(scenarios[1:], settings.other_scenarios.values(), strict=True)
    ]
    ends = np.cumsum([0] + [share for *_, share in shares])
    counts = np.diff(np.round(ends / ends[-1] * settings.games))
    return [
        (scenario, name, len(part))
        for (scenario, name, _), count in zip(shares, counts, strict=True)
        if count
        for part in np.array_split(np.arange(count), 1 if name == SELF else math.ceil(count / _GAMES_A_BATCH))
    ]


def _check_device(device: str) -> None:
    try:
        torch.zeros(1, device=device).item()
    except (RuntimeError, AssertionError, ImportError) as error:
        raise InputError(f"device {device!r} cannot be used: {str(error).splitlines()[0]:.120}") from None


class Run:
    def __init__(self, settings: Settings, scenarios: list[Scenario], network: Network) -> None:
        _check_device(settings.device)
        self.settings, self.scenarios, self.network = settings, scenarios, network
        self.league = League(_fixtures(settings, scenarios), settings.margin, settings.seed, settings.threads)
        self.learner = Learner(self.league, network, settings)
        self.progress, self.pool = Progress(), list[Rival]()

    @property
    def done(self) -> float:
        """The share of the run that is behind it."""
        settings, progress = self.settings, self.progress
        return min(1.0, progress.steps / settings.steps if settings.steps else progress.seconds / 60 / settings.minutes)

    @property
    def stage(self) -> str:
        if self.done < self.settings.imitation_share:
            return "imitation"
        return "self-play" if SELF in self.league.opponents and self.done >= self.settings.self_play_from else "ppo"

    def agent(self) -> Agent:
        made = {"steps": self.progress.steps, "seconds": round(self.progress.seconds, 1)}
        return Agent(
            frozen(self.network), self.settings.margin, made | {"settings": self.settings.model_dump(mode="json")}
        )

    def _lesson(self) -> Lesson:
        """Each stage's learning rate falls in a straight line, and the teacher's pull fades."""
        settings, start, warm = (
            self.settings,
            self.settings.imitation_share,
            min(1, (self.progress.rollouts + 1) / _WARM_UP),
        )
        if self.stage == "imitation":
            return Lesson(warm * settings.imitation_learning_rate * (1 - 0.8 * self.done / start), 1.0, False)
        through = (self.done - start) / (1 - start)
        fading = max(0.0, 1 - through / settings.guidance_until) ** 2 if start and settings.guidance_until else 0.0
        return Lesson(warm * settings.learning_rate * (1 - 0.95 * through), settings.guidance * fading, True)

    def seat_rival(self) -> None:
        if self.progress.rival >= 0:
            player = NeuralPlayer(SELF, Agent(self.pool[self.progress.rival].network), 0, temperature=0.5)
            self.league.batches[self.league.opponents.index(SELF)].opponent = player

    def _choose_rival(self, chance: np.random.Generator) -> None:
        """Selves join the pool at even spaces through the run, and are met the more often the more they win."""
        settings, progress = self.settings, self.progress
        if (
            SELF in self.league.opponents
            and self.stage != "imitation"
            and self.done * settings.pool >= progress.snapshots
        ):
            self.pool.append(Rival(frozen(self.network)))
            progress.snapshots = int(self.done * settings.pool) + 1
        if self.stage == "self-play" and progress.rollouts % _ROLLOUTS_A_RIVAL == 0:
            threats = np.array([(1.05 - rival.score) ** 3 for rival in self.pool])
            progress.rival = int(chance.choice(len(self.pool), p=threats / threats.sum()))
            self.seat_rival()

    def _take_scores(self) -> dict[str, float]:
        """The learner's latest scores: by opponent in the main scenario, and by name in the others."""
        league, scores = self.league, defaultdict[str, list[float]](list)
        for batch, opponent, results in zip(league.batches, league.opponents, league.results, strict=True):
            against = "tactician" if opponent == SELF and self.progress.rival < 0 else opponent
            scores[against if batch.scenario.name == self.scenarios[0].name else f"in {batch.scenario.name}"] += results
            results.clear()
        return {f"score/{name}": float(np.mean(results)) for name, results in scores.items() if results}

    def advance(self) -> dict[str, float]:
        """One rollout and its updates. Returns the new point of the learning curve."""
        began, progress = time.perf_counter(), self.progress
        chance = np.random.default_rng([self.settings.seed, 2, progress.rollouts])
        self._choose_rival(chance)
        point = self.learner.play_and_learn(self._lesson(), chance)
        point |= self._take_scores()
        if f"score/{SELF}" in point:
            self.pool[progress.rival].score += 0.2 * (point[f"score/{SELF}"] - self.pool[progress.rival].score)
        progress.steps += self.settings.rollout * self.league.num_envs
        progress.rollouts, progress.seconds = progress.rollouts + 1, progress.seconds + time.perf_counter() - began
        progress.curve.append({"steps": progress.steps} | {name: round(value, 4) for name, value in point.items()})
        return progress.curve[-1]
