"""VEHICLE-1: a crew member's turn."""

from dreadfield.engine.jit.compiler import rule
from dreadfield.engine.model.enums import CREW, NOBODY, Role, Step
from dreadfield.engine.model.event_kinds import EventKind
from dreadfield.engine.model.rule_ids import RuleId
from dreadfield.engine.model.state import State, Unit
from dreadfield.engine.model.verbs import Verb
from dreadfield.engine.rules.core.log import count, log_event
from dreadfield.engine.rules.core.stack import offer, push
from dreadfield.engine.rules.core.units import has_footprint
from dreadfield.engine.rules.vehicles.commander import give_command, offer_commands
from dreadfield.engine.rules.vehicles.crew import FULL, HALF
from dreadfield.engine.rules.vehicles.driver import offer_manoeuvres
from dreadfield.engine.rules.vehicles.gunners import (
    begin_loading,
    find_range,
    go_on_loading,
    offer_gunnery,
    offer_loading,
    offer_traverses,
    scan_sights,
)
from dreadfield.engine.rules.vehicles.guns import mans_a_gun
from dreadfield.engine.rules.vehicles.upkeep import do_upkeep, offer_upkeep


@rule
def begin_crew_turn(state: State, tank: Unit, role: int) -> None:
    """What lasted "until his next turn" ends. GUN-7: a loader at work does nothing else, and needs his whole turn."""
    vehicle, crewman = tank.vehicle, tank.vehicle.crew[role]
    if not has_footprint(tank):
        return
    if role == Role.DRIVER:
        vehicle.pace = vehicle.evasion = 0
    elif role == Role.COMMANDER:
        vehicle.hatch_open = False
    elif role == Role.LOADER and vehicle.loading:
        if crewman.halves == FULL:
            go_on_loading(state, tank)
        crewman.halves = 0
    push(state, Step.CREW, tank.id, NOBODY, role)


@rule
def offer_crew_actions(state: State, tank: Unit, role: int) -> None:
    crewman = tank.vehicle.crew[role]
    if not has_footprint(tank) or crewman.halves == 0:
        return
    if not crewman.ranging:
        offer(state, Verb.HOLD)
    if mans_a_gun(tank, role):
        offer_gunnery(state, tank, role)
    if crewman.ranging:
        return
    if role == Role.DRIVER:
        offer_manoeuvres(state, tank, crewman.halves)
    elif role == Role.COMMANDER:
        offer_commands(state, tank)
    elif role == Role.GUNNER and mans_a_gun(tank, role):
        offer_traverses(state, tank)
    if crewman.halves == FULL:
        offer_upkeep(state, tank, role)
        if role == Role.LOADER:
            offer_loading(state, tank)


@rule
def halves_for(verb: int) -> int:
    if verb == Verb.FIND_RANGE:
        return 0
    half = verb == Verb.AIM or verb == Verb.DRIVE or verb == Verb.SCAN_SIGHTS or verb == Verb.TRAVERSE
    half = half or Verb.OPEN_VOX <= verb <= Verb.SPOT_VEHICLES or Verb.FIRE_SINGLE <= verb <= Verb.FIRE_AUTO
    return HALF if half else FULL


@rule
def take_crew_action(state: State, tank: Unit, role: int, verb: Verb) -> None:
    """GUN-1: an aim holds only for an attack that is his very next action."""
    crewman = tank.vehicle.crew[role]
    crewman.halves = max(0, crewman.halves - halves_for(verb))
    if verb == Verb.HOLD:
        return
    log_event(state, RuleId.VEHICLE_1, EventKind.CREW_ACTS, tank.id, NOBODY, verb * CREW + role)
    push(state, Step.CREW, tank.id, NOBODY, role)
    if verb == Verb.FIND_RANGE:
        find_range(state, tank, role)
        return
    crewman.last, crewman.ranging = verb, False
    if Verb.FIRE_SINGLE <= verb <= Verb.FIRE_AUTO:
        state.attack.rate = verb - Verb.FIRE_SINGLE  # type: ignore[assignment]
        push(state, Step.LAY_GUN, tank.id, NOBODY, role)
        return
    crewman.aim = halves_for(verb) if verb == Verb.AIM or verb == Verb.AIM_LONG else 0
    if crewman.aim:
        count(state, RuleId.GUN_1)
    elif verb <= Verb.SPOT_MINES:
        give_command(state, tank, verb)
    elif verb <= Verb.RAM:
        push(state, Step.STEER, tank.id, NOBODY, verb)
    elif verb == Verb.SCAN_SIGHTS:
        scan_sights(state, tank, role)
    elif verb <= Verb.CHECK_SIX:
        push(state, Step.TRAVERSE, tank.id, NOBODY, verb)
    elif verb <= Verb.UNLOAD:
        begin_loading(state, tank, verb - Verb.LOAD_HE)  # type: ignore[arg-type]
    else:
        do_upkeep(state, tank, role, verb)
