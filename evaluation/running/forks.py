"""What a doctrine changes. A game is played freely, then again under the doctrine from where it first broke it.

Until then the two would have been the same game, so no time goes on games in which the doctrine never comes up.
"""

import math
from dataclasses import dataclass

import numpy as np

from dreadfield.engine.deal.plan import Plan
from dreadfield.engine.jit.compiler import IntRows, Ints, kernel, rule
from dreadfield.engine.jit.records import new_array
from dreadfield.engine.rules.flow.steps import RESUME
from dreadfield.envs.games import (
    CHARGE_TERROR,
    MAX_HISTORY,
    OPTIONS,
    Doctrine,
    Game,
    charges_terror,
    move,
    position_of,
    start,
)
from dreadfield.evaluation.running.arena import play_out, scores_of
from dreadfield.evaluation.running.jobs import SEEDS_A_PART, Games, Tally

_NEVER = 1 << 30


@rule
def _note(game: Game, choice: int, taken: Ints, passed: Ints) -> None:
    state = game.state
    chosen = state.offers[choice]
    dared = charges_terror(state, chosen)
    for offer in state.offers[: state.offer_count]:
        if offer.verb != chosen.verb:
            taken[chosen.verb] = min(taken[chosen.verb], game.decisions)
            passed[offer.verb] = min(passed[offer.verb], game.decisions)
        if charges_terror(state, offer) != dared:
            firsts = taken if dared else passed
            firsts[CHARGE_TERROR] = min(firsts[CHARGE_TERROR], game.decisions)


@kernel
def _survey(games: list[Game], plan: Plan, again: Game, taken: IntRows, passed: IntRows) -> None:
    """For each side of each game, the decision at which it first took each option, and first passed it over."""
    for number in range(len(games)):
        game = games[number]
        start(again, plan, game.seed, 0)
        while again.decisions < min(game.decisions, MAX_HISTORY):
            choice, row = position_of(again.state, game.history[again.decisions]), 2 * number + again.state.to_move
            _note(again, choice, taken[row], passed[row])
            move(again, choice)


@kernel
def _rewind(forks: list[Game], games: list[Game], plan: Plan, rows: Ints, stops: Ints) -> None:
    """Bring each fork to its stop, and only there let its doctrine bind."""
    for place in range(len(forks)):
        fork, game, side = forks[place], games[rows[place] // 2], rows[place] % 2
        fork.seats[side].bound = False
        start(fork, plan, game.seed, side)
        while fork.decisions < stops[place]:
            move(fork, position_of(fork.state, game.history[fork.decisions]))
        for seat in range(2):
            fork.seats[seat].player_rng.seed = game.seats[seat].player_rng.seed
        fork.seats[side].bound = True
        move(fork, RESUME)


@dataclass(frozen=True, eq=False)
class Forks(Games):
    """A free player against itself. For each seed and doctrine, `bound` counts the sides that broke the doctrine, and
    `gain` sums what they would have gained by it; NaN on seeds past the doctrine's quota.
    """

    paired: bool = False
    quotas: tuple[tuple[Doctrine, float], ...] = ()
    """Each doctrine, and about how many forks it may have for each seed."""

    def part_size(self) -> int:
        """A quota is shared out within a part."""
        return SEEDS_A_PART

    def tally(self, games: list[Game]) -> Tally:
        taken, passed = np.full((2, 2 * len(games), len(OPTIONS)), _NEVER)
        _survey(games, self.scenario.plan, new_array(Game, 1)[0], taken, passed)
        red = scores_of(games)
        free = np.stack([red, 1 - red], axis=1).ravel()
        unrecorded = np.repeat(np.where(np.asarray(games)["decisions"] > MAX_HISTORY, MAX_HISTORY, _NEVER), 2)
        bound, gain = np.zeros((2, len(games), len(self.quotas)), np.float32)
        played = np.ones(len(games), np.int32)
        for column, (doctrine, quota) in enumerate(self.quotas):
            breaches = [taken[:, OPTIONS.index(option)] for option in doctrine.never]
            breaches += [passed[:, OPTIONS.index(option)] for option in doctrine.always]
            stops = np.min([unrecorded, *breaches], axis=0)
            rows = np.flatnonzero(stops < _NEVER)
            np.add.at(bound[:, column], rows // 2, 1)
            seeds = math.ceil(quota * len(games) ** 2 / max(1, len(rows)))
            rows = rows[rows < 2 * seeds]
            gain[seeds:, column] = np.nan
            if len(rows):
                np.add.at(
                    gain[:, column], rows // 2, scores_of(self._fork(games, doctrine, rows, stops[rows])) - free[rows]
                )
                np.add.at(played, rows // 2, 1)
        return {"score": red, "bound": bound, "gain": gain, "games": played}

    def _fork(self, games: list[Game], doctrine: Doctrine, rows: Ints, stops: Ints) -> list[Game]:
        forks, player = new_array(Game, len(rows)), self.first.player()
        doctrine.bind(fork.seats[row % 2] for fork, row in zip(forks, rows, strict=True))
        # A user's player may remember the game so far, and so has to play it from the start.
        _rewind(forks, games, self.scenario.plan, rows, np.zeros_like(stops) if self.has_users_code else stops)
        play_out(self.scenario, forks, player, player)
        return forks
