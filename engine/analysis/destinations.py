"""Where each of a unit's orders would end: `destination`, for all of them at once.

Most moves go in a straight line, and those are worked out together, obstacle by obstacle. The rest are planned singly.
"""

from typing import Annotated

from dreadfield.engine.analysis.place_table import Column, Numbers, Places, add_place, begin_places
from dreadfield.engine.analysis.places import contact_point, destination, route_end
from dreadfield.engine.jit.bits import lowest_bit
from dreadfield.engine.jit.compiler import rule, wide_rule
from dreadfield.engine.jit.records import Length, Point, Record, Tiny
from dreadfield.engine.model.enums import NOWHERE, Ground
from dreadfield.engine.model.state import MAX_SITES, MAX_UNITS, State, Unit
from dreadfield.engine.model.verbs import Verb
from dreadfield.engine.rules.core.geometry import (
    HAIR,
    MISS,
    cross,
    crosses_box,
    dot,
    enters_box,
    enters_circle,
    length,
    scaled,
)
from dreadfield.engine.rules.core.modifiers import move
from dreadfield.engine.rules.core.ranks import ranked_side
from dreadfield.engine.rules.core.terrain import into_walls, onto_table, sites_of, takes_room
from dreadfield.engine.rules.core.units import all_units, within_from
from dreadfield.engine.rules.movement.orders import is_move, move_ordered
from dreadfield.engine.rules.movement.pathfinding import (
    FAR,
    back_off,
    bars_the_way,
    begin_route,
    continue_route,
    extend_route,
    flies,
    going,
    grown,
    must_go_round,
    short_of,
    shorter_way,
    slowed,
    start_of,
    ways_past,
)

_OBSTACLES = Length(MAX_SITES + 2 * MAX_UNITS)
_MINES = -2
"""In place of an obstacle: the line crosses a known minefield, so only a full plan will tell."""


class Detour(Record):
    left: Point
    right: Point


class Lines(Record):
    """Working memory: for each offer, the straight line toward its goal."""

    count: int
    goal_x: Column
    goal_y: Column
    inches: Column
    clear: Column
    obstacle: Numbers
    """These two are as `first_obstacle` gives them."""
    end_x: Column
    end_y: Column
    length: Column
    heading_x: Column
    heading_y: Column
    to_rough: Column
    passes: Numbers
    """The footprints that it passes over, as bits for their places in `crowd`."""

    crowd: Annotated[list[Tiny], Length(2 * MAX_UNITS)]
    """The ids of the units that a move might end on."""
    detours: Annotated[list[Detour], _OBSTACLES]
    detours_known: Annotated[list[Tiny], _OBSTACLES]
    """The ways past an obstacle are the same for every goal beyond it."""


@rule
def _goal(lines: Lines, line: int) -> Point:
    return complex(lines.goal_x[line], lines.goal_y[line])


@rule
def _end(lines: Lines, line: int) -> Point:
    return complex(lines.end_x[line], lines.end_y[line])


@rule
def _heading(lines: Lines, line: int) -> Point:
    return complex(lines.heading_x[line], lines.heading_y[line])


@rule
def _note(lines: Lines, line: int, share: float, obstacle: int) -> None:
    clear, first = lines.clear[line], lines.obstacle[line]
    lines.clear[line], lines.obstacle[line] = min(clear, share), obstacle if share < clear else first


@wide_rule
def _meet_wall(lines: Lines, start: Point, centre: Point, half: Point, obstacle: int) -> None:
    for line in range(lines.count):
        _note(lines, line, enters_box(start, _goal(lines, line), centre, half), obstacle)


@wide_rule
def _meet_enemy(lines: Lines, start: Point, centre: Point, radius: float, obstacle: int) -> None:
    for line in range(lines.count):
        _note(lines, line, enters_circle(start, _goal(lines, line), centre, radius), obstacle)


@wide_rule
def _meet_mines(lines: Lines, start: Point, centre: Point, half: Point) -> None:
    for line in range(lines.count):
        first = lines.obstacle[line]
        lines.obstacle[line] = _MINES if crosses_box(start, _goal(lines, line), centre, half) else first


@wide_rule
def _cut_short(lines: Lines, start: Point) -> None:
    for line in range(lines.count):
        goal, clear = _goal(lines, line), lines.clear[line]
        end = short_of(start, goal, clear) if clear < 1 else goal
        heading = scaled(end - start, 1 / max(HAIR, length(end - start)))
        lines.end_x[line], lines.end_y[line], lines.length[line] = end.real, end.imag, length(end - start)
        lines.heading_x[line], lines.heading_y[line] = heading.real, heading.imag


@wide_rule
def _meet_rough(lines: Lines, start: Point, centre: Point, half: Point) -> None:
    for line in range(lines.count):
        share, whole = enters_box(start, _end(lines, line), centre, half), lines.length[line]
        lines.to_rough[line] = min(lines.to_rough[line], FAR if share == MISS else share * whole)


