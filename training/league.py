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

from dreadfield.agents import Bot, Player, load_player
from dreadfield.agents.loading import BUILT_IN_PLAYERS, saved_agent_in
from dreadfield.agents.neural.features import InputLayout, effects_start, extend, input_width
from dreadfield.agents.neural.network import Network
from dreadfield.agents.neural.packing import Packed
from dreadfield.agents.neural.player import NeuralPlayer
from dreadfield.agents.neural.saved import Agent
from dreadfield.agents.neural.teaching import close_books, explore, mark_actions
from dreadfield.engine import InputError, Scenario, load_scenario
from dreadfield.engine.jit.compiler import Doubles, FloatRows, Floats, Ints, Masks
from dreadfield.envs.arguments import as_indices
from dreadfield.envs.batch import Batch
from dreadfield.envs.observation.columns import BOUND
from dreadfield.envs.report import Report
from dreadfield.training.settings import Settings

SELF = "self"
_GAMES_A_BATCH = 96
_BATTLES_A_WORLD = 32
"""Beside a battle that is learnt from, a world is cheap to load. And one that stays long is learnt by heart."""

Explorer = Callable[[FloatRows, Doubles], tuple[Ints, Floats, Floats] | None]
"""From the games' latest inputs and a lot for each, to their actions, values, and the logs of the actions' chances."""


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


def _opponent(name: str) -> Player:
    if name not in (SELF, *BUILT_IN_PLAYERS) and not saved_agent_in(name):
        raise InputError(f"opponents: there is no agent's folder called {name!r}")
    return load_player("tactician" if name == SELF else name, 0)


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
        players = {name: _opponent(name) for name in set(self._opponents)}
        self._players, self.layout = [players[name] for name in self._opponents], InputLayout.holding(self.scenarios)
        self.batches = [
            Batch(
                fixture.games,
                self.scenarios[fixture.scenario],
                player,
                "random",
                settings.margin,
                False,
                None,
                layout=self.layout,
            )
            for fixture, player in zip(self._fixtures, self._players, strict=True)
        ]
        for batch in self.batches:
            batch.shelf.stay = min(batch.shelf.stay, _BATTLES_A_WORLD)
        first, ends = self.batches[0], np.cumsum([fixture.games for fixture in self._fixtures])
        inputs = spaces.Box(-BOUND, BOUND, (input_width(self.layout),), np.float32)
        super().__init__(int(ends[-1]), inputs, first.action_space)
        self._teachers = [Bot("tactician").mind() for _ in self.batches]
        self._pool = ThreadPoolExecutor(settings.threads_each) if settings.threads_each > 1 else None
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
            rival = (
                NeuralPlayer(SELF, Agent(network).weights(), 0, temperature=0.5) if network else self._players[number]
            )
            self.batches[number].set_opponent(rival, at_once=True)

    @property
    def chief_opponent(self) -> Player:
        return _opponent(max(self.settings.opponents, key=self.settings.opponents.__getitem__))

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

    def carry_on(self, wanted: bool = True) -> None:
        """Let the next `reset` keep the games as they stand, since `learn` begins with one."""
        self._carrying_on = wanted

    def _each_batch(self, work: Callable[[int, Report], object]) -> FloatRows:
        """Fill a fresh report, a batch to a thread, and return the network's inputs."""
        self._report = report = Report(self.num_envs, input_width(self.layout), self.layout.actions)

        def fill(number: int) -> None:
            games, part = self.batches[number].games, report[self.rows[number]]
            work(number, part)
            extend(self.layout, games, np.arange(len(games)), part.observations)

        self._for_each_batch(fill)
        return report.observations

    def _for_each_batch(self, work: Callable[[int], object]) -> None:
        list((self._pool.map if self._pool else map)(work, range(len(self.batches))))

    def explorer(self, network: Network) -> Explorer:
        """The network as it is now, compiled: on a CPU that is several times as fast as torch."""
        packed, batch, width = Packed(Agent(network).weights()), self.batches[0], effects_start(self.layout)
        workspaces = [packed.workspace(batch.scenario_of(batch.games[0]))[:3] for _ in self.batches]

        def draw(inputs: FloatRows, lots: Doubles) -> tuple[Ints, Floats, Floats] | None:
            if not np.may_share_memory(inputs, self._report.observations):  # A wrapper has changed them.
                return None
            actions, (values, logs) = np.empty(len(lots), np.int64), np.empty((2, len(lots)), np.float32)

            def work(number: int) -> None:
                rows, games = self.rows[number], self.batches[number].games
                drawn = actions[rows], values[rows], logs[rows]
                explore(*workspaces[number], games, inputs[rows], width, lots[rows], *drawn)

            self._for_each_batch(work)
            return actions, values, logs

        return draw

    def reset(self) -> FloatRows:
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
                mark_actions(batch.games, self._teachers[number], self.marks[-1][rows])
            batch.step(self._actions[rows], part)
            close_books(batch.games, self.settings.margin, earned := part.rewards, scores)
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
