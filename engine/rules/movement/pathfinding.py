"""MOVE-1: finding a way round obstacles. A plan is left in `state.route`, and uses only what the mover knows."""

import math

from dreadfield.engine.jit.bits import lowest_bit
from dreadfield.engine.jit.compiler import rare_rule, rule
from dreadfield.engine.jit.records import Point
from dreadfield.engine.model.enums import NOWHERE, Door, Ground, Trait
from dreadfield.engine.model.state import MAX_CORNERS, MAX_SITES, Route, Site, State, Unit
from dreadfield.engine.rules.core.geometry import (
    HAIR,
    MISS,
    bearing,
    cross,
    enters_box,
    enters_circle,
    length,
    may_enter_circle,
    outside_box,
    scaled,
)
from dreadfield.engine.rules.core.kinds import all_have
from dreadfield.engine.rules.core.ranks import outranks
from dreadfield.engine.rules.core.terrain import doorstep, off_table, overlap, sites_of
from dreadfield.engine.rules.core.units import enemies_of, has, is_revealed, party

FAR = 1e6
_ELBOW_ROOM = 0.03
_LOOK_AHEAD = 6.0


@rule
def begin_route(route: Route, start: Point) -> None:
    route.corners[0], route.count, route.length, route.airborne = start, 1, 0.0, False


@rule
def extend_route(route: Route, corner: Point) -> None:
    route.length += length(corner - route.corners[route.count - 1])
    route.corners[route.count] = corner
    route.count += 1


@rule
def along(route: Route, distance: float) -> tuple[Point, Point, float]:
    """The place so far along the route, the heading there, and the inches gone since the last corner."""
    for leg in range(1, route.count):
        start, end = route.corners[leg - 1], route.corners[leg]
        stretch = length(end - start)
        if stretch > HAIR and (distance <= stretch + HAIR or leg == route.count - 1):
            heading, gone = scaled(end - start, 1 / stretch), min(distance, stretch)
            return start + scaled(heading, gone), heading, gone
        distance -= stretch
    return route.corners[route.count - 1], 1j, 0.0


@rule
def distance_into(route: Route, centre: Point, half: Point) -> float:
    """How far along the route it first enters a rectangle."""
    gone = 0.0
    for leg in range(1, route.count):
        start, end = route.corners[leg - 1], route.corners[leg]
        share = enters_box(start, end, centre, half)
        if share != MISS:
            return gone + share * length(end - start)
        if leg + 1 < route.count:
            gone += length(end - start)
    return FAR


@rule
def distance_near(route: Route, centre: Point, radius: float) -> float:
    """How far along the route it first comes within a circle."""
    gone = 0.0
    for leg in range(1, route.count):
        start, end = route.corners[leg - 1], route.corners[leg]
        share = enters_circle(start, end, centre, radius)
        if share != MISS:
            return gone + share * length(end - start)
        gone += length(end - start)
    return FAR


@rule
def distance_to_rough(state: State) -> float:
    """SITE-1: where the route first runs through woods or ruins."""
    nearest = FAR
    for site in sites_of(state, Ground.WOOD, Ground.RUIN):
        nearest = min(nearest, distance_into(state.route, site.at, site.half))
    return nearest


@rule
def slowed(state: State, inches: float, to_rough: float) -> float:
    """MOVE-1: difficult ground halves a move, though never to less than the way to its edge."""
    return min(inches, max(inches * state.rules.difficult_ground_pace, to_rough))


@rule
def going(state: State, inches: float) -> float:
    """How much of the route a move of so many inches covers."""
    return min(inches if state.route.airborne else slowed(state, inches, distance_to_rough(state)), state.route.length)


@rule
def start_of(state: State, unit: Unit) -> Point:
    """SITE-2: a unit leaves a building by the door."""
    return unit.at if unit.building == NOWHERE else doorstep(state.sites[unit.building], unit.radius)


@rule
def shut_in(state: State, unit: Unit) -> bool:
    return unit.building != NOWHERE and state.sites[unit.building].door == Door.SEALED


@rule
def grown(site: Site, start: Point, radius: float) -> Point:
    """The rectangle that a centre must keep out of, shrunk if need be to leave the start outside."""
    margin = min(radius, outside_box(start, site.at, site.half)) - HAIR
    return site.half + complex(margin, margin)


@rule
def bars_the_way(enemy: Unit) -> bool:
    return is_revealed(enemy) & (enemy.building == NOWHERE)


