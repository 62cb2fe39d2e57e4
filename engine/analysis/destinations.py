"""Where each of a unit's orders would end: `destination`, for all of them at once.

Most moves go in a straight line, and those are worked out together, obstacle by obstacle. The rest are planned singly.
"""

from typing import Annotated

from dreadfield.engine.analysis.place_table import Column, Numbers, Places, add_place, begin_places
from dreadfield.engine.analysis.places import destination
from dreadfield.engine.jit.compiler import rule, wide_rule
from dreadfield.engine.jit.records import Length, Point, Record
from dreadfield.engine.model.enums import NOWHERE, Ground
from dreadfield.engine.model.state import MAX_SITES, MAX_UNITS, State, Unit
from dreadfield.engine.rules.core.geometry import HAIR, MISS, crosses_box, enters_box, enters_circle, length, scaled
from dreadfield.engine.rules.core.modifiers import move
from dreadfield.engine.rules.core.ranks import ranked_side
from dreadfield.engine.rules.core.terrain import into_walls, onto_table, sites_of, takes_room
from dreadfield.engine.rules.core.units import all_units, within_from
from dreadfield.engine.rules.movement.orders import is_move, move_ordered
from dreadfield.engine.rules.movement.pathfinding import (
    FAR,
    back_off,
    bars_the_way,
    flies,
    grown,
    must_go_round,
    short_of,
    slowed,
    start_of,
)

_MINES = -2
"""In place of an obstacle: the line crosses a known minefield, so only a full plan will tell."""


class Footprint(Record):
    at: Point
    touching: float
    """The distance between centres at which the mover touches it."""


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
    to_rough: Column
    crowd: Annotated[list[Footprint], Length(2 * MAX_UNITS)]
    """Those that a move might end on."""
    crowd_count: int


@rule
def _goal(lines: Lines, line: int) -> Point:
    return complex(lines.goal_x[line], lines.goal_y[line])


@rule
def _end(lines: Lines, line: int) -> Point:
    return complex(lines.end_x[line], lines.end_y[line])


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
        lines.end_x[line], lines.end_y[line], lines.length[line] = end.real, end.imag, length(end - start)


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
        lines.clear[line], lines.obstacle[line], lines.to_rough[line] = 1.0, NOWHERE, FAR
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


@rule
def _gather_crowd(state: State, lines: Lines, unit: Unit, start: Point, inches: float) -> None:
    lines.crowd_count = 0
    for other in all_units(state):
        lines.crowd[lines.crowd_count].at = other.at
        lines.crowd[lines.crowd_count].touching = unit.radius + other.radius
        lines.crowd_count += within_from(unit, start, other, inches) & takes_room(unit, other, False)


@rule
def _is_straight(state: State, lines: Lines, unit: Unit, line: int) -> bool:
    obstacle, spare = lines.obstacle[line], lines.inches[line]
    if obstacle == NOWHERE or obstacle == _MINES:
        return obstacle == NOWHERE
    return not must_go_round(state, unit, obstacle, _goal(lines, line), lines.length[line], spare, state.rules.standoff)


@rule
def _last_room(state: State, lines: Lines, unit: Unit, start: Point, line: int) -> Point:
    """CORE-2: as `last_room`, among the few footprints that are near."""
    gone = min(slowed(state, lines.inches[line], lines.to_rough[line]), lines.length[line])
    heading = scaled(_end(lines, line) - start, 1 / max(HAIR, lines.length[line]))
    while gone > HAIR:
        at = start + scaled(heading, gone)
        depth = into_walls(state, at, unit.radius)
        for other in lines.crowd[: lines.crowd_count]:
            depth = max(depth, other.touching - length(other.at - at))
        if depth <= HAIR:
            return at
        gone = back_off(gone, depth)
    return unit.at


@rule
def place_orders(state: State, places: Places, lines: Lines, unit: Unit) -> None:
    """Begin the table anew with a place for each offer. An order that is no move leaves the unit where it is."""
    start, on_foot = start_of(state, unit), not flies(state, unit)
    _gather_crowd(state, lines, unit, start, _draw(state, lines, unit, start))
    _follow(state, lines, unit, start)
    begin_places(places, unit)
    for line, order in enumerate(state.offers[: state.offer_count]):
        at, mined = unit.at, False
        if is_move(order.verb):
            if on_foot and _is_straight(state, lines, unit, line):
                at = _last_room(state, lines, unit, start, line)
            else:
                at, mined = destination(state, unit, order)
        add_place(places, at, unit.facing, mined)
