"""VEHICLE-1: a crew member's turn."""

import numpy as np

from dreadfield.engine.jit.compiler import rule
from dreadfield.engine.jit.dispatch import dispatch
from dreadfield.engine.model.enums import CREW, NOBODY, Role, Step
from dreadfield.engine.model.event_kinds import EventKind
from dreadfield.engine.model.rule_ids import RuleId
from dreadfield.engine.model.state import State, Unit
from dreadfield.engine.model.verb_rows import FULL
from dreadfield.engine.model.verbs import CREW_ACTIONS, Verb
from dreadfield.engine.rules.core.log import log_event
from dreadfield.engine.rules.core.stack import offer, push
from dreadfield.engine.rules.core.units import has_footprint
from dreadfield.engine.rules.vehicles.commander import COMMANDS
from dreadfield.engine.rules.vehicles.crew import halves_for
from dreadfield.engine.rules.vehicles.driver import DRIVING
from dreadfield.engine.rules.vehicles.gunners import GUNNERY, IS_FIRING, LOADING, go_on_loading
from dreadfield.engine.rules.vehicles.upkeep import UPKEEP

_DUTIES = GUNNERY | DRIVING | COMMANDS | UPKEEP | LOADING
_ALL = np.array(list(_DUTIES), np.int64)
_ROLES = Verb.column({verb: sum(1 << role for role in action.roles) for verb, action in CREW_ACTIONS.items()})
_AFTER_RANGING = Verb.marking([verb for verb, action in CREW_ACTIONS.items() if action.after_ranging])


@dispatch({verb: duty.possible for verb, duty in _DUTIES.items()}, CREW_ACTIONS)
def _possible(state: State, tank: Unit, role: int, verb: int) -> bool:
    raise NotImplementedError


@dispatch({verb: duty.do for verb, duty in _DUTIES.items()}, CREW_ACTIONS)
def _do(state: State, tank: Unit, role: int, verb: int) -> None:
    raise NotImplementedError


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
    """VEHICLE-1: two half actions must differ. GUN-3: only aiming or looking follows the rangefinder."""
    crewman = tank.vehicle.crew[role]
    if not has_footprint(tank) or crewman.halves == 0:
        return
    if not crewman.ranging:
        offer(state, Verb.HOLD)
    for verb in _ALL:
        his = (_ROLES[verb] >> role) & 1 and halves_for(verb) <= crewman.halves and verb != crewman.last
        if his and (_AFTER_RANGING[verb] or not crewman.ranging) and _possible(state, tank, role, verb):
            offer(state, verb)


@rule
def take_crew_action(state: State, tank: Unit, role: int, verb: Verb) -> None:
    """GUN-1: an aim holds only for an attack that is his very next action, free actions aside."""
    crewman = tank.vehicle.crew[role]
    if verb == Verb.HOLD:
        crewman.halves = 0
        return
    log_event(state, RuleId.VEHICLE_1, EventKind.CREW_ACTS, tank.id, NOBODY, verb * CREW + role)
    push(state, Step.CREW, tank.id, NOBODY, role)
    if halves_for(verb):
        crewman.halves = max(0, crewman.halves - halves_for(verb))
        crewman.last, crewman.ranging, crewman.aim = verb, False, crewman.aim if IS_FIRING[verb] else 0
    _do(state, tank, role, verb)
