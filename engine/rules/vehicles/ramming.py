"""DRIVE-5 and VEHICLE-4: running into things, on purpose or not."""

import math

from dreadfield.engine.jit.compiler import rule
from dreadfield.engine.jit.records import Point
from dreadfield.engine.model.enums import NOBODY, NOWHERE, Arc, Harm
from dreadfield.engine.model.event_kinds import EventKind, Term
from dreadfield.engine.model.rule_ids import RuleId
from dreadfield.engine.model.state import MAX_SITES, Kind, State, Unit
from dreadfield.engine.rules.combat.blasts import dodges
from dreadfield.engine.rules.combat.damage import NO_ARMOUR, begin_attack, hurt, past_armour, roll_d10s
from dreadfield.engine.rules.core.dice import d100_test, pick_up_dice, random_heading, roll
from dreadfield.engine.rules.core.geometry import HAIR, bearing, cross, dot
from dreadfield.engine.rules.core.kinds import kind_of
from dreadfield.engine.rules.core.log import log_event
from dreadfield.engine.rules.core.modifiers import armour
from dreadfield.engine.rules.core.ranks import ranked, ranked_party
from dreadfield.engine.rules.core.terms import log_noted, note_term
from dreadfield.engine.rules.core.terrain import overlap
from dreadfield.engine.rules.core.units import (
    BASE,
    arc_toward,
    has_footprint,
    headcount,
    is_revealed,
    model_at,
)
from dreadfield.engine.rules.movement.hiding import reveal
from dreadfield.engine.rules.movement.movement import draw_fire, travel
from dreadfield.engine.rules.movement.pathfinding import distance_near, plan_straight
from dreadfield.engine.rules.vehicles.damage import hit_vehicle, plating
from dreadfield.engine.rules.vehicles.driving import drive, manoeuvre_test, may_turn, tactical_speed

_UNBOUNDED = 1 << 30


@rule
def ram_range(state: State, tank: Unit) -> float:
    return 2 * tactical_speed(state, tank)


@rule
def _plan_unsteered(state: State, unit: Unit, heading: Point, inches: float, all_knowing: bool) -> tuple[float, int]:
    """As `plan_straight`, but friends cannot make way. Returns how far it gets, and what ends it."""
    obstacle = plan_straight(state, unit, heading, inches)
    way = max(0.0, state.route.length - 10 * HAIR)  # A planned route ends a hair inside a wall.
    for number in ranked(state):
        other = state.units[number]
        overlooked = other.side == unit.side or (other.hidden and all_knowing)
        if overlooked and has_footprint(other) and other.id != unit.id and other.building == NOWHERE:
            distance = distance_near(state.route, other.at, other.radius + unit.radius + 1e-4)
            if distance < way:
                way, obstacle = distance, MAX_SITES + other.id
    return way, obstacle


@rule
def plan_ram(state: State, tank: Unit, target: Unit) -> bool:
    """DRIVE-5: a clear, straight run-up of Tactical Speed or more. DRIVE-1: it may turn first if it has earned to."""
    speed, heading = tactical_speed(state, tank), bearing(tank.at, target.at)
    if not is_revealed(target) or target.engaged or target.building != NOWHERE or speed <= 0:
        return False
    if not may_turn(tank) or dot(heading, tank.facing) < 0:
        heading = tank.facing
    struck = _plan_unsteered(state, tank, heading, ram_range(state, tank) + 1e-3, False)[1]
    reached = struck == MAX_SITES + target.id and state.route.length >= speed - HAIR
    return reached and overlap(state, tank, state.route.corners[1], False) == 0


@rule
def ram(state: State, tank: Unit, target: Unit) -> None:
    """DRIVE-5: an Operate test; a failure stops 1" short."""
    hits = manoeuvre_test(state, tank, RuleId.DRIVE_5, state.rules.ram_modifier) > 0
    plan_ram(state, tank, target)
    run_up = state.route.length
    if drive(state, tank, run_up if hits else run_up - state.rules.standoff) >= run_up - 1e-3 and hits:
        _crash_into(state, tank, target, run_up)
    draw_fire(state, tank)


