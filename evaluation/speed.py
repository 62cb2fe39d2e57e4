"""How fast the environment and the bots run, and a checksum of what they do.

Rates are by the CPU time of this process, and the median of a few windows, so that a busy machine matters little.
"""

import hashlib
import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import gymnasium
import numpy as np

from dreadfield.agents import Bot
from dreadfield.engine import InputError, Scenario
from dreadfield.engine.jit.compiler import Ints, Masks, kernel
from dreadfield.engine.jit.records import new
from dreadfield.engine.model.state import Stream
from dreadfield.engine.rules.core.dice import below, seed_stream
from dreadfield.envs.versions import VERSIONS
from dreadfield.evaluation.running.arena import battle_seeds, play_pairs

BATCH = 64
_WINDOWS, _MOST_SECONDS = 3, 600
_CHECKED_STEPS, _CHECKED_PAIRS = 300, 16

Work = Callable[[], int]
"""Does a little, and returns how many steps or games that was."""


@kernel
def _pick_at_random(masks: Masks, player_rng: Stream, actions: Ints) -> None:
    for number in range(len(masks)):
        mask, legal = masks[number], 0
        for action in range(len(mask)):
            legal += mask[action]
        skip, action = below(player_rng, legal), 0
        while skip >= mask[action]:
            skip, action = skip - mask[action], action + 1
        actions[number] = action


def _environment(scenario: Scenario) -> Any:
    """The first version that can express it, so that a checksum outlives a new one. By its name it would warn."""
    return gymnasium.registry[next(version.name for version in VERSIONS if not version.lacks(scenario))]


class RandomPlay:
    """Random legal play against `random`: observations, masks, replies and resets included."""

    def __init__(self, seed: int) -> None:
        self._player_rng = new(Stream)
        seed_stream(self._player_rng, seed, 0)

    def actions(self, masks: Masks) -> Ints:
        actions = np.empty(len(masks), np.int64)
        _pick_at_random(masks, self._player_rng, actions)
        return actions


class BatchedPlay(RandomPlay):
    """Through `gym.make_vec`."""

    def __init__(self, scenario: Scenario, seed: int, count: int = BATCH, threads: int = 1) -> None:
        super().__init__(seed)
        self.envs = gymnasium.make_vec(
            _environment(scenario), count, scenario=scenario, opponent="random", threads=threads
        )
        self.observations, info = self.envs.reset(seed=seed)
        self.masks, self.rewards = info["action_mask"], np.zeros(count)

    def __call__(self) -> int:
        self.observations, self.rewards, _, _, info = self.envs.step(self.actions(self.masks))
        self.masks = info["action_mask"]
        return len(self.masks)

    def add_to(self, digest: Any) -> None:
        for array in (self.observations, self.masks, self.rewards):
            digest.update(array)


class SinglePlay(RandomPlay):
    """Through `gym.make`, with its usual wrappers."""

    def __init__(self, scenario: Scenario, seed: int) -> None:
        super().__init__(seed)
        self._env = gymnasium.make(_environment(scenario), scenario=scenario, opponent="random")
        self._info = self._env.reset(seed=seed)[1]

    def __call__(self) -> int:
        """One whole game."""
        steps, over = 0, False
        while not over:
            _, _, over, _, self._info = self._env.step(self.actions(self._info["action_mask"][None])[0])
            steps += 1
        self._info = self._env.reset()[1]
        return steps


def bot_games(scenario: Scenario, seed: int) -> Work:
    """Whole games of `tactician` against itself."""
    bot, seeds = Bot("tactician", seed), np.random.default_rng(seed)
    return lambda: sum(map(len, play_pairs(scenario, bot, bot, battle_seeds(int(seeds.integers(1 << 62)), 8))))


def rate(work: Work, seconds: float, clock: Callable[[], float] = time.process_time) -> float:
    """How much work is done a second, over about so many seconds. A first call, which may compile, is not timed."""
    work()
    rates = []
    for _ in range(_WINDOWS):
        done, start = 0, clock()
        while (spent := clock() - start) < seconds / _WINDOWS or not done:
            done += work()
        rates.append(done / spent)
    return statistics.median(rates)


def checksum(scenario: Scenario, seed: int) -> str:
    """Of a fixed amount of play: what random play sees, and all that `tactician` chooses. Tuning leaves it alone."""
    digest, play, bot = hashlib.sha256(), BatchedPlay(scenario, seed, 16), Bot("tactician", seed)
    for _ in range(_CHECKED_STEPS):
        play()
        play.add_to(digest)
    for games in play_pairs(scenario, bot, bot, battle_seeds(seed, _CHECKED_PAIRS)):
        for game in games:
            digest.update(np.array([*game.history[: game.decisions], game.state.result], np.int64).tobytes())
    return digest.hexdigest()[:16]


@dataclass(frozen=True)
class Speeds:
    env_steps_per_s: float
    single_steps_per_s: float
    bot_games_per_s: float
    train_steps_per_s: float | None
    checksum: str


def measure(scenario: Scenario, seed: int = 0, seconds: float = 2.0, train: bool = True) -> Speeds:
    """Each rate is taken over `seconds`, on one core. Timing training imports torch."""
    if not 0 < seconds <= _MOST_SECONDS:
        raise InputError(f"seconds must be above 0 and at most {_MOST_SECONDS}, not {seconds}")
    batched = BatchedPlay(scenario, seed)
    for _ in range(_CHECKED_STEPS):  # Games begin in step; let them drift apart, so that every phase is timed.
        batched()
    return Speeds(
        rate(batched, seconds),
        rate(SinglePlay(scenario, seed), seconds),
        rate(bot_games(scenario, seed), seconds),
        _training(scenario, seconds) if train else None,
        checksum(scenario, seed),
    )


def _training(scenario: Scenario, seconds: float) -> float:
    from dreadfield.training.speed import training_speed

    return training_speed(scenario, seconds)
