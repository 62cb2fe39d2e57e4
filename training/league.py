"""The games that a learner trains in: several scenarios and opponents, as one SB3 `VecEnv`."""

import copy
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import astuple
from typing import Any

import numpy as np
from gymnasium import spaces
from stable_baselines3.common.vec_env.base_vec_env import VecEnv, VecEnvIndices, VecEnvStepReturn

from dreadfield.agents import Bot
from dreadfield.agents.neural.features import input_width, with_foresight
from dreadfield.agents.tactics.judge import pick
from dreadfield.agents.tactics.mind import Mind
from dreadfield.engine import Scenario
from dreadfield.engine.jit.compiler import Doubles, FloatRows, Masks, kernel
from dreadfield.engine.model.verbs import action_starts
from dreadfield.engine.rules.flow.victory import score
from dreadfield.envs.batch import Batch, Report
from dreadfield.envs.games import Game, outcome, over
from dreadfield.envs.observation.columns import BOUND
from dreadfield.envs.observation.observe import Layout

SELF = "self"
UNMARKED = -1e6


def padded(scenarios: list[Scenario]) -> list[Scenario]:
    """The same scenarios with one layout, the largest, so that their observations stack."""
    layout = Layout(*map(int, np.max([astuple(Layout.of(scenario)) for scenario in scenarios], axis=0)))
    twins = [Scenario(scenario.resolved()) for scenario in scenarios]
    for plan in (twin.plan for twin in twins):
        plan.unit_slots, plan.site_slots, plan.mine_slots = astuple(layout)
        plan.start.action_starts[:] = action_starts(layout.unit_slots, layout.site_slots)
    return twins


@kernel
def _mark(games: list[Game], mind: Mind, marks: FloatRows) -> None:
    for number in range(len(games)):
        state = games[number].state
        pick(state, mind, games[number].seats[0].player_rng)
        for action in range(marks.shape[1]):
            marks[number, action] = UNMARKED
        for choice in range(state.offer_count):
            marks[number, state.offers[choice].index] = max(UNMARKED / 2, mind.marks[choice])


@kernel
def _close_books(games: list[Game], margin: float, rewards: Doubles, scores: Doubles) -> None:
    """The environment's shaping takes the lead back at the end. Here the learner keeps it."""
    for number in range(len(games)):
        game = games[number]
        if over(game):
            rewards[number] += margin * (score(game.state, game.seat) - score(game.state, 1 - game.seat))
            scores[number] = (1 + outcome(game.state, game.seat)) / 2


def _part_of(report: Report, rows: slice) -> Report:
    part = copy.copy(report)
    for name in Report.__slots__:
        setattr(part, name, getattr(report, name)[rows])
    return part


class League(VecEnv):
    """`fixtures` gives each scenario and opponent its number of games. Those against SELF start against `tactician`."""

    render_mode = None

    def __init__(self, fixtures: list[tuple[Scenario, str, int]], margin: float, seed: int, threads: int) -> None:
        scenarios, self.opponents, counts = (
            padded([f[0] for f in fixtures]),
            [f[1] for f in fixtures],
            [f[2] for f in fixtures],
        )
        self.batches = [
            Batch(count, scenario, "tactician" if opponent == SELF else opponent, "random", margin, False, None)
            for scenario, opponent, count in zip(scenarios, self.opponents, counts, strict=True)
        ]
        first, ends = self.batches[0], np.cumsum(counts)
        inputs = spaces.Box(-BOUND, BOUND, (input_width(first.layout),), np.float32)
        super().__init__(int(ends[-1]), inputs, first.action_space)
        self.layout, self.margin, self._teachers = first.layout, margin, [Bot("tactician").mind() for _ in fixtures]
        self._pool = ThreadPoolExecutor(threads) if threads > 1 else None
        self.rows = [slice(end - count, end) for end, count in zip(ends, counts, strict=True)]
        self.results: list[list[float]] = [[] for _ in fixtures]
        """The learner's scores in each fixture, since they were last taken."""
        self.marks: list[FloatRows] | None = None
        """While it is a list, each step adds `tactician`'s judgement of the actions that the learner chose from."""
        seeds = np.random.default_rng([seed, 1]).integers(1 << 63, size=self.num_envs)
        for batch, rows in zip(self.batches, self.rows, strict=True):
            batch.seed(seeds[rows])

    def _each_batch(self, work: Callable[[int, Report], object]) -> FloatRows:
        """Fill a fresh report, a batch to a thread, and return the network's inputs."""
        self._report = report = Report(self.num_envs, self.batches[0].width, self.batches[0].actions)
        inputs = np.empty((self.num_envs, input_width(self.layout)), np.float32)

        def fill(number: int) -> None:
            games, part = self.batches[number].games, _part_of(report, self.rows[number])
            work(number, part)
            with_foresight(self.layout, games, np.arange(len(games)), part.observations, inputs[self.rows[number]])

        list((self._pool.map if self._pool else map)(fill, range(len(self.batches))))
        return inputs

    def reset(self) -> FloatRows:
        return self._each_batch(lambda number, part: self.batches[number].reset(part, np.ones_like(part.ended)))

    def look(self) -> FloatRows:
        return self._each_batch(lambda number, part: self.batches[number].look(part))

    def step_async(self, actions: Any) -> None:
        self._actions = actions.astype(np.int64)

    def step_wait(self) -> VecEnvStepReturn:
        rewards, ended = np.empty(self.num_envs, np.float32), np.empty(self.num_envs, np.bool_)
        if self.marks is not None:
            self.marks.append(np.empty(self._report.masks.shape, np.float32))

        def step(number: int, part: Report) -> None:
            batch, rows, scores = self.batches[number], self.rows[number], np.empty(len(part.ended))
            if self.marks is not None:
                _mark(batch.games, self._teachers[number], self.marks[-1][rows])
            batch.step(self._actions[rows], part)
            _close_books(batch.games, self.margin, part.rewards, scores)
            rewards[rows], ended[rows] = part.rewards, part.ended
            if part.ended.any():
                self.results[number] += scores[part.ended].tolist()
                batch.reset(part, ended[rows])

        return self._each_batch(step), rewards, ended, [{}] * self.num_envs

    def action_masks(self) -> Masks:
        return self._report.masks

    def env_method(self, method_name: str, *args: Any, indices: VecEnvIndices = None, **kwargs: Any) -> Any:
        return getattr(self, method_name)(*args, **kwargs)

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        return [getattr(self, attr_name)] * self.num_envs

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        setattr(self, attr_name, value)

    def env_is_wrapped(self, wrapper_class: type, indices: VecEnvIndices = None) -> list[bool]:
        return [False] * self.num_envs

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown()
