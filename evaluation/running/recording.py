"""Writing down every move of a game as it is played, however long the game."""

import numpy as np

from dreadfield.agents import Player
from dreadfield.engine import Scenario
from dreadfield.engine.jit.compiler import Ints
from dreadfield.engine.jit.records import new_array
from dreadfield.envs.games import MAX_HISTORY, Doctrine, Game, play_actions
from dreadfield.evaluation.running.arena import by_scenario, deal_games, deal_into, play_out


def history_of(game: Game) -> Ints:
    """Its moves, as far as it had room for them."""
    return np.array(game.history[: game.decisions], np.int64)


class _Recorder(Player):
    def __init__(self, player: Player, choices: list[list[int]]) -> None:
        super().__init__(player.name, 0)
        self._player, self._choices = player, choices

    def decide(self, scenario: Scenario, games: list[Game], numbers: Ints) -> Ints:
        actions = self._player.answer(scenario, games, numbers)
        for number, action in zip(numbers.tolist(), actions.tolist(), strict=True):
            self._choices[number].append(action)
        return actions


def record_games(
    scenario: Scenario, first: Player, second: Player, seeds: Ints, seats: Ints, doctrines: tuple[Doctrine, Doctrine]
) -> tuple[list[Game], list[Ints]]:
    """As `play_games`, with the moves of each game."""
    games, choices = new_array(Game, len(seeds)), [list[int]() for _ in seeds]
    for own, rows in by_scenario(scenario, seeds):
        dealt = deal_into(games[rows], own, seeds[rows], seats[rows], doctrines)
        play_out(own, dealt, _Recorder(first, choices[rows]), _Recorder(second, choices[rows]))
    for player in (first, second):
        player.forget_finished(games)
    moves = [history_of(game) for game in games]
    for n in np.flatnonzero(np.asarray(games)["decisions"] > MAX_HISTORY).tolist():
        again = deal_games(scenario.for_seed(int(seeds[n])), seeds[n : n + 1], seats[n : n + 1], doctrines)
        moves[n] = _with_forced_moves(again, choices[n])
    return games, moves


def _with_forced_moves(again: list[Game], choices: list[int]) -> Ints:
    """A doctrine makes some moves without asking, so the choices are played again, emptying the history at each."""
    moves = [history_of(again[0])]
    for choice in choices:
        again[0].decisions = 0
        play_actions(again, np.zeros(1, np.int64), np.array([choice], np.int64))
        moves.append(history_of(again[0]))
    return np.concatenate(moves)
