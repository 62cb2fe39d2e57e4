"""The games that a learner trains in: several scenarios and opponents, as one SB3 `VecEnv`."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import numpy as np
from gymnasium import spaces
from stable_baselines3.common.monitor import Monitor
from stable_baselines3.common.vec_env.base_vec_env import VecEnv, VecEnvIndices, VecEnvStepReturn

from dreadfield.agents import Bot
from dreadfield.agents.neural.features import input_width, with_foresight
from dreadfield.agents.neural.network import Network
from dreadfield.agents.neural.player import NeuralPlayer
from dreadfield.agents.neural.saved import Agent
from dreadfield.agents.tactics.judge import pick
from dreadfield.agents.tactics.mind import Mind
from dreadfield.engine import Scenario, load_scenario
from dreadfield.engine.jit.compiler import Doubles, FloatRows, Masks, kernel
from dreadfield.engine.rules.flow.victory import score
from dreadfield.envs.batch import Batch, Report, as_indices
from dreadfield.envs.games import Game, outcome, over
from dreadfield.envs.observation.columns import BOUND
from dreadfield.envs.observation.layout import alike
from dreadfield.training.settings import Settings

SELF = "self"
UNMARKED = -1e6
_GAMES_A_BATCH = 96


@dataclass(frozen=True)
class _Fixture:
    """A batch of games in one scenario against one opponent."""

    scenario: int
    opponent: str
    games: int


def _fixtures(settings: Settings) -> list[_Fixture]:
    bots = (1 - settings.self_play) / sum(settings.opponents.values())
    shares = [(0, name, weight * bots) for name, weight in settings.opponents.items()]
    shares += [(0, SELF, settings.self_play)]
    shares += [(number, "tactician", weight) for number, weight in enumerate(settings.other_scenarios.values(), 1)]
    ends = np.cumsum([0] + [share for *_, share in shares])
    counts = np.diff(np.round(ends / ends[-1] * settings.games))
    return [
        _Fixture(scenario, name, len(part))
        for (scenario, name, _), count in zip(shares, counts, strict=True)
        if count
        for part in np.array_split(np.arange(count), 1 if name == SELF else math.ceil(count / _GAMES_A_BATCH))
    ]


@kernel
def _mark(games: list[Game], mind: Mind, marks: FloatRows) -> None:
    for number in range(len(games)):
        state = games[number].state
        pick(state, mind, games[number].seats[0].player_rng)
        for action in range(marks.shape[1]):
            marks[number, action] = UNMARKED
        for choice in range(state.offer_count):
            if state.offers[choice].index < marks.shape[1]:  # The network has no actions for a scenario's own powers.
                marks[number, state.offers[choice].index] = max(UNMARKED / 2, mind.marks[choice])


@kernel
def _close_books(games: list[Game], margin: float, rewards: Doubles, scores: Doubles) -> None:
    """The environment's shaping takes the lead back at the end. Here the learner keeps it."""
    for number in range(len(games)):
        game = games[number]
        if over(game):
            lead = margin * (score(game.state, game.seat) - score(game.state, 1 - game.seat))
            rewards[number] += lead
            game.earned += lead
            scores[number] = (1 + outcome(game.state, game.seat)) / 2