@rule
def first_obstacle(state: State, unit: Unit, start: Point, end: Point, standoff: float) -> tuple[float, int]:
    """The share of a straight line that is clear, and what ends it: a site, or MAX_SITES + an enemy's id.

    Friends make way. A known minefield is gone round, unless the line starts or ends in it.
    """
    clear, obstacle = 1.0, NOWHERE
    for number in range(state.site_starts[Ground.BUILDING + 1]):
        site = state.sites[number]
        share = enters_box(start, end, site.at, grown(site, start, unit.radius))
        if share < clear:
            clear, obstacle = share, number
    for number in range(state.site_starts[Ground.MINEFIELD], state.site_starts[Ground.MINEFIELD + 1]):
        site = state.sites[number]
        if site.known[unit.side]:
            share = enters_box(start, end, site.at, site.half + complex(unit.radius, unit.radius))
            if 0 < share < clear and outside_box(end, site.at, site.half) > unit.radius:
                clear, obstacle = share, number
    enemies, met = enemies_of(state, unit), 0
    for enemy in enemies:  # Without a branch, since the processor could not foresee which are met.
        radius = unit.radius + enemy.radius + standoff
        met |= (may_enter_circle(start, end, enemy.at, radius) & bars_the_way(enemy)) << enemy.slot
    while met:
        enemy, met = enemies[lowest_bit(met)], met & (met - 1)
        share = enters_circle(start, end, enemy.at, unit.radius + enemy.radius + standoff)
        if share < clear or (share == clear and obstacle >= MAX_SITES and outranks(state, enemy, obstacle - MAX_SITES)):
            clear, obstacle = share, MAX_SITES + enemy.id
    return clear, obstacle


@rule
def short_of(start: Point, goal: Point, clear: float) -> Point:
    """Where a line stops, if only this share of it is clear."""
    return start + scaled(goal - start, max(0.0, clear - HAIR))


@rule
def must_go_round(
    state: State, unit: Unit, obstacle: int, goal: Point, way: float, inches: float, standoff: float
) -> bool:
    """An obstacle so far along the route is left for a later move if it is far, and halts one whose goal it covers."""
    return way <= inches + _LOOK_AHEAD and not _covers(state, unit, obstacle, goal, standoff)


@rule
def _covers(state: State, unit: Unit, obstacle: int, point: Point, standoff: float) -> bool:
    if obstacle < MAX_SITES:
        return outside_box(point, state.sites[obstacle].at, state.sites[obstacle].half) < unit.radius
    enemy = state.units[obstacle - MAX_SITES]
    return length(point - enemy.at) < unit.radius + enemy.radius + standoff


@rule
def _skirt(state: State, unit: Unit, start: Point, obstacle: int, hand: float, standoff: float) -> Point:
    """The point to make for to pass an obstacle on its left (hand 1) or its right (-1)."""
    if obstacle >= MAX_SITES:
        enemy = state.units[obstacle - MAX_SITES]
        radius, distance = unit.radius + enemy.radius + standoff + _ELBOW_ROOM, length(enemy.at - start)
        sine = radius / max(radius, distance)
        cosine = math.sqrt(1 - sine * sine)
        return start + scaled(bearing(start, enemy.at) * complex(cosine, hand * sine), distance * cosine + radius / 2)
    site = state.sites[obstacle]
    half = grown(site, start, unit.radius + _ELBOW_ROOM)
    widest = site.at
    for corner in (half, -half, half.conjugate(), -half.conjugate()):
        if length(site.at + corner - start) > 0.01 and hand * cross(widest - start, site.at + corner - start) > 0:
            widest = site.at + corner
    return widest


@rule
def _way_past(state: State, unit: Unit, start: Point, obstacle: int, hand: float, standoff: float) -> Point:
    """As `_skirt`, going on round whatever stands beside the obstacle. The start itself if there is no way."""
    for _ in range(3):
        turn = _skirt(state, unit, start, obstacle, hand, standoff)
        if not unit.broken and off_table(state, turn, unit.radius) > 0:
            break
        obstacle = first_obstacle(state, unit, start, turn, standoff)[1]
        if obstacle == NOWHERE:
            return turn
    return start


@rule
def ways_past(state: State, unit: Unit, start: Point, obstacle: int, standoff: float) -> tuple[Point, Point]:
    left = _way_past(state, unit, start, obstacle, 1.0, standoff)
    return left, _way_past(state, unit, start, obstacle, -1.0, standoff)


@rule
def shorter_way(route: Route, goal: Point, stop: Point, left: Point, right: Point) -> tuple[Point, bool]:
    """The better of `ways_past` from the route's last corner. If neither will do, the route ends at `stop`."""
    here, best, shortest = route.corners[route.count - 1], stop, FAR
    for turn in (left, right):
        way = length(turn - here) + length(goal - turn)
        turns_back = route.count > 1 and length(turn - route.corners[route.count - 2]) < 0.1
        if turn != here and way < shortest and not turns_back:
            best, shortest = turn, way
    return best, shortest == FAR


@rule
def next_corner(state: State, unit: Unit, goal: Point, inches: float, standoff: float) -> tuple[Point, bool]:
    """Where the route goes next, and whether it ends there."""
    route = state.route
    here = route.corners[route.count - 1]
    clear, obstacle = first_obstacle(state, unit, here, goal, standoff)
    if obstacle == NOWHERE:
        return goal, True
    stop = short_of(here, goal, clear)
    if not must_go_round(state, unit, obstacle, goal, route.length + length(stop - here), inches, standoff):
        return stop, True
    left, right = ways_past(state, unit, here, obstacle, standoff)
    return shorter_way(route, goal, stop, left, right)