@rule
def lose_control(state: State, tank: Unit) -> None:
    """VEHICLE-4: it turns to a random heading and runs its Tactical Speed, ramming what it meets."""
    if not has_footprint(tank) or tactical_speed(state, tank) <= 0:
        return
    pick_up_dice(state)
    tank.facing, tank.vehicle.run_up = random_heading(state, tank.facing), 0.0
    log_event(state, RuleId.VEHICLE_4, EventKind.OUT_OF_CONTROL, tank.id)
    way, obstacle = _plan_unsteered(state, tank, tank.facing, tactical_speed(state, tank), True)
    if drive(state, tank, way, False, False) < way - 1e-3 or obstacle == NOWHERE:
        return
    if obstacle >= MAX_SITES:
        _crash_into(state, tank, state.units[obstacle - MAX_SITES], way)
    else:
        _recoil(state, tank, state.rules.wall_armour)


@rule
def _ram_damage(state: State, tank: Unit, run_up: float) -> int:
    """DRIVE-5: front armour + 1d10; at twice Tactical Speed, 1d10 more for each 10 m beyond Tactical Speed."""
    metres = math.ceil(run_up * state.rules.metres_per_inch - 0.01)
    speed = tactical_speed(state, tank) * state.rules.metres_per_inch
    extra = int((metres - speed) / 10) if metres >= 2 * speed - HAIR else 0
    front = plating(state, tank, Arc.FRONT)
    note_term(state, Term.DAMAGE_BONUS, front)
    return front + roll_d10s(state, 1 + extra)


@rule
def _crash_into(state: State, tank: Unit, target: Unit, run_up: float) -> None:
    """DRIVE-5: each model in the path may dodge. A force field stops the damage, but not the push."""
    if tank.models == 0:
        return
    reveal(state, target)
    log_event(state, RuleId.DRIVE_5, EventKind.RAMS, tank.id, target.id)
    begin_attack(state, tank.id, target.id, Harm.MISCHANCE)
    if target.is_vehicle:
        plate, damage = plating(state, target, arc_toward(target, tank.at)), _ram_damage(state, tank, run_up)
        points = past_armour(damage, plate, 0) if _field_holds(state, target) else hit_vehicle(state, target, damage, 0)
        _recoil(state, tank, plate)
    else:
        points = _run_down(state, tank, target, run_up)
    if points and headcount(state, target):
        _push(state, target, tank.facing, points)


@rule
def _field_holds(state: State, kind: Kind) -> bool:
    return kind.force_field > 0 and d100_test(state, kind.force_field) > 0


@rule
def _run_down(state: State, tank: Unit, target: Unit, run_up: float) -> int:
    """Returns the fewest points that got past a survivor's armour, so that no model is thrown by another's hit."""
    fewest, wounds = _UNBOUNDED, 0
    for number in ranked_party(state, target):
        member = state.units[number]
        size = member.radius if member.full_models == 1 else BASE
        for model in range(member.full_models if member.host == target.id else 0):
            points, in_path = 0, abs(cross(tank.facing, model_at(member, model) - tank.at)) <= tank.radius + size
            if member.wounds_left[model] and in_path and not dodges(state, member, model):
                damage = _ram_damage(state, tank, run_up)
                points = past_armour(damage, armour(state, kind_of(member, model), tank.id), 0)
                if not _field_holds(state, kind_of(member, model)):
                    wounds += hurt(state, member, model, damage, 0)
            if member.wounds_left[model]:
                fewest = min(fewest, points)
    log_event(state, RuleId.CORE_9, EventKind.DAMAGE, target.id, NOBODY, wounds)
    log_noted(state)
    return fewest


@rule
def _recoil(state: State, tank: Unit, armour_struck: int) -> None:
    """DRIVE-5: against a vehicle or a wall it takes half that armour + 1d5, past its own."""
    begin_attack(state, NOBODY, tank.id, Harm.MISCHANCE)
    state.attack.origin = tank.at + tank.facing
    penetration = 0 if state.rules.armour_stops_ram_recoil else NO_ARMOUR
    note_term(state, Term.DAMAGE_BONUS, armour_struck // 2)
    hit_vehicle(state, tank, armour_struck // 2 + roll(state, 5), penetration)


@rule
def _push(state: State, target: Unit, heading: Point, points: int) -> None:
    """DRIVE-5: a metre for each point inflicted, up to an obstacle, any unit or the edge."""
    facing = target.facing
    way = _plan_unsteered(state, target, heading, points / state.rules.metres_per_inch, True)[0]
    inches = travel(state, target, way, False)
    target.facing = facing
    pick_up_dice(state)
    log_event(state, RuleId.DRIVE_5, EventKind.PUSHED, target.id, NOBODY, round(inches))
