"""Carrying out a planned route, with whatever lies in wait along it."""

import numpy as np

from dreadfield.engine.jit.compiler import rule
from dreadfield.engine.jit.records import Point
from dreadfield.engine.model.enums import NOBODY, NOWHERE, Cover, Side, Step
from dreadfield.engine.model.rule_ids import RuleId
from dreadfield.engine.model.state import State, Unit
from dreadfield.engine.model.verbs import COMPASS
from dreadfield.engine.rules.core.contact import disengage
from dreadfield.engine.rules.core.geometry import HAIR, scaled
from dreadfield.engine.rules.core.log import count
from dreadfield.engine.rules.core.stack import push
from dreadfield.engine.rules.core.terrain import cover_at, onto_table, overlap
from dreadfield.engine.rules.core.units import enemies_of, party
from dreadfield.engine.rules.movement.hiding import distance_to_ambush, notice_hidden, reveal
from dreadfield.engine.rules.movement.mines import mines_below, next_minefield, set_off_mines
from dreadfield.engine.rules.movement.pathfinding import along, going, last_room, plan_route, start_of

_FAN = np.round(np.exp(1j * np.pi / 8 * np.array([0, 1, -1, 2, -2, 3, -3, 4, -4, 5, -5, 6, -6, 7, -7, 8])), 12)


@rule
def compass(side: Side, direction: int) -> Point:
    return complex(COMPASS[direction] if side == Side.RED else -COMPASS[direction])


@rule
def vacate(state: State, unit: Unit) -> None:
    if unit.building != NOWHERE:
        state.sites[unit.building].occupant = NOBODY
        unit.building = NOWHERE


@rule
def put(state: State, unit: Unit, at: Point, facing: Point) -> None:
    vacate(state, unit)
    cover = cover_at(state, at)
    if cover != Cover.NONE:
        count(state, RuleId.SITE_1)
    for member in party(state, unit):
        if member.host == unit.id:
            member.at, member.facing, member.cover = at, facing, cover
    notice_hidden(state, unit)


@rule
def travel(state: State, unit: Unit, inches: float, can_brake: bool = True) -> float:
    """Follow the route so far, unless mines or a hidden enemy halt the unit. Returns the inches gone."""
    reveal(state, unit)
    to_mines, minefield = next_minefield(state, unit, True)
    gone = last_room(state, unit, min(inches, to_mines, distance_to_ambush(state, unit) if can_brake else inches), True)
    if gone > 0:
        at, heading, _ = along(state.route, gone)
        minefield = minefield if gone >= to_mines - HAIR else mines_below(state, unit, at, True)
        disengage(state, unit)
        unit.moved = True
        put(state, unit, at, heading)
        if minefield != NOWHERE:
            set_off_mines(state, unit, state.sites[minefield])
    return gone


@rule
def arrive(state: State, unit: Unit) -> bool:
    """Follow the route to its end. False if something halts the unit on the way."""
    whole = state.route.length
    return travel(state, unit, whole) >= whole - 1e-3


@rule
def plan_move(state: State, unit: Unit, goal: Point, inches: float) -> float:
    """MOVE-1: plan a move round obstacles that stops 1" short of enemies. Returns how far it can go."""
    plan_route(state, unit, onto_table(state, goal, unit.radius), inches, state.rules.standoff)
    return going(state, inches)


@rule
def move_toward(state: State, unit: Unit, goal: Point, inches: float) -> float:
    gone = travel(state, unit, plan_move(state, unit, goal, inches))
    draw_fire(state, unit)
    return gone


@rule
def draw_fire(state: State, mover: Unit) -> None:
    """MOVE-4: a move has ended, so enemies on overwatch get their chance."""
    for enemy in enemies_of(state, mover):
        if enemy.overwatch:
            push(state, Step.WATCHERS, mover.id)
            return


@rule
def room_beside(state: State, unit: Unit, squad: Unit, heading: Point, all_knowing: bool) -> Point:
    """The free spot touching the squad that is nearest a heading, or else a little farther off; 0 if none."""
    for ring in range(4):
        distance = squad.radius + unit.radius + 0.05 + ring * 1.1
        for turn in _FAN:
            spot = start_of(state, squad) + scaled(heading * turn, distance)
            if overlap(state, unit, spot, all_knowing) == 0:
                return complex(spot)
    return 0j
