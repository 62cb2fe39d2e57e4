"""The network's input: the observation, then every unit's standing, then the prospects of each order.

The observation is that of `Dreadfield-v0`. All three are among the columns of `Dreadfield-v1`'s "foresight".
"""

import numpy as np

from dreadfield.engine.jit.compiler import FloatRows, Ints, kernel
from dreadfield.engine.jit.records import new
from dreadfield.envs.games import Game
from dreadfield.envs.observation.columns import BOUND, PROSPECT_WIDTH, STANDING_WIDTH
from dreadfield.envs.observation.layout import Layout
from dreadfield.envs.observation.order_features import Sizing, fill_prospects
from dreadfield.envs.observation.unit_features import fill_standings

_LIMIT = np.float32(BOUND)


@kernel
def _extend(
    games: list[Game], numbers: Ints, sizing: Sizing, slots: int, observations: FloatRows, inputs: FloatRows
) -> None:
    width = observations.shape[1]
    for place in range(len(numbers)):
        state, cells, observation = games[numbers[place]].state, inputs[place], observations[place]
        for cell in range(len(cells)):
            cells[cell] = 0
        for cell in range(width):
            cells[cell] = observation[cell]
        fill_standings(state, cells, width, slots, STANDING_WIDTH)
        fill_prospects(state, sizing, cells, width + 2 * slots * STANDING_WIDTH)
        for cell in range(len(cells)):
            cells[cell] = max(-_LIMIT, min(_LIMIT, cells[cell]))


def prospects_start(layout: Layout) -> int:
    return layout.width + 2 * layout.unit_slots * STANDING_WIDTH


def input_width(layout: Layout) -> int:
    return prospects_start(layout) + layout.order_slots * PROSPECT_WIDTH


def with_foresight(
    layout: Layout, games: list[Game], numbers: Ints, observations: FloatRows, inputs: FloatRows | None = None
) -> FloatRows:
    """The input for the side to move in each numbered game, given its observation."""
    inputs = np.empty((len(numbers), input_width(layout)), np.float32) if inputs is None else inputs
    _extend(games, numbers, new(Sizing), layout.unit_slots, observations, inputs)
    return inputs