@rule
def flies(state: State, unit: Unit) -> bool:
    """MOVE-1: every model in it can, characters included."""
    if not has(unit, Trait.FLYING):
        return False
    for member in party(state, unit):
        if member.host == unit.id and not (has(member, Trait.FLYING) and all_have(member, Trait.FLYING)):
            return False
    return True


@rare_rule
def last_landing(state: State, unit: Unit, distance: float, standoff: float) -> float:
    """MOVE-1: the farthest point of a flyer's route, up to a distance, that is free and keeps off enemies; else 0."""
    while distance > HAIR:
        spot = along(state.route, distance)[0]
        depth = overlap(state, unit, spot, False)
        for enemy in enemies_of(state, unit):
            if bars_the_way(enemy):
                depth = max(depth, unit.radius + enemy.radius + standoff - length(enemy.at - spot))
        if depth <= HAIR:
            return distance
        distance -= max(depth, _ELBOW_ROOM)
    return 0.0


@rare_rule
def _plan_flight(state: State, unit: Unit, goal: Point, inches: float, standoff: float) -> bool:
    """MOVE-1: straight over everything. A move that must keep off enemies is cut back to where it may land."""
    route = state.route
    route.airborne = True
    extend_route(route, goal)
    if standoff == 0:
        return True
    whole = route.length
    route.length = last_landing(state, unit, min(inches, whole), standoff)
    route.corners[1] = along(route, route.length)[0]
    return route.length >= whole


@rule
def plan_route(state: State, unit: Unit, goal: Point, inches: float, standoff: float) -> bool:
    """Plan at least so many inches toward a goal, if there is a way. True if the plan arrives."""
    begin_route(state.route, start_of(state, unit))
    if flies(state, unit):
        return _plan_flight(state, unit, goal, inches, standoff)
    return continue_route(state, unit, goal, inches, standoff)


@rule
def continue_route(state: State, unit: Unit, goal: Point, inches: float, standoff: float) -> bool:
    route = state.route
    while route.count < MAX_CORNERS and route.length <= inches:
        corner, last = next_corner(state, unit, goal, inches, standoff)
        extend_route(route, corner)
        if last:
            return corner == goal
    return False


@rule
def plan_straight(state: State, unit: Unit, heading: Point, inches: float) -> int:
    """Plan a move that nobody steers, up to the table's edge or the obstacle that is returned."""
    start = start_of(state, unit)
    end = start + scaled(heading, min(inches, distance_to_edge(state, start, heading, unit.radius)))
    clear, obstacle = first_obstacle(state, unit, start, end, 0.0)
    if obstacle != NOWHERE and obstacle < MAX_SITES and state.sites[obstacle].ground == Ground.MINEFIELD:
        clear, obstacle = clear + _ELBOW_ROOM, NOWHERE
    begin_route(state.route, start)
    extend_route(state.route, start + scaled(end - start, min(1.0, clear)))
    return obstacle


@rule
def distance_to_edge(state: State, start: Point, heading: Point, radius: float) -> float:
    across = state.table.real - start.real if heading.real > 0 else start.real
    deep = state.table.imag - start.imag if heading.imag > 0 else start.imag
    room = min(
        (across - radius + HAIR / 2) / max(abs(heading.real), 1e-12),
        (deep - radius + HAIR / 2) / max(abs(heading.imag), 1e-12),
    )
    return max(0.0, room)


@rule
def back_off(distance: float, depth: float) -> float:
    """CORE-2: how far along the route to try next, if at this distance it would stand so deep in something."""
    return distance - max(depth + 0.01, 0.1)


@rule
def last_room(state: State, unit: Unit, distance: float, all_knowing: bool) -> float:
    """CORE-2: the farthest point of the route, up to a distance, at which the unit can stand; else 0."""
    while distance > HAIR:
        depth = overlap(state, unit, along(state.route, distance)[0], all_knowing)
        if depth == 0:
            return distance
        distance = back_off(distance, depth)
    return 0.0


@rule
def plan_contact(state: State, unit: Unit, target: Unit, inches: float) -> bool:
    """MOVE-2: plan a route that ends touching the target, on its near side if there is room. SITE-2: or its door."""
    start = start_of(state, unit)
    if target.building != NOWHERE:
        site = state.sites[target.building]
        return site.door != Door.SEALED and plan_arrival(state, unit, doorstep(site, unit.radius), inches)
    spoke = scaled(bearing(target.at, start), unit.radius + target.radius + 1e-4)
    if length(target.at + spoke - start) > inches + 1e-3:
        return False
    for turn in (1 + 0j, 0.8 + 0.6j, 0.8 - 0.6j, 0.28 + 0.96j, 0.28 - 0.96j, -0.6 + 0.8j, -0.6 - 0.8j):
        if plan_arrival(state, unit, target.at + spoke * turn, inches):
            return True
    return False


@rule
def plan_arrival(state: State, unit: Unit, spot: Point, inches: float) -> bool:
    """Plan a route to a spot. True if there is room there and the unit can go all the way."""
    inches += 1e-3
    return (
        length(spot - start_of(state, unit)) <= inches
        and overlap(state, unit, spot, False) == 0
        and plan_route(state, unit, spot, inches, 0.0)
        and going(state, inches) >= state.route.length
    )
