"""The network's input: the observation, then every unit's standing, then the prospects of each order, and
last the effects of the scenario's own powers.

The observation is that of `Dreadfield-v0`. The first three are among the columns of `Dreadfield-v1`'s "foresight".
"""

from collections.abc import Sequence
from dataclasses import asdict, replace
from functools import cached_property

import numpy as np

from dreadfield.agents.neural.effects import EFFECT_WIDTH, write_effects
from dreadfield.engine import Scenario
from dreadfield.engine.jit.compiler import FloatRows, Floats, Ints, kernel, shared_kernel
from dreadfield.engine.jit.records import new
from dreadfield.engine.model.state import State
from dreadfield.envs.games import Game
from dreadfield.envs.observation.columns import PROSPECT_WIDTH, STANDING_WIDTH
from dreadfield.envs.observation.layout import ABSENT, ActionRow, Layout
from dreadfield.envs.observation.observer import clip, fill_foresight
from dreadfield.envs.observation.order_features import Sizing


class InputLayout(Layout):
    """The rows of `Dreadfield-v0`, which are the quickest to write, with every action of `Dreadfield-v1`."""

    @classmethod
    def holding(cls, scenarios: Sequence[Scenario]) -> "InputLayout":
        return replace(cls(**asdict(Layout.of(scenarios))), power_slots=Layout.of(scenarios, 1).power_slots)

    @cached_property
    def _of_actions(self) -> Layout:
        return replace(Layout(**asdict(self)), version=1)

    @property
    def actions(self) -> int:
        return self._of_actions.actions

    def action_names(self) -> list[str]:
        return self._of_actions.action_names()

    def action_rows(self) -> list[ActionRow]:
        return self._of_actions.action_rows()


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
    games: list[Game], numbers: Ints, sizing: Sizing, slots: int, start: int, effects: int, inputs: FloatRows
) -> None:
    for place in range(len(numbers)):
        state, cells = games[numbers[place]].state, inputs[place]
        add_foresight(state, sizing, slots, start, cells[:effects])
        end = effects
        for choice in range(state.offer_count if len(cells) > effects else 0):
            end += EFFECT_WIDTH * write_effects(state, choice, cells[end:])


def prospects_start(layout: Layout) -> int:
    return layout.width + 2 * layout.unit_slots * STANDING_WIDTH


def effects_start(layout: Layout) -> int:
    return prospects_start(layout) + layout.order_slots * PROSPECT_WIDTH


def input_width(layout: Layout) -> int:
    return effects_start(layout) + layout.power_slots * layout.unit_slots * EFFECT_WIDTH


def extend(layout: Layout, games: list[Game], numbers: Ints, inputs: FloatRows) -> FloatRows:
    """Complete the input for the side to move in each numbered game, from a row of its observation and then zeros."""
    _extend(games, numbers, new(Sizing), layout.unit_slots, layout.width, effects_start(layout), inputs)
    return inputs


def with_foresight(layout: Layout, games: list[Game], numbers: Ints, observations: FloatRows) -> FloatRows:
    return extend(layout, games, numbers, np.pad(observations, ((0, 0), (0, input_width(layout) - layout.width))))
