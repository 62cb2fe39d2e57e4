"""What every player can do."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import SupportsIndex

import numpy as np

from dreadfield.engine import Action, Battle, IllegalActionError, InputError, Scenario
from dreadfield.engine.api.battle import SEEDS, checked_seed
from dreadfield.engine.jit.compiler import Ints
from dreadfield.engine.jit.records import copy_record, new_array
from dreadfield.envs.games import Game, find_waiting, play_actions

_SURE_LEAD = 110.0
"""The lead in points, with a turn to go, that makes the odds about three to one."""


class Player(ABC):
    """A subclass says what it would do in a batch of games; the rest follows from that."""

    def __init__(self, name: str, seed: int | None = None) -> None:
        self.name, self._seeds = name, np.random.default_rng(checked_seed(seed))

    @abstractmethod
    def decide(self, scenario: Scenario, games: list[Game], numbers: Ints) -> Ints:
        """An action index for each numbered game. Chance comes from the mover's `player_rng`, so batch size is moot."""

    def take_turns(self, scenario: Scenario, games: list[Game], rival: bool) -> None:
        """Play each game for as long as it is this player's move: in `Game.seat`, or if `rival` in the other."""
        waiting = np.empty(len(games), np.int64)
        while count := find_waiting(games, rival, waiting):
            actions = self.decide(scenario, games, waiting[:count])
            if (place := play_actions(games, waiting[:count], actions)) >= 0:
                raise IllegalActionError(f"{self.name} chose action {actions[place]}, which is not legal")

    def choose(self, battle: Battle) -> Action:
        """Its move for the side to move, from what that side may know."""
        index = self.decide(battle.scenario, self._game_of(battle), np.zeros(1, np.int64))[0]
        for action in battle.legal_actions():
            if action.index == index:
                return action
        raise IllegalActionError(f"{self.name} chose action {index}, which is not legal")

    def win_chance(self, battle: Battle) -> float:
        """Its estimate for the side to move, a draw counting half. This one goes by the score alone."""
        scores, turns_left = battle.scores, int(battle.state.turns) - battle.turn + 1
        lead = 2 * scores[self._mover(battle)] - sum(scores.values())
        return (1 + math.tanh(lead / _SURE_LEAD / turns_left**0.5 / 2)) / 2

    def _mover(self, battle: Battle) -> str:
        if battle.to_move is None:
            raise InputError("the battle is over, so there is nothing to choose")
        return battle.to_move

    def _game_of(self, battle: Battle) -> list[Game]:
        self._mover(battle)
        games = new_array(Game, 1)
        copy_record(games[0].state, battle.state)
        games[0].seat = battle.state.to_move
        games[0].seats[games[0].seat].player_rng.seed = int(self._seeds.integers(SEEDS))
        return games

    def __repr__(self) -> str:
        return f"<Player {self.name}>"


class PythonPlayer(Player):
    """A user's function from a battle to an action. It is shown a copy in which all that it may not know is redrawn."""

    def __init__(self, name: str, choose: Callable[[Battle], SupportsIndex], seed: int | None = None) -> None:
        super().__init__(name, seed)
        self._choose = choose

    def decide(self, scenario: Scenario, games: list[Game], numbers: Ints) -> Ints:
        actions = np.empty(len(numbers), np.int64)
        for place, number in enumerate(numbers):
            game = games[number]
            battle = Battle.of(scenario, game.state)
            seed = (int(game.seats[game.state.to_move].player_rng.seed) + int(game.decisions)) % SEEDS
            action = self._choose(battle.redrawn(self._mover(battle), seed))
            if not isinstance(action, SupportsIndex):
                raise IllegalActionError(f"{self.name} returned {action!r}, not one of legal_actions() or its index")
            actions[place] = action.__index__()
        return actions
