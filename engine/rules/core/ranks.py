"""CORE-2: seniority. Wherever the rules must take units in some order it is this one, and never the roster's."""

from typing import Annotated

import numpy as np

from dreadfield.engine.jit.compiler import rule
from dreadfield.engine.jit.signatures import Array
from dreadfield.engine.model.enums import NOBODY
from dreadfield.engine.model.state import State, Unit
from dreadfield.engine.rules.core.geometry import HAIR

Ids = Annotated[list[int], Array(np.int8)]


@rule
def ranked(state: State) -> Ids:
    return state.by_rank[: state.unit_starts[2]]


@rule
def ranked_side(state: State, side: int) -> Ids:
    return state.by_rank[state.unit_starts[side] : state.unit_starts[side + 1]]


@rule
def ranked_party(state: State, unit: Unit) -> Ids:
    """The ids of the unit and its characters, among others. Pick them out with `member.host == unit.id`."""
    return ranked_side(state, unit.side) if unit.characters else state.by_rank[unit.rank : unit.rank + 1]


@rule
def outranks(state: State, unit: Unit, rival: int) -> bool:
    return rival == NOBODY or unit.rank < state.units[rival].rank


@rule
def nearer(state: State, unit: Unit, distance: float, rival: int, least: float) -> bool:
    """Whether a unit so far off displaces the nearest found so far. Of two equally near, the senior counts."""
    return distance < least - HAIR or (distance <= least + HAIR and outranks(state, unit, rival))


@rule
def acting(state: State, side: int, place: int) -> Unit:
    """CORE-4: the unit that has this place in its side's order of activation."""
    number = state.unit_starts[side] + place
    return state.units[number if state.rules.acts_in_roster_order else state.by_rank[number]]
