"""The network's input: the observation, then every unit's standing, then the prospects of each order.

The observation is that of `Dreadfield-v0`. All three are among the columns of `Dreadfield-v1`'s "foresight".
"""

import numpy as np

from dreadfield.engine.jit.compiler import FloatRows, Floats, Ints, kernel, shared_kernel
from dreadfield.engine.jit.records import new
from dreadfield.engine.model.state import State
from dreadfield.envs.games import Game
from dreadfield.envs.observation.columns import PROSPECT_WIDTH, STANDING_WIDTH
from dreadfield.envs.observation.layout import ABSENT, Layout
from dreadfield.envs.observation.observer import clip, fill_foresight
from dreadfield.envs.observation.order_features import Sizing


@shared_kernel
def add_foresight(state: State, sizing: Sizing, slots: int, start: int, cells: Floats) -> None:
    """Fill the cells from `start` on, for the side to move. If they end with the standings, orders are not weighed."""
    cells, standings = cells[start:], 2 * slots * STANDING_WIDTH
    for cell in range(len(cells)):
        cells[cell] = 0
    fill_foresight(state, sizing, cells, 0, slots, STANDING_WIDTH, standings if len(cells) > standings else ABSENT)
    clip(cells)


@kernel
def _extend(
    games: list[Game], numbers: Ints, sizing: Sizing, slots: int, observations: FloatRows, inputs: FloatRows
) -> None:
    for place in range(len(numbers)):
        cells, observation = inputs[place], observations[place]
        for cell in range(len(observation)):
            cells[cell] = observation[cell]
        add_foresight(games[numbers[place]].state, sizing, slots, len(observation), cells)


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
