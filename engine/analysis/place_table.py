"""All the places that one unit might go to, as columns, so that a fact is worked out for several places at a time."""

import math
from typing import Annotated

from dreadfield.engine.analysis.places import gap_from
from dreadfield.engine.jit.compiler import rule, wide_rule
from dreadfield.engine.jit.records import Bits, Length, Point, Record
from dreadfield.engine.model.enums import NOBODY, Cover, Ground
from dreadfield.engine.model.state import MAX_OFFERS, State, Unit
from dreadfield.engine.rules.core.geometry import HAIR, bearing, crosses_box, dot, outside_box
from dreadfield.engine.rules.core.terrain import cover_of, inside, sites_of
from dreadfield.engine.rules.core.units import gap

HERE, FIRST_OFFER = 0, 1
"""The numbers of the place where the unit stands, and of the next."""
_ROWS = Length(FIRST_OFFER + MAX_OFFERS)
Column = Annotated[list[float], _ROWS]
Numbers = Annotated[list[Bits], _ROWS]
"""Their items are equally wide, without which a loop over several columns of one record is not vectorised."""


class Places(Record):
    count: int
    x: Column
    y: Column
    facing_x: Column
    facing_y: Column
    mined: Numbers

    spread: float
    """No place is farther than this from the unit. Whatever is too far off to matter from any of them is skipped."""
    cover: Numbers

    looked_at: int
    """The enemy that the next three concern, or NOBODY."""
    gap: Column
    seen: Numbers
    ahead: Column
    """The cosine of the enemy's bearing from a vehicle's nose. Troops face every way, so theirs is 1."""


@rule
def place_at(places: Places, place: int) -> Point:
    return complex(places.x[place], places.y[place])


@rule
def set_place(places: Places, place: int, at: Point) -> None:
    places.x[place], places.y[place] = at.real, at.imag


@rule
def begin_places(places: Places, unit: Unit) -> None:
    places.count = 0
    add_place(places, unit.at, unit.facing, False)


@rule
def add_place(places: Places, at: Point, facing: Point, mined: bool) -> None:
    place, places.count = places.count, places.count + 1
    set_place(places, place, at)
    places.facing_x[place], places.facing_y[place], places.mined[place] = facing.real, facing.imag, mined


@rule
def close_places(state: State, places: Places, unit: Unit) -> None:
    """Once all are added, work out `spread` and `cover`."""
    squared = 0.0
    for place in range(places.count):
        way = place_at(places, place) - unit.at
        squared, places.cover[place], places.ahead[place] = max(squared, dot(way, way)), Cover.NONE, 1.0
    places.spread, places.looked_at = math.sqrt(squared) + HAIR, NOBODY
    for site in sites_of(state, Ground.BUILDING, Ground.RUIN):
        if outside_box(unit.at, site.at, site.half) <= places.spread:
            _shelter(places, site.at, site.half, cover_of(site))


@wide_rule
def _shelter(places: Places, centre: Point, half: Point, cover: int) -> None:
    for place in range(places.count):
        found = cover if outside_box(place_at(places, place), centre, half) <= 0 else Cover.NONE
        places.cover[place] = max(places.cover[place], found)


@rule
def gap_bounds(places: Places, unit: Unit, enemy: Unit) -> tuple[float, float]:
    """The gap to the enemy lies between these, whichever place it goes to."""
    return max(0.0, gap(unit, enemy) - places.spread), gap(unit, enemy) + places.spread


@rule
def look_at(state: State, places: Places, unit: Unit, enemy: Unit) -> None:
    """Fill `gap`, `seen` and `ahead` for this enemy. SITE-1: `seen` is as `in_sight` has it."""
    if places.looked_at == enemy.id:
        return
    places.looked_at = enemy.id
    _measure(places, unit, enemy)
    if unit.is_vehicle:
        _take_bearings(places, enemy.at)
    spread = complex(places.spread, places.spread)
    for site in sites_of(state, Ground.ROCK, Ground.WOOD):
        if crosses_box(unit.at, enemy.at, site.at, site.half + spread) and not inside(site, enemy.at):
            _screen(places, enemy.at, site.at, site.half)


@wide_rule
def _measure(places: Places, unit: Unit, enemy: Unit) -> None:
    for place in range(places.count):
        places.gap[place], places.seen[place] = gap_from(unit, place_at(places, place), enemy), True


@wide_rule
def _take_bearings(places: Places, target: Point) -> None:
    for place in range(places.count):
        facing = complex(places.facing_x[place], places.facing_y[place])
        places.ahead[place] = dot(facing, bearing(place_at(places, place), target))


@wide_rule
def _screen(places: Places, target: Point, centre: Point, half: Point) -> None:
    for place in range(places.count):
        at = place_at(places, place)
        places.seen[place] &= (not crosses_box(at, target, centre, half)) | (outside_box(at, centre, half) <= 0)