@rule
def _draw(state: State, lines: Lines, unit: Unit, start: Point) -> float:
    """Returns the inches of the longest move."""
    lines.count, a_move, longest = state.offer_count, move(state, unit), 0.0
    for line, order in enumerate(state.offers[: state.offer_count]):
        goal, inches = start, 0.0
        if is_move(order.verb):
            goal, inches = move_ordered(state, unit, order.verb, order.target, a_move)
        goal, longest = onto_table(state, goal, unit.radius), max(longest, inches)
        lines.goal_x[line], lines.goal_y[line], lines.inches[line] = goal.real, goal.imag, inches
        lines.clear[line], lines.obstacle[line], lines.to_rough[line], lines.passes[line] = 1.0, NOWHERE, FAR, 0
    return longest


@rule
def _follow(state: State, lines: Lines, unit: Unit, start: Point) -> None:
    """MOVE-1: what ends each line, and where it meets difficult ground. Of two enemies as near, the senior counts."""
    for number, site in enumerate(sites_of(state, Ground.ROCK, Ground.BUILDING)):
        _meet_wall(lines, start, site.at, grown(site, start, unit.radius), number)
    for number in ranked_side(state, 1 - unit.side):
        enemy = state.units[number]
        if bars_the_way(enemy):
            _meet_enemy(lines, start, enemy.at, unit.radius + enemy.radius + state.rules.standoff, MAX_SITES + enemy.id)
    for site in sites_of(state, Ground.MINEFIELD, Ground.MINEFIELD):
        if site.known[unit.side]:
            _meet_mines(lines, start, site.at, site.half + complex(unit.radius, unit.radius))
    _cut_short(lines, start)
    for site in sites_of(state, Ground.WOOD, Ground.RUIN):
        _meet_rough(lines, start, site.at, site.half)


@wide_rule
def _meet_footprint(lines: Lines, offset: Point, touching: float, bit: int) -> None:
    for line in range(lines.count):
        heading = _heading(lines, line)
        ahead, aside = dot(heading, offset), abs(cross(heading, offset))
        passes = (aside < touching) & (ahead > -touching) & (ahead < lines.inches[line] + touching)
        lines.passes[line] |= bit if passes else 0


@rule
def _meet_crowd(state: State, lines: Lines, unit: Unit, start: Point, longest: float) -> None:
    found = 0
    for other in all_units(state):
        lines.crowd[found] = other.id
        found += within_from(unit, start, other, longest) & takes_room(unit, other, False)
    for place in range(found):
        other = state.units[lines.crowd[place]]
        _meet_footprint(lines, other.at - start, unit.radius + other.radius, 1 << place)


@rule
def _straight_end(state: State, lines: Lines, unit: Unit, start: Point, line: int) -> Point:
    """CORE-2: as `last_room`, but it need only look at the footprints that the line passes over."""
    gone = min(slowed(state, lines.inches[line], lines.to_rough[line]), lines.length[line])
    while gone > HAIR:
        at, passed = start + scaled(_heading(lines, line), gone), lines.passes[line]
        depth = into_walls(state, at, unit.radius)
        while passed:
            other, passed = state.units[lines.crowd[lowest_bit(passed)]], passed & (passed - 1)
            depth = max(depth, unit.radius + other.radius - length(other.at - at))
        if depth <= HAIR:
            return at
        gone = back_off(gone, depth)
    return unit.at


@rule
def _detour_end(state: State, lines: Lines, unit: Unit, start: Point, line: int) -> tuple[Point, bool]:
    goal, inches, obstacle = _goal(lines, line), lines.inches[line], lines.obstacle[line]
    detour, standoff = lines.detours[obstacle], state.rules.standoff
    if not lines.detours_known[obstacle]:
        detour.left, detour.right = ways_past(state, unit, start, obstacle, standoff)
        lines.detours_known[obstacle] = True
    begin_route(state.route, start)
    corner, last = shorter_way(state.route, goal, _end(lines, line), detour.left, detour.right)
    extend_route(state.route, corner)
    if not last:
        continue_route(state, unit, goal, inches, standoff)
    return route_end(state, unit, going(state, inches))


@rule
def _line_end(state: State, lines: Lines, unit: Unit, start: Point, line: int) -> tuple[Point, bool]:
    obstacle, goal, way, inches = lines.obstacle[line], _goal(lines, line), lines.length[line], lines.inches[line]
    if obstacle != NOWHERE and must_go_round(state, unit, obstacle, goal, way, inches, state.rules.standoff):
        return _detour_end(state, lines, unit, start, line)
    return _straight_end(state, lines, unit, start, line), False


@rule
def place_orders(state: State, places: Places, lines: Lines, unit: Unit) -> None:
    """Begin the table anew with a place for each offer. A charge ends in contact, and other orders where it is."""
    start, airborne = start_of(state, unit), flies(state, unit)
    longest = _draw(state, lines, unit, start)
    _follow(state, lines, unit, start)
    _meet_crowd(state, lines, unit, start, longest)
    for obstacle in range(len(lines.detours_known)):
        lines.detours_known[obstacle] = False
    begin_places(places, unit)
    for line, order in enumerate(state.offers[: state.offer_count]):
        if not is_move(order.verb):
            at, mined = contact_point(unit, state.units[order.target]) if order.verb == Verb.CHARGE else unit.at, False
        elif airborne or lines.obstacle[line] == _MINES:
            at, mined = destination(state, unit, order)
        else:
            at, mined = _line_end(state, lines, unit, start, line)
        add_place(places, at, unit.facing, mined)
