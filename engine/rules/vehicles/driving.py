"""DRIVE-1 and VEHICLE-5: how a vehicle gets about."""

from dreadfield.engine.jit.compiler import rule
from dreadfield.engine.jit.records import Point
from dreadfield.engine.model.enums import NOBODY, Role, Trait
from dreadfield.engine.model.event_kinds import EventKind, Term
from dreadfield.engine.model.rule_ids import RuleId
from dreadfield.engine.model.state import MAX_CORNERS, State, Unit
from dreadfield.engine.rules.core.geometry import HAIR, bearing, dot, length, scaled, turned_toward
from dreadfield.engine.rules.core.log import count, log_event
from dreadfield.engine.rules.core.modifiers import own_move
from dreadfield.engine.rules.core.terms import log_part
from dreadfield.engine.rules.core.units import has
from dreadfield.engine.rules.movement.hiding import reveal
from dreadfield.engine.rules.movement.movement import travel
from dreadfield.engine.rules.movement.pathfinding import (
    begin_route,
    distance_to_edge,
    distance_to_rough,
    extend_route,
    first_obstacle,
    flies,
    last_landing,
    next_corner,
)
from dreadfield.engine.rules.vehicles.crew import skill_target, skill_test

_ON_COURSE = 0.996
"""The cosine of a difference in heading too small to turn for."""


@rule
def tactical_speed(state: State, tank: Unit) -> float:
    """VEHICLE-3: critical damage slows it, though never below 0. MELEE-5: troops that reach it strike first."""
    vehicle = tank.vehicle
    if vehicle.immobilised or vehicle.stalled or tank.contacts & ~tank.fought:
        return 0.0
    lost = (vehicle.metres_impaired + vehicle.metres_crippled) / state.rules.metres_per_inch
    return max(0.0, own_move(state, tank) - lost)


@rule
def handling(state: State, tank: Unit) -> int:
    """TANK-1 and TANK-2: Manoeuvrability, and the further penalty for tracks."""
    own, tracks = tank.vehicle.manoeuvrability, state.rules.tracked_penalty if has(tank, Trait.TRACKED) else 0
    return own + tracks if state.rules.tracked_penalty_stacks or tracks == 0 else min(own, tracks)


@rule
def manoeuvre_target(state: State, tank: Unit, modifier: int) -> int:
    """The number that `manoeuvre_test` must roll."""
    driver = tank.vehicle.crew[Role.DRIVER]
    return skill_target(state, driver, driver.operate, modifier + handling(state, tank))


@rule
def manoeuvre_test(state: State, tank: Unit, rule_id: RuleId, modifier: int) -> int:
    driver = tank.vehicle.crew[Role.DRIVER]
    if has(tank, Trait.TRACKED):
        count(state, RuleId.TANK_2)
    result = skill_test(state, tank, driver, rule_id, driver.operate, modifier + handling(state, tank))
    log_part(state, Term.HANDLING, handling(state, tank))
    return result


@rule
def may_turn(tank: Unit) -> bool:
    """DRIVE-1: each turn needs the vehicle's own length driven straight first, in this move or earlier ones."""
    return tank.vehicle.run_up >= 2 * tank.radius - HAIR


@rule
def plan_drive(state: State, tank: Unit, goal: Point, inches: float, turns: int, stop_there: bool) -> None:
    """DRIVE-1: steer for a goal in turns of up to 90°. With no turns, drive straight at it, forward or back."""
    route = state.route
    begin_route(route, tank.at)
    route.airborne = flies(state, tank)
    _plan_legs(state, tank, goal, inches, turns, stop_there)
    if route.airborne:
        route.length = last_landing(state, tank, route.length, state.rules.standoff)


@rule
def _plan_legs(state: State, tank: Unit, goal: Point, inches: float, turns: int, stop_there: bool) -> None:
    route, run_up = state.route, tank.vehicle.run_up
    heading = tank.facing if turns else bearing(tank.at, goal)
    while route.length < inches - HAIR and route.count < MAX_CORNERS:
        here, leg = route.corners[route.count - 1], inches - route.length
        if stop_there and length(goal - here) <= 0.1:
            return
        if turns:
            corner = goal if route.airborne else next_corner(state, tank, goal, inches, state.rules.standoff)[0]
            wanted = bearing(here, corner if length(corner - here) > 0.1 else goal)
            if run_up >= 2 * tank.radius - HAIR and dot(wanted, heading) < _ON_COURSE:
                heading, run_up, turns = turned_toward(heading, wanted), 0.0, turns - 1
            if turns:
                ahead = length(corner - here) if dot(wanted, heading) >= _ON_COURSE else 0.0
                leg = min(leg, max(2 * tank.radius - run_up, ahead, 0.1))
        arrives = stop_there and dot(bearing(here, goal), heading) >= _ON_COURSE and length(goal - here) <= leg + HAIR
        leg = length(goal - here) if arrives else leg
        way = min(leg, distance_to_edge(state, here, heading, tank.radius))
        clear = first_obstacle(state, tank, here, here + scaled(heading, way), state.rules.standoff)[0]
        if clear < 1 and not route.airborne:  # A hair short, so that a known minefield is still ahead of it next time.
            way = max(0.0, way * clear - HAIR)
        extend_route(route, here + scaled(heading, way))
        run_up += way
        if arrives or way < leg - HAIR:
            return


@rule
def rough_going(state: State, tank: Unit, inches: float) -> float:
    """VEHICLE-5: an Operate test on entering difficult ground; a failure halves the move. TANK-2: tracks help."""
    edge = distance_to_rough(state)
    if state.route.airborne or edge >= min(inches, state.route.length):
        return inches
    driver = tank.vehicle.crew[Role.DRIVER]
    tracks = state.rules.tracked_ground_bonus if has(tank, Trait.TRACKED) else 0
    if skill_test(state, tank, driver, RuleId.VEHICLE_5, driver.operate, tracks) > 0:
        return inches
    return max(edge, inches * state.rules.difficult_ground_pace)


@rule
def drive(state: State, tank: Unit, inches: float, reversing: bool = False, can_brake: bool = True) -> float:
    """Follow the planned route. GUN-2: its pace is the whole Tactical Speeds that it covers. Returns the inches."""
    vehicle, facing, route, speed = tank.vehicle, tank.facing, state.route, tactical_speed(state, tank)
    reveal(state, tank)
    gone = travel(state, tank, min(rough_going(state, tank, inches), route.length), can_brake)
    if gone > 0:
        vehicle.pace = max(vehicle.pace, int(min(2.0, (gone + 1e-3) / speed)))
        tank.facing = -tank.facing if reversing else tank.facing
        left = gone
        for leg in range(1, route.count):
            stretch = min(left, length(route.corners[leg] - route.corners[leg - 1]))
            if stretch > HAIR:
                heading = bearing(route.corners[leg - 1], route.corners[leg])
                straight_on = abs(dot(heading, facing)) > 1 - HAIR
                vehicle.run_up, facing = stretch + (vehicle.run_up if straight_on else 0.0), heading
            left -= stretch
    log_event(state, RuleId.NONE, EventKind.DRIVES, tank.id, NOBODY, round(gone))
    return gone
