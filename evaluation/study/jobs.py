"""The games of a study, as jobs for the workers."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from dreadfield.engine import Scenario
from dreadfield.engine.jit.compiler import Ints
from dreadfield.engine.jit.records import new_array
from dreadfield.envs.games import Game
from dreadfield.evaluation.running.arena import FREE, deal_games, play_out
from dreadfield.evaluation.running.jobs import Games, Tally
from dreadfield.evaluation.study.risks import FEATURES, RISKS, branch, retrace


def _retraced(
    scenario: Scenario, seed: int, seat: int, moves: Ints, psionic: bool
) -> tuple[Game, Ints, NDArray[np.float64]]:
    game = deal_games(scenario, np.array([seed], np.int64), np.array([seat], np.int64), (FREE, FREE))[0]
    took, features = np.full(len(moves), -1, np.int64), np.zeros((len(moves), len(FEATURES)))
    retrace(game, moves, psionic, took, features.ravel())
    return game, took, features


class Risks(Games):
    """Also a row for each decision at which `first` was offered a risk. `met` counts those of each game.

    A row has the `risk`, by its place in RISKS, the number of the `decision`, whether it `took` it, and its `features`.
    """

    needs_moves = True

    def tally_moves(self, games: list[Game], moves: list[Ints]) -> Tally:
        rows, met = [], np.zeros(len(games), np.int64)
        for number, game in enumerate(games):
            for kind, risk in enumerate(RISKS.values()):
                _, took, features = _retraced(self.scenario, game.seed, game.seat, moves[number], risk.psionic)
                asked = np.flatnonzero(took >= 0)
                rows.append((np.full(len(asked), kind), asked, took[asked] == 1, features[asked]))
                met[number] += len(asked)
        columns = zip(("risk", "decision", "took", "features"), zip(*rows, strict=True), strict=True)
        return super().tally_moves(games, moves) | {"met": met} | {name: np.concatenate(each) for name, each in columns}


@dataclass(frozen=True, eq=False, kw_only=True)
class Rollouts(Games):
    """For each seed, a decision is played out with the risk declined, and then with it taken.

    The decision is that which these `moves` lead to, in the battle of `battle_seed`.
    """

    battle_seed: int
    moves: tuple[int, ...]
    psionic: bool

    def play(self) -> list[Game]:
        origin = _retraced(self.scenario, self.battle_seed, 0, np.array(self.moves, np.int64), self.psionic)[0]
        games = new_array(Game, 2 * len(self.seeds))
        branch(games, origin.state, self.scenario.plan, self.psionic, self.seeds)
        play_out(self.scenario, games, self.first.player(), self.second.player())
        return games
