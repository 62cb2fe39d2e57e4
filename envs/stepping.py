"""The kernels that deal, step and report a batch of games."""

from typing import Annotated, Any

import numpy as np

from dreadfield.engine.deal.deal import PLAYER_LANE
from dreadfield.engine.deal.plan import Plan
from dreadfield.engine.jit.compiler import Doubles, FloatRows, IntRows, Ints, Masks, kernel, rule
from dreadfield.engine.jit.signatures import Array
from dreadfield.engine.rules.core.dice import below, random_bits, seed_stream
from dreadfield.engine.rules.flow.victory import score
from dreadfield.envs.draws import Ticket, draw
from dreadfield.envs.games import Game, awaits, move, outcome, over, start
from dreadfield.envs.observation.layout import Offsets
from dreadfield.envs.observation.observe import choice_of, write_observation

Flags = Annotated[np.ndarray[Any, np.dtype[np.bool_]], Array(np.bool_)]
DoubleRows = Annotated[np.ndarray[Any, np.dtype[np.float64]], Array(np.float64, 2)]

SEATS = ("red", "blue", "random")
_EITHER = SEATS.index("random")
_DRAWS_LANE = PLAYER_LANE + 2
TRAINING_SEEDS = 1 << 62
"""Environments deal seeds from here up, and matches below, so that no agent is judged on what it trained on."""


@kernel
def seed_games(games: list[Game], seeds: Ints) -> None:
    for number in range(len(games)):
        if seeds[number] >= 0:
            seed_stream(games[number].seeds, seeds[number], 0)


@rule
def _deal(
    game: Game, plans: list[Plan], scenarios: list[Ticket], opponents: list[Ticket], seed: int, seat: int
) -> None:
    seed_stream(game.draws, seed, _DRAWS_LANE)
    game.scenario = draw(scenarios, game.draws).slot
    opponent = draw(opponents, game.draws)
    game.opponent, game.alone, game.held = opponent.slot, opponent.nobody, False
    start(game, plans[game.scenario], seed, seat)


@kernel
def deal_games(
    games: list[Game],
    plans: list[Plan],
    scenarios: list[Ticket],
    opponents: list[Ticket],
    seat: int,
    chosen: Flags,
    given: int,
) -> None:
    """Each from the next seed of its stream, if `given` is negative."""
    for number in range(len(games)):
        if chosen[number]:
            game = games[number]
            seed = (random_bits(game.seeds) if given < 0 else given) | TRAINING_SEEDS
            _deal(game, plans, scenarios, opponents, seed, below(game.seeds, 2) if seat == _EITHER else seat)
            if game.alone:
                game.seat = game.state.to_move


@kernel
def first_illegal(games: list[Game], offsets: list[Offsets], actions: Ints) -> int:
    for number in range(len(games)):
        game = games[number]
        if not over(game) and choice_of(game.state, offsets[game.scenario], actions[number]) < 0:
            return number
    return -1


@kernel
def act(games: list[Game], offsets: list[Offsets], actions: Ints, illegal: Flags, finished: Flags) -> bool:
    """An illegal action becomes the first offer: "hold", where legal. Returns whether any game had finished already."""
    any_finished = False
    for number in range(len(games)):
        game = games[number]
        illegal[number], finished[number] = False, over(game)
        any_finished |= finished[number]
        if not finished[number]:
            choice = choice_of(game.state, offsets[game.scenario], actions[number])
            illegal[number] = choice < 0
            game.steps += 1
            move(game, max(0, choice))
    return any_finished


@kernel
def list_pairings(games: list[Game], pairings: IntRows) -> int:
    """Put each different scenario and opponent that a game awaits at the front of `pairings`, and return how many."""
    found = 0
    for game in games:
        game.held = False
        new = awaits(game, True) and not game.alone
        for place in range(found if new else 0):
            new &= pairings[place, 0] != game.scenario or pairings[place, 1] != game.opponent
        if new:
            pairings[found, 0], pairings[found, 1] = game.scenario, game.opponent
            found += 1
    return found


@kernel
def hold_others(games: list[Game], scenario: int, opponent: int) -> None:
    for game in games:
        game.held = game.scenario != scenario or game.opponent != opponent


@kernel
def report_on(
    games: list[Game],
    offsets: list[Offsets],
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
        state, side, game.held = game.state, game.seat, False
        if fresh_only and game.steps:
            continue
        potential = 0.0 if over(game) or not shaping else shaping * (score(state, side) - score(state, 1 - side))
        rewards[number] = outcome(state, side) + potential - game.potential if game.steps else 0.0
        if game.alone and not over(game) and state.to_move != side:
            game.seat, potential = state.to_move, -potential
        game.potential, ended[number] = potential, over(game)
        game.earned += rewards[number]
        stillborn += ended[number] and not game.steps
        write_observation(state, offsets[game.scenario], game.seat, observations[number], masks[number])
    return stillborn


@kernel
def tally(games: list[Game], numbers: Ints, results: DoubleRows) -> None:
    """For each numbered game: red's score, blue's, and the `Result`."""
    for place in range(len(numbers)):
        state = games[numbers[place]].state
        results[place, 0], results[place, 1], results[place, 2] = score(state, 0), score(state, 1), state.result
