"""Playing paired games between two players."""

import itertools
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from dreadfield.agents import Player
from dreadfield.agents.bots import finish_if_bots
from dreadfield.engine import Scenario
from dreadfield.engine.jit.compiler import Ints
from dreadfield.engine.jit.records import new_array
from dreadfield.engine.model.enums import Result
from dreadfield.engine.scenario.loading import HELD_OUT, Worlds
from dreadfield.envs.games import Doctrine, Game, find_waiting, start_games

FREE = Doctrine()
_PAIRS_AT_ONCE = 128


def battle_seeds(seed: int, pairs: int, first: int = 0) -> list[int]:
    """Pairs `first` onward of a match. They are held out: no environment deals them."""
    return [int(n) for n in np.random.default_rng([seed, 0]).integers(HELD_OUT.stop, size=first + pairs)[first:]]


def play_out(scenario: Scenario, games: list[Game], first: Player, second: Player) -> None:
    """Finish games in which `first` has `Game.seat`."""
    finish_if_bots(games, first, second)
    waiting = np.empty(len(games), np.int64)
    while True:
        first.take_turns(scenario, games, False)
        second.take_turns(scenario, games, True)
        if not find_waiting(games, False, waiting):
            first.forget_finished(games)
            return


def by_scenario(scenario: Scenario, seeds: Ints) -> Iterator[tuple[Scenario, slice]]:
    """A player is asked about the games of one scenario at a time, and in `worlds` each seed has its own."""
    if not isinstance(scenario, Worlds):
        yield scenario, slice(None)
        return
    for start, end in itertools.pairwise([0, *(np.flatnonzero(np.diff(seeds)) + 1), len(seeds)]):
        yield scenario.for_seed(int(seeds[start])), slice(start, end)


def deal_games(scenario: Scenario, seeds: Ints, seats: Ints, doctrines: tuple[Doctrine, Doctrine]) -> list[Game]:
    """A new game for each seed. The first doctrine binds the seat given for it."""
    return deal_into(new_array(Game, len(seeds)), scenario, seeds, seats, doctrines)


def deal_into(
    games: list[Game], scenario: Scenario, seeds: Ints, seats: Ints, doctrines: tuple[Doctrine, Doctrine]
) -> list[Game]:
    if doctrines != (FREE, FREE):
        doctrines[0].bind(game.seats[seat] for game, seat in zip(games, seats, strict=True))
        doctrines[1].bind(game.seats[1 - seat] for game, seat in zip(games, seats, strict=True))
    start_games(games, scenario.plan, seeds, seats)
    return games


def play_games(
    scenario: Scenario,
    first: Player,
    second: Player,
    seeds: Ints,
    seats: Ints,
    doctrines: tuple[Doctrine, Doctrine] = (FREE, FREE),
) -> list[Game]:
    """A finished game for each seed, with `first` in the seat given for it."""
    games = new_array(Game, len(seeds))
    for own, rows in by_scenario(scenario, seeds):
        play_out(own, deal_into(games[rows], own, seeds[rows], seats[rows], doctrines), first, second)
    return games


def play_pairs(
    scenario: Scenario,
    first: Player,
    second: Player,
    seeds: Sequence[int],
    doctrines: tuple[Doctrine, Doctrine] = (FREE, FREE),
) -> Iterator[list[Game]]:
    """Finished games, a batch at a time. Each seed is played twice running: `first` as red, then as blue."""
    for start in range(0, len(seeds), _PAIRS_AT_ONCE):
        batch = np.repeat(np.array(seeds[start : start + _PAIRS_AT_ONCE], np.int64), 2)
        yield play_games(scenario, first, second, batch, np.arange(len(batch)) % 2, doctrines)


def scores_of(games: list[Game]) -> NDArray[np.float64]:
    """1, ½ or 0 for the player in `Game.seat`."""
    table = np.asarray(games)
    results = table["state"]["result"]
    return np.where(results == Result.DRAW, 0.5, results == table["seat"])
