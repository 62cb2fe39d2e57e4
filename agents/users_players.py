"""Players that run a user's code, and what they remember of each game."""

import operator
import secrets
from collections import OrderedDict
from collections.abc import Callable
from typing import Any, SupportsIndex

import numpy as np

from dreadfield.agents.guard import UsersCall
from dreadfield.agents.player import Player
from dreadfield.engine import Battle, IllegalActionError, Scenario
from dreadfield.engine.api.battle import SEEDS
from dreadfield.engine.inputs.errors import quoted
from dreadfield.engine.jit.compiler import Ints
from dreadfield.engine.model.enums import Result
from dreadfield.envs.games import Game

_MOST_GAMES = 1 << 17
"""Both seats of the largest vector environment. A game that was given up is forgotten when so many newer have begun."""
_MOST_BATTLES = 1024


class ShownBattle(Battle):
    """What a user's player is given."""

    game_id: int
    """The same at all of this side's moves in one game, and new for every other game or side. It tells no secret."""
    memory: dict[Any, Any]
    """The player's own, for this game and side: empty at first, and dropped at the end."""


def _new_id() -> int:
    return 1 + secrets.randbelow(SEEDS - 1)


class Remembering(Player):
    """Games are played many at once, so whatever a player carries from move to move is kept by game."""

    def __init__(self, name: str, seed: int | None = None) -> None:
        super().__init__(name, seed)
        self._memories = OrderedDict[int, dict[Any, Any]]()
        self._battles = OrderedDict[tuple[int, str], tuple[tuple[int, int], int]]()

    def memory_of(self, game: Game) -> dict[Any, Any]:
        """That of the side to move."""
        seat = game.seats[game.state.to_move]
        seat.game_id = int(seat.game_id) or _new_id()
        if len(self._memories) > _MOST_GAMES:
            self._memories.popitem(last=False)
        return self._memories.setdefault(int(seat.game_id), {})

    def forget_finished(self, games: list[Game]) -> None:
        if self._memories:
            table = np.asarray(games)
            for game_id in table["seats"]["game_id"][table["state"]["result"] != Result.UNDECIDED].ravel().tolist():
                self._memories.pop(game_id, None)

    def _game_of(self, battle: Battle) -> list[Game]:
        """A lone battle is known by its seed, and is a new game if it has gone backwards."""
        games, progress = super()._game_of(battle), (battle.turn, len(battle.events))
        key = battle.game_id if isinstance(battle, ShownBattle) else battle.seed, self._mover(battle)
        reached, game_id = self._battles.pop(key, (progress, 0))
        if progress < reached or not game_id:
            self._memories.pop(game_id, None)
            game_id = _new_id()
        self._battles[key] = progress, game_id
        if len(self._battles) > _MOST_BATTLES:
            self._memories.pop(self._battles.popitem(last=False)[1][1], None)
        games[0].seats[games[0].seat].game_id = game_id
        return games


class PythonPlayer(Remembering):
    """A user's function from a battle to an action. It is shown a copy in which all that it may not know is redrawn."""

    quick = False

    def __init__(self, name: str, choose: Callable[[Battle], SupportsIndex], seed: int | None = None) -> None:
        super().__init__(name, seed)
        self._choose = choose

    def decide(self, scenario: Scenario, games: list[Game], numbers: Ints) -> Ints:
        return np.array([self._move(scenario, games[number]) for number in numbers], np.int64)

    def _move(self, scenario: Scenario, game: Game) -> int:
        shown = self._shown(scenario, game)
        with UsersCall(self.name, lambda: (int(game.seed), self._shown(scenario, game)), self._choose):
            answer = self._choose(shown)
            try:
                index = operator.index(answer)
            except TypeError:
                cause = f"{self.name} returned {quoted(answer)}, not one of legal_actions() or its index"
                raise IllegalActionError(cause) from None
            if index not in np.asarray(game.state.offers[: game.state.offer_count])["index"].tolist():
                raise self.illegal(index)
        return index

    def _shown(self, scenario: Scenario, game: Game) -> ShownBattle:
        battle, seat = ShownBattle.of(scenario, game.state), game.seats[game.state.to_move]
        seed = (int(seat.player_rng.seed) + int(np.sum(seat.taken))) % SEEDS  # Not the enemy's, which may be hidden.
        shown = battle.redrawn(self._mover(battle), seed)
        shown.memory, shown.game_id = self.memory_of(game), int(seat.game_id)
        return shown
