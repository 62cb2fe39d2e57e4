"""CORE-2: finding units, and measuring between them."""

import numpy as np

from dreadfield.engine.jit.compiler import rule
from dreadfield.engine.jit.records import Point
from dreadfield.engine.model.enums import NOBODY, Arc, Trait
from dreadfield.engine.model.state import MAX_MODELS, State, Unit
from dreadfield.engine.rules.core.geometry import EIGHTH_TURN, HAIR, bearing, dot, length, scaled

BASE = 0.5
"""The radius of a foot soldier's base."""

_RANKS = np.arange(MAX_MODELS)
_SUNFLOWER = np.round(np.sqrt(_RANKS + 0.5) * np.exp(1j * np.pi * (3 - 5**0.5) * _RANKS), 9)


@rule
def all_units(state: State) -> list[Unit]:
    return state.units[: state.unit_starts[2]]


@rule
def units_of(state: State, side: int) -> list[Unit]:
    return state.units[state.unit_starts[side] : state.unit_starts[side + 1]]


@rule
def enemies_of(state: State, unit: Unit) -> list[Unit]:
    return units_of(state, 1 - unit.side)


@rule
def party(state: State, unit: Unit) -> list[Unit]:
    """A slice that holds the unit and its characters. Pick them out with `member.host == unit.id`."""
    return units_of(state, unit.side) if unit.characters else state.units[unit.id : unit.id + 1]


@rule
def body_of(state: State, member: Unit) -> Unit:
    """The footprint that a unit is part of: its squad's if it has joined one."""
    return member if member.host == NOBODY else state.units[member.host]


@rule
def alive(unit: Unit) -> bool:
    return unit.host != NOBODY


@rule
def has_footprint(unit: Unit) -> bool:
    """It has a footprint of its own on the table."""
    return unit.host == unit.id


@rule
def is_revealed(unit: Unit) -> bool:
    """CORE-11: it stands, and the enemy knows where."""
    return (unit.host == unit.id) & (not unit.hidden)


@rule
def has(unit: Unit, trait: int) -> bool:
    return (unit.traits >> trait) & 1 != 0


@rule
def among(bits: int, unit: Unit) -> bool:
    return (bits >> unit.slot) & 1 != 0


@rule
def headcount(state: State, unit: Unit) -> int:
    """Its models, characters included."""
    if not unit.characters:
        return unit.models
    models = 0
    for member in units_of(state, unit.side):
        if member.host == unit.id:
            models += member.models
    return models


@rule
def gap(a: Unit, b: Unit) -> float:
    """CORE-2: distances run edge to edge."""
    return max(0.0, length(a.at - b.at) - a.radius - b.radius)


@rule
def within(a: Unit, b: Unit, inches: float) -> bool:
    return within_from(a, a.at, b, inches)


@rule
def within_from(a: Unit, at: Point, b: Unit, inches: float) -> bool:
    """Whether the first would be within so many inches of the second, were it to stand there."""
    return dot(at - b.at, at - b.at) <= (inches + a.radius + b.radius + HAIR) ** 2


@rule
def arc_toward(unit: Unit, point: Point) -> Arc:
    """CORE-2: which of the unit's four arcs a point lies in."""
    ahead = dot(unit.facing, bearing(unit.at, point))
    return Arc.FRONT if ahead >= EIGHTH_TURN else Arc.REAR if ahead < -EIGHTH_TURN else Arc.FLANK


@rule
def footprint(base: float, models: int) -> float:
    return base if models == 1 else base * 1.1 * float(np.sqrt(models))


@rule
def model_at(member: Unit, model: int) -> Point:
    """CORE-2: each model has a fixed place in the footprint. Characters stand in the middle."""
    if member.full_models == 1:
        return member.at
    spread = max(0.0, member.radius - BASE) / float(np.sqrt(member.full_models))
    return member.at + scaled(_SUNFLOWER[model] * member.facing, spread)


@rule
def unbreakable(unit: Unit) -> bool:
    """BREAK-3: Unbreakable units, swarms and robots take no Break, Fear, Terror or Panic tests."""
    return has(unit, Trait.UNBREAKABLE) or has(unit, Trait.SWARM) or has(unit, Trait.ROBOT)


@rule
def held_down(state: State, unit: Unit) -> bool:
    """PSI-STUN and PSI-HYPNO: it stays put."""
    for member in party(state, unit):
        if member.host == unit.id and (member.stunned or member.asleep):
            return True
    return False
