"""What all the environments share: a batch of games against an opponent, stepped with no Python loop over them."""

import importlib
import math
from typing import Annotated, Any

import numpy as np
from gymnasium import spaces
from numba import types

from dreadfield.engine import Action, Battle, IllegalActionError, InputError
from dreadfield.engine.deal.plan import Plan
from dreadfield.engine.inputs.errors import quoted, suggest
from dreadfield.engine.jit.compiler import Doubles, FloatRows, Ints, Masks, kernel, rule
from dreadfield.engine.jit.records import new_array
from dreadfield.engine.rules.core.dice import below, random_bits, seed_stream
from dreadfield.engine.rules.flow.victory import score
from dreadfield.engine.scenario.loading import ScenarioLike, load_scenario
from dreadfield.envs.games import Game, Mover, move, outcome, over, position_of, start
from dreadfield.envs.observation.columns import BOUND
from dreadfield.envs.observation.observe import Layout, observe

Flags = Annotated[np.ndarray[Any, np.dtype[np.bool_]], types.boolean[::1]]

SEATS = ("red", "blue", "random")
MAX_GAMES = 1 << 16
NOT_PLAYING = "no battle is in progress; call reset()"
_EITHER = 2
REDEALS = 100
TRAINING_SEEDS = 1 << 62
"""Environments deal seeds from here up, and matches below, so that no agent is judged on what it trained on."""


def player_from(source: Any) -> Mover:
    """The one place where this folder looks up to `agents`, and only once an environment is made."""
    player: Mover = importlib.import_module("dreadfield.agents").load_player(source, 0)
    return player


def checked_count(name: str, count: Any, most: int) -> int:
    if not isinstance(count, int | np.integer) or not 1 <= int(count) <= most:
        raise InputError(f"{name} is a whole number from 1 to {most:,}, not {quoted(count)}")
    return int(count)


def as_indices(actions: Any, count: int) -> Ints:
    """Actions as the kernels take them."""
    try:
        given = np.asarray(actions.index if isinstance(actions, Action) else actions)
    except ValueError:  # A ragged list.
        given = np.empty(0)
    if given.dtype.kind not in "iu" or given.size != count:
        raise InputError(f"expected {count} whole number(s) as the action, not {quoted(actions)}")
    return given.astype(np.int64).ravel()


@rule
def _deal_next(game: Game, plan: Plan, seat: int) -> None:
    seed = random_bits(game.seeds) | TRAINING_SEEDS
    start(game, plan, seed, below(game.seeds, 2) if seat == _EITHER else seat)


@kernel
def _seed(games: list[Game], seeds: Ints) -> None:
    for number in range(len(games)):
        if seeds[number] >= 0:
            seed_stream(games[number].seeds, seeds[number], 0)


@kernel
def _deal(games: list[Game], plan: Plan, seat: int, chosen: Flags) -> None:
    for number in range(len(games)):
        if chosen[number]:
            _deal_next(games[number], plan, seat)


@kernel
def _first_illegal(games: list[Game], actions: Ints) -> int:
    for number in range(len(games)):
        if not over(games[number]) and position_of(games[number].state, actions[number]) < 0:
            return number
    return -1


@kernel
def _act(games: list[Game], plan: Plan, seat: int, actions: Ints, illegal: Flags) -> None:
    """A finished game starts anew instead. An illegal action becomes the first offer: "hold", where legal."""
    for number in range(len(games)):
        game = games[number]
        illegal[number] = False
        if over(game):
            _deal_next(game, plan, seat)
        else:
            choice = position_of(game.state, actions[number])
            illegal[number] = choice < 0
            game.steps += 1
            move(game, max(0, choice))


@kernel
def _report(
    games: list[Game],
    plan: Plan,
    shaping: float,
    fresh_only: bool,
    observations: FloatRows,
    masks: Masks,
    rewards: Doubles,
    ended: Flags,
) -> int:
    """Returns how many games were over before the learner had a move."""
    stillborn = 0
    for number in range(len(games)):
        game = games[number]
        state, side = game.state, game.seat
        if fresh_only and game.steps:
            continue
        observe(state, plan, side, observations[number], masks[number])
        potential = 0.0 if over(game) or not shaping else shaping * (score(state, side) - score(state, 1 - side))
        rewards[number] = outcome(state, side) + potential - game.potential if game.steps else 0.0
        game.potential, ended[number] = potential, over(game)
        game.earned += rewards[number]
        stillborn += ended[number] and not game.steps
    return stillborn


