"""Playing a battle to its end, for `Battle.play_out`."""

from functools import cache
from typing import Any

from dreadfield.agents.bots import finish_if_bots
from dreadfield.agents.loading import BUILT_IN_PLAYERS, load_player
from dreadfield.agents.player import Player
from dreadfield.engine import Battle
from dreadfield.engine.deal.deal import PLAYER_LANE
from dreadfield.engine.jit.compiler import kernel
from dreadfield.engine.jit.records import copy_record, new_array
from dreadfield.engine.model.enums import Result
from dreadfield.engine.model.state import State
from dreadfield.engine.rules.core.dice import seed_stream
from dreadfield.envs.games import Game

_built_in = cache(load_player)


@kernel
def _take_over(game: Game, state: State) -> None:
    """The players' chance comes from the battle's dice, so that the same battle has the same end."""
    copy_record(game.state, state)
    for side in range(2):
        seed_stream(game.seats[side].player_rng, int(state.dice.seed >> 1), PLAYER_LANE + side)


def play_out(battle: Battle, red: Any, blue: Any) -> None:
    """If a player fails, the battle is left as it was."""
    first, second, games = _player(red), _player(blue), new_array(Game, 1)
    game = games[0]
    game.seed = battle.seed
    _take_over(game, battle.state)
    finish_if_bots(games, first, second)
    while game.state.result == Result.UNDECIDED:
        first.take_turns(battle.scenario, games, False)
        second.take_turns(battle.scenario, games, True)
    copy_record(battle.state, game.state)


def _player(source: Any) -> Player:
    return _built_in(source) if isinstance(source, str) and source in BUILT_IN_PLAYERS else load_player(source)
