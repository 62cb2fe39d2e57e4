"""All the places that one unit might go to, as columns, so that a fact is worked out for several places at a time."""

from typing import Annotated

from dreadfield.engine.analysis.places import gap_from
from dreadfield.engine.jit.compiler import rule, wide_rule
from dreadfield.engine.jit.records import Bits, Length, Point, Record, Tiny
from dreadfield.engine.model.enums import Ground
from dreadfield.engine.model.state import MAX_OFFERS, State, Unit
from dreadfield.engine.rules.core.geometry import HAIR, crosses_box, length, outside_box
from dreadfield.engine.rules.core.terrain import cover_at, inside, sites_of
from dreadfield.engine.rules.core.units import gap

HERE = 0
"""The number of the place where the unit stands."""
_ROWS = Length(MAX_OFFERS + 1)
Column = Annotated[list[float], _ROWS]


class Places(Record):
    """The columns that a wide rule uses have items of one width, or it could not be vectorised."""

    count: int
    spread: float
    """No place is farther than this from the unit. Whatever is too far off to matter from any of them is skipped."""
    x: Column
    y: Column
    facing: Annotated[list[Point], _ROWS]
    mined: Annotated[list[Tiny], _ROWS]
    cover: Annotated[list[Tiny], _ROWS]
    gap: Column
    seen: Annotated[list[Bits], _ROWS]
    """These two concern the enemy that `look_at` was last given."""


@rule
def begin_places(state: State, places: Places, unit: Unit) -> None:
    places.count, places.spread = 0, 0.0
    add_place(state, places, unit, unit.at, unit.facing, False)


@rule
def add_place(state: State, places: Places, unit: Unit, at: Point, facing: Point, mined: bool) -> None:
    place, places.count = places.count, places.count + 1
    places.x[place], places.y[place], places.facing[place], places.mined[place] = at.real, at.imag, facing, mined
    places.cover[place] = cover_at(state, at)
    places.spread = max(places.spread, length(at - unit.at) + HAIR)


@rule
def place_at(places: Places, place: int) -> Point:
    return complex(places.x[place], places.y[place])


@rule
def least_gap(places: Places, unit: Unit, enemy: Unit) -> float:
    """No place leaves it nearer to the enemy than this."""
    return max(0.0, gap(unit, enemy) - places.spread)


@rule
def look_at(state: State, places: Places, unit: Unit, enemy: Unit) -> None:
    """SITE-1: the gap to an enemy from each place, and whether it is `in_sight`."""
    _measure(places, unit, enemy)
    spread = complex(places.spread, places.spread)
    for site in sites_of(state, Ground.ROCK, Ground.WOOD):
        if crosses_box(unit.at, enemy.at, site.at, site.half + spread) and not inside(site, enemy.at):
            _screen(places, enemy.at, site.at, site.half)


@wide_rule
def _measure(places: Places, unit: Unit, enemy: Unit) -> None:
    for place in range(places.count):
        places.gap[place], places.seen[place] = gap_from(unit, place_at(places, place), enemy), True


@wide_rule
def _screen(places: Places, target: Point, centre: Point, half: Point) -> None:
    for place in range(places.count):
        at = place_at(places, place)
        places.seen[place] &= (not crosses_box(at, target, centre, half)) | (outside_box(at, centre, half) <= 0)
