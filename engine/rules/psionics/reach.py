"""PSI-2: how far an ability reaches, and what stands in its way."""

from dreadfield.engine.jit.compiler import rule
from dreadfield.engine.jit.records import Point
from dreadfield.engine.model.enums import NOWHERE
from dreadfield.engine.model.state import State, Unit
from dreadfield.engine.rules.core.geometry import HAIR, distance_to_box
from dreadfield.engine.rules.core.units import body_of


@rule
def distance_to_area(state: State, body: Unit, centre: Point, half: Point) -> float:
    """From a footprint's edge to a rectangle, or to a point. SITE-2: a garrison measures from its walls."""
    if body.building == NOWHERE:
        return distance_to_box(body.at, centre, half) - body.radius
    walls = state.sites[body.building]
    return distance_to_box(walls.at, centre, half + walls.half)


@rule
def psychic_gap(state: State, psychic: Unit, target: Unit) -> float:
    """A character in a squad, caster or target, measures from the squad."""
    caster, body = body_of(state, psychic), body_of(state, target)
    if body.building != NOWHERE:
        walls = state.sites[body.building]
        return max(0.0, distance_to_area(state, caster, walls.at, walls.half))
    return max(0.0, distance_to_area(state, caster, body.at, 0j) - body.radius)


@rule
def in_range(state: State, psychic: Unit, target: Unit, inches: float) -> bool:
    return psychic_gap(state, psychic, target) <= inches + HAIR
