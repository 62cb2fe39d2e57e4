"""SITE-1 and SITE-2: what terrain does to sight, cover and room to stand."""

from dreadfield.engine.jit.compiler import rule
from dreadfield.engine.jit.records import Point
from dreadfield.engine.model.enums import NOBODY, NOWHERE, Cover, Ground
from dreadfield.engine.model.state import Site, State, Unit
from dreadfield.engine.model.verbs import COMPASS
from dreadfield.engine.rules.core.geometry import HAIR, crosses_box, dot, length, outside_box, scaled
from dreadfield.engine.rules.core.ranks import nearer
from dreadfield.engine.rules.core.units import all_units, enemies_of, has_footprint, is_revealed


@rule
def sites_of(state: State, first: Ground, last: Ground) -> list[Site]:
    return state.sites[state.site_starts[first] : state.site_starts[last + 1]]


@rule
def inside(site: Site, point: Point) -> bool:
    return outside_box(point, site.at, site.half) <= 0


@rule
def screened(state: State, start: Point, end: Point, last: Ground) -> bool:
    """Something up to this kind of ground lies between two points, and holds neither of them."""
    for site in sites_of(state, Ground.ROCK, last):
        if crosses_box(start, end, site.at, site.half) and not (inside(site, start) or inside(site, end)):
            return True
    return False


@rule
def in_sight(state: State, start: Point, end: Point) -> bool:
    """SITE-1: rock and buildings block sight; woods are seen into but not through."""
    return not screened(state, start, end, Ground.WOOD)


@rule
def sees(state: State, unit: Unit, other: Unit) -> bool:
    return in_sight(state, unit.at, other.at)


@rule
def cover_of(site: Site) -> Cover:
    """SITE-1: woods are soft cover and ruins hard. SITE-2: so is a building."""
    return Cover.SOFT if site.ground == Ground.WOOD else Cover.HARD


@rule
def cover_at(state: State, point: Point) -> Cover:
    cover = Cover.NONE
    for site in sites_of(state, Ground.BUILDING, Ground.RUIN):
        if inside(site, point):
            cover = max(cover, cover_of(site))
    return cover


@rule
def nearest_cover(state: State, unit: Unit) -> int:
    nearest, least = NOWHERE, 1e9
    for number in range(state.site_starts[Ground.WOOD], state.site_starts[Ground.RUIN + 1]):
        site = state.sites[number]
        distance = outside_box(unit.at, site.at, site.half)
        if distance < least:
            nearest, least = number, distance
    return nearest


@rule
def nearest_seen_enemy(state: State, unit: Unit) -> int:
    nearest, least = NOBODY, 1e9
    for enemy in enemies_of(state, unit):
        if is_revealed(enemy):
            distance = length(enemy.at - unit.at) - enemy.radius
            if nearer(state, enemy, distance, nearest, least) and sees(state, unit, enemy):
                nearest, least = enemy.id, distance
    return nearest


@rule
def doorstep(site: Site, radius: float) -> Point:
    """SITE-2: where a footprint stands to use the door."""
    outward = COMPASS[site.door_side]
    depth = abs(outward.real) * site.half.real + abs(outward.imag) * site.half.imag
    return site.at + scaled(outward, depth + radius + 0.05)


@rule
def off_table(state: State, point: Point, radius: float) -> float:
    """How far a footprint there would stick out over an edge."""
    middle = scaled(state.table, 0.5)
    return outside_box(point, middle, middle) + radius


@rule
def onto_table(state: State, point: Point, radius: float) -> Point:
    across = min(max(point.real, radius), state.table.real - radius)
    return complex(across, min(max(point.imag, radius), state.table.imag - radius))


@rule
def into_walls(state: State, point: Point, radius: float) -> float:
    """How deep a footprint there would stand in an edge, rock or a building; below 0 if it is clear."""
    depth = off_table(state, point, radius)
    for site in sites_of(state, Ground.ROCK, Ground.BUILDING):
        depth = max(depth, radius - outside_box(point, site.at, site.half))
    return depth


@rule
def takes_room(unit: Unit, other: Unit, all_knowing: bool) -> bool:
    """CORE-2: the unit may not stand on the other's footprint."""
    known = all_knowing | (other.side == unit.side) | (not other.hidden)
    return known & (other.id != unit.id) & has_footprint(other) & (other.building == NOWHERE)


@rule
def overlap(state: State, unit: Unit, point: Point, all_knowing: bool) -> float:
    """CORE-2: how deep the unit would stand in an edge, a wall or a footprint; 0 if there is room.

    CORE-11: whatever decides a legal action must leave `all_knowing` off, and so ignore hidden enemies.
    """
    depth = into_walls(state, point, unit.radius)
    for other in all_units(state):
        apart, touching = other.at - point, unit.radius + other.radius
        if dot(apart, apart) < touching * touching and takes_room(unit, other, all_knowing):
            depth = max(depth, touching - length(apart))
    return depth if depth > HAIR else 0.0
