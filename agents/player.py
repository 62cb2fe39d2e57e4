"""What every player can do."""

import copy
import math
from abc import ABC, abstractmethod
from typing import Self

import numpy as np

from dreadfield.agents.guard import UsersCall
from dreadfield.engine import Action, Battle, IllegalActionError, InputError, Scenario
from dreadfield.engine.api.battle import SEEDS, checked_seed
from dreadfield.engine.inputs.errors import quoted
from dreadfield.engine.jit.compiler import Ints
from dreadfield.engine.jit.records import copy_record, new_array
from dreadfield.envs.games import Game, find_waiting, play_actions

_SURE_LEAD = 110.0
"""The lead in points, with a turn to go, that makes the odds about three to one."""


class Player(ABC):
    """A subclass says what it would do in a batch of games; the rest follows from that."""

    quick = True
    """Whether it plays a hundred games in a second or two. A slower player's are run and kept a few at a time."""
    batched = False
    """Whether it is quicker the more games it is asked about at once, as a network is."""

    def __init__(self, name: str, seed: int | None = None) -> None:
        self.name, self._seeds = name, np.random.default_rng(checked_seed(seed))

    def reseeded(self, seed: int) -> Self:
        """The same player, with chances of its own for `choose`. Nothing is loaded again."""
        twin = copy.copy(self)
        twin._seeds = np.random.default_rng(checked_seed(seed))
        return twin

    @abstractmethod
    def decide(self, scenario: Scenario, games: list[Game], numbers: Ints) -> Ints:
        """An action index for each numbered game. Chance comes from the mover's `player_rng`, so batch size is moot."""

    def answer(self, scenario: Scenario, games: list[Game], numbers: Ints) -> Ints:
        """`decide`, guarded and checked if the subclass is a user's. Ours guard their own calls to users' code."""
        if type(self).__module__.startswith("dreadfield."):
            return self.decide(scenario, games, numbers)
        with self.guarded(scenario, games, numbers):
            return np.array(self.decide(scenario, games, numbers), np.int64).reshape(len(numbers))

    def guarded(self, scenario: Scenario, games: list[Game], numbers: Ints) -> UsersCall:
        """A block in which a user's code decides for these games. A failure is reported with the first of them."""

        def position() -> tuple[int, Battle]:
            game = games[numbers[0]]
            return int(game.seed), Battle.of(scenario, game.state, int(game.seed))

        return UsersCall(self.name, position)

    def illegal(self, index: int) -> IllegalActionError:
        return IllegalActionError(f"{self.name} chose action {quoted(int(index))}, which is not legal")

    def take_turns(self, scenario: Scenario, games: list[Game], rival: bool) -> None:
        """Play each game for as long as it is this player's move: in `Game.seat`, or if `rival` in the other."""
        waiting = np.empty(len(games), np.int64)
        while count := find_waiting(games, rival, waiting):
            actions = self.answer(scenario, games, waiting[:count])
            if (place := play_actions(games, waiting[:count], actions)) >= 0:
                with self.guarded(scenario, games, waiting[place:]):
                    raise self.illegal(actions[place])
        self.forget_finished(games)

    def forget_finished(self, games: list[Game]) -> None:  # noqa: B027 - most players remember nothing
        """Drop what it remembers of those games that are over."""

    def choose(self, battle: Battle) -> Action:
        """Its move for the side to move, from what that side may know."""
        asked = battle.scenario, self._game_of(battle), np.zeros(1, np.int64)
        index = self.answer(*asked)[0]
        for action in battle.legal_actions():
            if action.index == index:
                return action
        with self.guarded(*asked):
            raise self.illegal(index)

    def observation_in(self, scenario: Scenario) -> str:
        """The label of the observation that it reads, or "battle" if it may ask anything that its side can know."""
        return "battle"

    def marks(self, battle: Battle) -> dict[int, float]:
        """What it judges each legal action to be worth, in points, by index. Only differences mean anything."""
        raise InputError(f"{self.name} does not mark actions in points; tactician does")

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
        games[0].seat, games[0].seed = battle.state.to_move, battle.seed
        games[0].seats[games[0].seat].player_rng.seed = int(self._seeds.integers(SEEDS))
        return games

    def __repr__(self) -> str:
        return f"<Player {self.name}>"
