"""A batch is larger than the processor's near caches, so the next games are fetched while this one is played."""

from dreadfield.engine.jit.compiler import Ints, rule
from dreadfield.engine.jit.records import prefetch
from dreadfield.engine.model.state import StateHead, UnitHead
from dreadfield.envs.games import Game, GameHead
from dreadfield.envs.observation.cache import CachedHead


@rule
def _prefetch_heads(game: GameHead, state: StateHead) -> None:
    prefetch(game)
    prefetch(state)


@rule
def _prefetch_unit(unit: UnitHead, cached: CachedHead) -> None:
    prefetch(unit)
    prefetch(cached)


@rule
def _prefetch_units(game: Game) -> None:
    for place in range(game.state.unit_starts[2]):
        _prefetch_unit(game.state.units[place], game.cache.units[place])


@rule
def prefetch_next(games: list[Game], number: int) -> None:
    if number + 2 < len(games):
        _prefetch_heads(games[number + 2], games[number + 2].state)
    if number + 1 < len(games):
        _prefetch_units(games[number + 1])


@rule
def prefetch_next_among(games: list[Game], numbers: Ints, place: int) -> None:
    if place + 2 < len(numbers):
        _prefetch_heads(games[numbers[place + 2]], games[numbers[place + 2]].state)
    if place + 1 < len(numbers):
        _prefetch_units(games[numbers[place + 1]])
