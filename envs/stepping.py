"""The kernels that deal, step and report a batch of games."""

from typing import Annotated, Any

import numpy as np

from dreadfield.engine.deal.deal import PLAYER_LANE
from dreadfield.engine.deal.plan import Plan
from dreadfield.engine.jit.compiler import FloatRows, Floats, IntRows, Ints, Mask, Masks, kernel, rule
from dreadfield.engine.jit.records import Bits, Record
from dreadfield.engine.jit.signatures import Array
from dreadfield.engine.model.enums import Result, Side
from dreadfield.engine.rules.core.dice import below, random_bits, seed_stream
from dreadfield.engine.rules.flow.victory import score
from dreadfield.engine.scenario.loading import HELD_OUT
from dreadfield.envs.draws import Ticket, draw
from dreadfield.envs.games import Game, awaits, move, outcome, over, start
from dreadfield.envs.observation.cache import forget
from dreadfield.envs.observation.layout import Offsets
from dreadfield.envs.observation.observe import choice_of, write_observation
from dreadfield.envs.prefetching import prefetch_next

Flags = Annotated[np.ndarray[Any, np.dtype[np.bool_]], Array(np.bool_)]

SEATS = ("red", "blue", "random")
_EITHER = SEATS.index("random")
_DRAWS_LANE = PLAYER_LANE + 2
TRAINING_SEEDS = HELD_OUT.stop
"""Environments deal seeds from here up, and matches below, so that no agent is judged on what it trained on."""


class Outcome(Record):
    """What a step tells of one game, besides its observation and mask."""

    reward: float
    ended: bool
    illegal: bool
    to_move: Bits
    result: Result
    red: float
    blue: float
    """The scores, once it has ended."""


@kernel
def seed_games(games: list[Game], seeds: Ints) -> None:
    for number in range(len(games)):
        if seeds[number] >= 0:
            seed_stream(games[number].seeds, seeds[number], 0)


@rule
def _deal(
    game: Game, plans: list[Plan], scenarios: list[Ticket], opponents: list[Ticket], seat: int, given: int
) -> None:
    """From the next seed of the game's stream, if `given` is negative."""
    seed = (random_bits(game.seeds) if given < 0 else given) | TRAINING_SEEDS
    side = below(game.seeds, 2) if seat == _EITHER else seat
    seed_stream(game.draws, seed, _DRAWS_LANE)
    game.scenario = draw(scenarios, game.draws).slot
    opponent = draw(opponents, game.draws)
    game.opponent, game.alone, game.held, game.unreported = opponent.slot, opponent.nobody, False, True
    start(game, plans[game.scenario], seed, side)
    if game.alone:
        game.seat = game.state.to_move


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
    for number in range(len(games)):
        if chosen[number]:
            _deal(games[number], plans, scenarios, opponents, seat, given)


@kernel
def first_illegal(games: list[Game], offsets: list[Offsets], actions: Ints) -> int:
    for number in range(len(games)):
        game = games[number]
        if not over(game) and choice_of(game.state, offsets[game.scenario], actions[number]) < 0:
            return number
    return -1


@rule
def _needs_no_reply(game: Game) -> bool:
    """A game that was over before the learner's first move is left for the batch to deal again."""
    return game.steps > 0 if over(game) else game.alone or game.state.to_move == game.seat


@kernel
def step_games(
    games: list[Game],
    plans: list[Plan],
    scenarios: list[Ticket],
    opponents: list[Ticket],
    seat: int,
    offsets: list[Offsets],
    shaping: float,
    actions: Ints,
    outcomes: list[Outcome],
    observations: FloatRows,
    masks: Masks,
) -> bool:
    """Play each action, or deal a finished game anew. An illegal one becomes the first offer: "hold", where legal.

    A game that awaits no opponent is reported at once, while it is in the cache. Returns whether any is not.
    """
    waiting = False
    for number in range(len(games)):
        game, choice = games[number], 0
        prefetch_next(games, number)
        if over(game):
            _deal(game, plans, scenarios, opponents, seat, -1)
        else:
            choice = choice_of(game.state, offsets[game.scenario], actions[number])
            game.steps += 1
            move(game, max(0, choice))
        outcomes[number].illegal, game.unreported = choice < 0, True
        if _needs_no_reply(game):
            _report(game, offsets[game.scenario], shaping, outcomes[number], observations[number], masks[number])
        waiting |= game.unreported
    return waiting


@kernel
def mark_unreported(games: list[Game]) -> None:
    """Their states may have been loaded from elsewhere, so their caches are dropped."""
    for game in games:
        game.unreported = True
        forget(game.cache)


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


@rule
def _report(game: Game, offsets: Offsets, shaping: float, told: Outcome, cells: Floats, mask: Mask) -> None:
    state, side, game.unreported = game.state, game.seat, False
    potential = 0.0 if over(game) or not shaping else shaping * (score(state, side) - score(state, 1 - side))
    told.reward = outcome(state, side) + potential - game.potential if game.steps else 0.0
    if game.alone and not over(game) and state.to_move != side:
        game.seat, potential = state.to_move, -potential
    game.potential, told.ended, told.to_move, told.result = potential, over(game), game.seat, state.result
    told.red, told.blue = (score(state, Side.RED), score(state, Side.BLUE)) if over(game) else (0.0, 0.0)
    game.earned += told.reward
    write_observation(state, game.cache, offsets, game.seat, cells, mask)


@kernel
def report_on(
    games: list[Game],
    offsets: list[Offsets],
    shaping: float,
    outcomes: list[Outcome],
    observations: FloatRows,
    masks: Masks,
) -> int:
    """The games that are unreported. Returns how many were over before the learner had a move."""
    stillborn = 0
    for number in range(len(games)):
        game = games[number]
        game.held = False
        if game.unreported:
            prefetch_next(games, number)
            _report(game, offsets[game.scenario], shaping, outcomes[number], observations[number], masks[number])
            stillborn += over(game) and not game.steps
    return stillborn