class League(VecEnv):
    """The games that the settings ask for. An observation is the environment's, with the network's foresight added.

    The games meant for self-play are against `tactician` until a rival is seated.
    """

    render_mode = None

    def __init__(self, settings: Settings, scenarios: list[Scenario] | None = None) -> None:
        """`scenarios` stand in for those that the settings name."""
        self.settings, self._fixtures = settings, _fixtures(settings)
        self.scenarios = scenarios or [load_scenario(one) for one in (settings.scenario, *settings.other_scenarios)]
        self._opponents = [fixture.opponent for fixture in self._fixtures]
        self._bots = [Bot("tactician" if name == SELF else name, 0) for name in self._opponents]
        twins = alike([self.scenarios[fixture.scenario] for fixture in self._fixtures])
        self.batches = [
            Batch(fixture.games, twin, bot, "random", settings.margin, False, None, whole=False)
            for fixture, twin, bot in zip(self._fixtures, twins, self._bots, strict=True)
        ]
        first, ends = self.batches[0], np.cumsum([fixture.games for fixture in self._fixtures])
        inputs = spaces.Box(-BOUND, BOUND, (input_width(first.layout),), np.float32)
        super().__init__(int(ends[-1]), inputs, first.action_space)
        self.layout, self._teachers = first.layout, [Bot("tactician").mind() for _ in self.batches]
        self._pool = ThreadPoolExecutor(settings.threads) if settings.threads > 1 else None
        self.rows = [slice(end - fixture.games, end) for end, fixture in zip(ends, self._fixtures, strict=True)]
        self._tallies = np.zeros((len(self.batches), 2))
        """For each batch, the sum of the learner's scores and their number, since they were last taken."""
        self.marks: list[FloatRows] | None = None
        """While it is a list, each step adds `tactician`'s judgement of the actions that the learner chose from."""
        self._has_rival = self._carrying_on = False
        self.seed(settings.seed)

    @property
    def has_self_play(self) -> bool:
        return SELF in self._opponents

    def seat_rival(self, network: Network | None) -> None:
        """Say who plays the games meant for self-play."""
        if self.has_self_play:
            number, self._has_rival = self._opponents.index(SELF), network is not None
            rival = NeuralPlayer(SELF, Agent(network).weights(), 0, temperature=0.5) if network else self._bots[number]
            self.batches[number].set_opponent(rival, at_once=True)

    def take_scores(self) -> dict[str, float]:
        """The learner's mean scores since the last call: by opponent in the main scenario, and by name in others."""
        tallies = defaultdict[str, Any](int)
        for fixture, tally in zip(self._fixtures, self._tallies, strict=True):
            against = "tactician" if fixture.opponent == SELF and not self._has_rival else fixture.opponent
            tallies[f"in {self.scenarios[fixture.scenario].name}" if fixture.scenario else against] += tally
        self._tallies = np.zeros_like(self._tallies)
        return {name: float(total / games) for name, (total, games) in tallies.items() if games}

    def seed(self, seed: int | None = None) -> Sequence[int]:
        seeds = np.random.default_rng(None if seed is None else [seed, 1]).integers(1 << 63, size=self.num_envs)
        for batch, rows in zip(self.batches, self.rows, strict=True):
            batch.seed(seeds[rows])
        return [int(one) for one in seeds]

    def carry_on(self) -> None:
        """Let the next `reset` keep the games as they stand, since `learn` begins with one."""
        self._carrying_on = True

    def _each_batch(self, work: Callable[[int, Report], object]) -> FloatRows:
        """Fill a fresh report, a batch to a thread, and return the network's inputs."""
        self._report = report = Report(self.num_envs, self.batches[0].width, self.batches[0].actions)
        inputs = np.empty((self.num_envs, input_width(self.layout)), np.float32)

        def fill(number: int) -> None:
            games, part = self.batches[number].games, report[self.rows[number]]
            work(number, part)
            with_foresight(self.layout, games, np.arange(len(games)), part.observations, inputs[self.rows[number]])

        list((self._pool.map if self._pool else map)(fill, range(len(self.batches))))
        return inputs

    def reset(self) -> FloatRows:
        # On no games, so that it compiles now, before a run's clock starts.
        _mark(self.batches[0].games[:0], self._teachers[0], np.empty((0, 0), np.float32))
        carrying_on, self._carrying_on = self._carrying_on, False
        if carrying_on:
            return self._each_batch(lambda number, part: self.batches[number].look(part))
        return self._each_batch(lambda number, part: self.batches[number].reset(part, np.ones_like(part.ended)))

    def step_async(self, actions: Any) -> None:
        self._actions = as_indices(actions, self.num_envs)

    def step_wait(self) -> VecEnvStepReturn:
        rewards, ended = np.empty(self.num_envs, np.float32), np.empty(self.num_envs, np.bool_)
        infos: list[dict[str, Any]] = [{} for _ in range(self.num_envs)]
        if self.marks is not None:
            self.marks.append(np.empty(self._report.masks.shape, np.float32))

        def step(number: int, part: Report) -> None:
            batch, rows, scores = self.batches[number], self.rows[number], np.empty(len(part.ended))
            if self.marks is not None:
                _mark(batch.games, self._teachers[number], self.marks[-1][rows])
            batch.step(self._actions[rows], part)
            _close_books(batch.games, self.settings.margin, earned := part.rewards, scores)
            rewards[rows], ended[rows] = earned, part.ended
            if ended[rows].any():
                for place in np.flatnonzero(ended[rows]):
                    game = batch.games[place]
                    infos[rows.start + place]["episode"] = {"r": float(game.earned), "l": int(game.steps)}
                    self._tallies[number] += scores[place], 1
                batch.reset(part, ended[rows])

        return self._each_batch(step), rewards, ended, infos

    def action_masks(self) -> Masks:
        return self._report.masks

    def env_method(self, method_name: str, *args: Any, indices: VecEnvIndices = None, **kwargs: Any) -> Any:
        return getattr(self, method_name)(*args, **kwargs)

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        return [getattr(self, attr_name)] * self.num_envs

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        setattr(self, attr_name, value)

    def env_is_wrapped(self, wrapper_class: type, indices: VecEnvIndices = None) -> list[bool]:
        """It reports finished games as a `Monitor` does."""
        return [wrapper_class is Monitor] * self.num_envs

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown()
