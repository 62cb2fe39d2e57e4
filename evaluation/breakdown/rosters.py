"""Who took the field in each game. Units have a row each, game after game, and `units` says how many in each game."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from dreadfield.envs.games import Game
from dreadfield.evaluation.running.jobs import Games, Tally
from dreadfield.evaluation.stats.ratings import Numbers


def fielded(games: list[Game]) -> NDArray[np.bool_]:
    """By game and id, whether there is such a unit."""
    states = np.asarray(games)["state"]
    mask: NDArray[np.bool_] = np.arange(states["units"].shape[1]) < states["unit_starts"][:, 2:]
    return mask


def rosters_of(games: list[Game]) -> Tally:
    units, mask = np.asarray(games)["state"]["units"], fielded(games)
    return {"units": mask.sum(axis=1)} | {key: units[key][mask] for key in ("side", "recruit", "full_models")}


class Rosters(Games):
    """Also each unit's `side`, its `recruit` (its place among the scenario's entries) and its `full_models`."""

    def tally(self, games: list[Game]) -> Tally:
        return super().tally(games) | rosters_of(games)


def game_of_each(counts: NDArray[Any]) -> NDArray[np.int64]:
    """From how many rows each game has, the game of each row."""
    return np.repeat(np.arange(len(counts)), counts)


def army_totals(rosters: Tally, each_model: Numbers, each_unit: Numbers) -> Numbers:
    """By game and side, the sums of what each entry counts for: so much for each model, and so much for each unit."""
    recruits, totals = rosters["recruit"], np.zeros((len(rosters["units"]), 2, each_model.shape[1]))
    amounts = each_model[recruits] * rosters["full_models"][:, None] + each_unit[recruits]
    np.add.at(totals, (game_of_each(rosters["units"]), rosters["side"]), amounts)
    return totals