class Report:
    """Fresh arrays for one step: SB3 and Gymnasium both keep what they are given."""

    __slots__ = ("ended", "illegal", "masks", "observations", "rewards")

    def __init__(self, count: int, width: int, actions: int) -> None:
        self.observations, self.masks = np.empty((count, width), np.float32), np.empty((count, actions), np.int8)
        self.rewards, self.ended, self.illegal = np.zeros(count), np.zeros(count, np.bool_), np.zeros(count, np.bool_)


class Batch:
    def __init__(
        self, count: int, scenario: ScenarioLike, opponent: Any, seat: str, shaping: float, strict: bool, rules: Any
    ) -> None:
        if seat not in SEATS:
            raise InputError(f"there is no seat {seat!r}; {suggest(str(seat), SEATS)}")
        if not isinstance(shaping, int | float | np.number) or not math.isfinite(shaping):
            raise InputError(f"shaping is the reward for a point of lead, such as 0.002, not {quoted(shaping)}")
        count = checked_count("num_envs", count, MAX_GAMES)
        self.scenario, self.opponent = load_scenario(scenario, rules), player_from(opponent)
        self.seat, self.shaping, self.strict = SEATS.index(seat), float(shaping), strict
        self.layout, self.games = Layout.of(self.scenario), new_array(Game, count)
        self.width, self.actions = self.layout.width, len(self.layout.action_names())
        self.observation_space = spaces.Box(-BOUND, BOUND, (self.width,), np.float32)
        self.action_space: spaces.Discrete[np.int64] = spaces.Discrete(self.actions)

    def blank(self) -> Report:
        return Report(len(self.games), self.width, self.actions)

    def battle(self, number: int) -> Battle:
        """A copy of one game, with an empty log."""
        return Battle.of(self.scenario, self.games[number].state, int(self.games[number].seed)).copy()

    def seed(self, seeds: Ints) -> None:
        """A negative seed leaves a game's stream of battles as it is."""
        _seed(self.games, seeds)

    def reset(self, report: Report, chosen: Flags) -> None:
        """Deal the chosen games anew, and write their rows of the report."""
        _deal(self.games, self.scenario.plan, self.seat, chosen)
        self._reply(self.games, report, slice(None), True)

    def look(self, report: Report) -> None:
        _report(
            self.games,
            self.scenario.plan,
            self.shaping,
            False,
            report.observations,
            report.masks,
            report.rewards,
            report.ended,
        )

    def check(self, actions: Any) -> Ints:
        """Actions as the kernel takes them. In strict mode an illegal one raises before any game moves."""
        indices = as_indices(actions, len(self.games))
        if self.strict and (number := _first_illegal(self.games, indices)) >= 0:
            raise IllegalActionError(f"action {indices[number]} is not legal now, in environment {number}")
        return indices

    def step(self, actions: Ints, report: Report, part: slice = slice(None)) -> None:
        """Parts of a batch are independent, so threads may step one each."""
        games = self.games[part]
        _act(games, self.scenario.plan, self.seat, actions[part], report.illegal[part])
        self._reply(games, report, part, False)

    def _reply(self, games: list[Game], report: Report, part: slice, fresh_only: bool) -> None:
        plan, ended = self.scenario.plan, report.ended[part]
        for _ in range(REDEALS):
            self.opponent.take_turns(self.scenario, games, True)
            if not _report(
                games,
                plan,
                self.shaping,
                fresh_only,
                report.observations[part],
                report.masks[part],
                report.rewards[part],
                ended,
            ):
                return
            _deal(games, plan, self.seat, ended & (np.asarray(games)["steps"] == 0))
            fresh_only = True
        raise InputError(f"in {self.scenario.name!r} the battle ends before the learner has any choice to make")
