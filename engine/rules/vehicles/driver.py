"""DRIVE-1 to DRIVE-4: the driver's choices."""

from dreadfield.engine.jit.compiler import rule
from dreadfield.engine.jit.records import Point, unhandled
from dreadfield.engine.model.enums import NOBODY, Ground, Role, Step
from dreadfield.engine.model.rule_ids import RuleId
from dreadfield.engine.model.state import State, Unit
from dreadfield.engine.model.verbs import MANOEUVRES, Verb
from dreadfield.engine.rules.core.geometry import scaled
from dreadfield.engine.rules.core.log import count
from dreadfield.engine.rules.core.stack import offer, offer_compass, offer_unit, push, push_beneath
from dreadfield.engine.rules.core.units import enemies_of, has_footprint, is_revealed
from dreadfield.engine.rules.movement.movement import compass, draw_fire
from dreadfield.engine.rules.vehicles.crew import Duty, mishap, react
from dreadfield.engine.rules.vehicles.driving import drive, manoeuvre_test, plan_drive, tactical_speed
from dreadfield.engine.rules.vehicles.ramming import lose_control, plan_ram, ram

_HORIZON = 500.0
_ANY_NUMBER = 99
_SPEEDS = Verb.column({verb: manoeuvre.speeds for verb, manoeuvre in MANOEUVRES.items()})


@rule
def _can_move(state: State, tank: Unit) -> bool:
    return tactical_speed(state, tank) > 0


@rule
def _can_ram(state: State, tank: Unit) -> bool:
    for enemy in enemies_of(state, tank):
        if plan_ram(state, tank, enemy):
            return True
    return False


@rule
def _ask_for_course(state: State, tank: Unit, role: int, manoeuvre: int) -> None:
    push(state, Step.STEER, tank.id, NOBODY, manoeuvre)


DRIVING = {
    Verb.DRIVE: Duty(_can_move, _ask_for_course),
    Verb.DRIVE_FAR: Duty(_can_move, _ask_for_course),
    Verb.EVADE: Duty(_can_move, _ask_for_course),
    Verb.FLOOR_IT: Duty(_can_move, _ask_for_course),
    Verb.RAM: Duty(_can_ram, _ask_for_course),
}


@rule
def offer_courses(state: State, tank: Unit, manoeuvre: int) -> None:
    """A manoeuvre makes for a compass point, an enemy or an objective. To hold is to keep straight on."""
    for enemy in enemies_of(state, tank):
        if plan_ram(state, tank, enemy) if manoeuvre == Verb.RAM else is_revealed(enemy):
            offer_unit(state, Verb.PICK_ENEMY, enemy)
    if manoeuvre != Verb.RAM:
        offer(state, Verb.HOLD)
        offer_compass(state, Verb.MOVE)
        for number in range(state.site_starts[Ground.OBJECTIVE], state.site_starts[Ground.OBJECTIVE + 1]):
            offer(state, Verb.PICK_SITE, number)
        if manoeuvre != Verb.FLOOR_IT:
            offer(state, Verb.REVERSE)


@rule
def _goal(state: State, tank: Unit, course: int, target: int) -> Point:
    if course == Verb.PICK_ENEMY:
        return state.units[target].at
    if course == Verb.PICK_SITE:
        return state.sites[target].at
    heading = (
        compass(tank.side, target) if course == Verb.MOVE else -tank.facing if course == Verb.REVERSE else tank.facing
    )
    return tank.at + scaled(heading, _HORIZON)


@rule
def pace_of(manoeuvre: int) -> int:
    """How many Tactical Speeds a manoeuvre covers."""
    return int(_SPEEDS[manoeuvre])


@rule
def plan_course(state: State, tank: Unit, manoeuvre: int, course: int, target: int, inches: float) -> None:
    """DRIVE-3: flat out, it turns once at most. Only a tactical manoeuvre may stop short, at its goal."""
    turns = 0 if course == Verb.HOLD or course == Verb.REVERSE else 1 if manoeuvre == Verb.FLOOR_IT else _ANY_NUMBER
    tactical = manoeuvre == Verb.DRIVE or manoeuvre == Verb.DRIVE_FAR
    plan_drive(state, tank, _goal(state, tank, course, target), inches, turns, tactical)


@rule
def steer(state: State, tank: Unit, manoeuvre: int, course: Verb, target: int) -> None:
    """DRIVE-2: each degree of success is -10 on shots at and from it. DRIVE-3: -20, and 5 m more a degree."""
    rules, vehicle = state.rules, tank.vehicle
    if manoeuvre == Verb.RAM:
        ram(state, tank, state.units[target])
        return
    speed = tactical_speed(state, tank)
    inches, result = pace_of(manoeuvre) * speed, 0
    if manoeuvre == Verb.EVADE:
        result = manoeuvre_test(state, tank, RuleId.DRIVE_2, rules.evade_modifier)
        vehicle.evasion = max(0, result) * rules.evasion_per_degree
    elif manoeuvre == Verb.FLOOR_IT:
        result = manoeuvre_test(state, tank, RuleId.DRIVE_3, rules.floor_it_modifier)
        vehicle.evasion = rules.floor_it_penalty
        inches += max(0, result) * rules.floor_it_metres / rules.metres_per_inch
    elif manoeuvre == Verb.DRIVE or manoeuvre == Verb.DRIVE_FAR:
        count(state, RuleId.DRIVE_1)
    else:
        unhandled(manoeuvre)
    if mishap(state, result):
        lose_control(state, tank)
    else:
        plan_course(state, tank, manoeuvre, course, target, inches)
        drive(state, tank, inches, course == Verb.REVERSE)
    if vehicle.pace == 0:
        vehicle.evasion = 0  # DRIVE-2: it must cover its Tactical Speed, so there is no weaving on the spot.
    draw_fire(state, tank)


@rule
def offer_jink(state: State, tank: Unit) -> None:
    """DRIVE-4: a reaction, for a vehicle that moved at least its Tactical Speed."""
    driver = tank.vehicle.crew[Role.DRIVER]
    if has_footprint(tank) and driver.reaction and tank.vehicle.pace > 0 and tactical_speed(state, tank) > 0:
        offer(state, Verb.HOLD)
        offer(state, Verb.JINK)


@rule
def jink(state: State, tank: Unit) -> None:
    """DRIVE-4: each degree of success avoids one hit. A mishap sends it out of control once the attack is over."""
    react(tank.vehicle.crew[Role.DRIVER])
    result = manoeuvre_test(state, tank, RuleId.DRIVE_4, state.rules.jink_modifier)
    tank.vehicle.dodges = max(0, result)
    if mishap(state, result):
        push_beneath(state, Step.SKID, tank.id)
