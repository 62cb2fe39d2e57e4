"""The job that brings back each game's account."""

import numpy as np

from dreadfield.engine.jit.compiler import Ints
from dreadfield.engine.jit.records import new, new_array
from dreadfield.envs.games import Game
from dreadfield.evaluation.breakdown.accounts import Account, take_account
from dreadfield.evaluation.breakdown.rosters import fielded, rosters_of
from dreadfield.evaluation.breakdown.watching import Watcher
from dreadfield.evaluation.running.jobs import Census, Tally

SERVICE = ("cost", "lost", "destroyed", "routs_suffered", "routs_caused", "objectives_held")


class Chronicle(Census):
    """Also the rosters, each unit's SERVICE, and `leads`: red's as each turn ended.

    What weapons destroyed has rows of its own, `credits` of them in each game.
    """

    needs_moves = True

    def tally_moves(self, games: list[Game], moves: list[Ints]) -> Tally:
        accounts, watcher = new_array(Account, len(games)), new(Watcher)
        for account, game, own in zip(accounts, games, moves, strict=True):
            take_account(account, watcher, self.scenario.plan, int(game.seed), np.array(own, np.int64))
        table, states, mask = np.asarray(accounts), np.asarray(games)["state"], fielded(games)
        credited = table["credits"]["points"] > 0
        standing = np.stack(
            [mask & (states["units"]["side"] == side) & (states["units"]["host"] >= 0) for side in (0, 1)]
        )
        return {
            **super().tally_moves(games, moves),
            **rosters_of(games),
            **{f"unit_{key}": table["services"][key][mask] for key in SERVICE},
            **{f"unit_{key}": states["units"][key][mask] for key in ("models", "fate")},
            "leads": table["leads"][:, : self.scenario.file.turns[1]].copy(),
            **{key: states[key].copy() for key in ("traits_fired", "powers_fired")},
            "banked": states["banked"].copy(),
            "wiped_out": ~standing.any(axis=2).all(axis=0),
            "credits": credited.sum(axis=1),
            **{f"credit_{key}": table["credits"][key][credited] for key in ("attacker", "weapon", "points")},
        }
