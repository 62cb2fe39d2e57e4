"""VEHICLE-6 and SHOOT-2: repairs, fires, jams and reloads. Each is a full action."""

from dreadfield.engine.jit.compiler import rule
from dreadfield.engine.model.enums import NOBODY, Place, Role, Trait
from dreadfield.engine.model.event_kinds import EventKind
from dreadfield.engine.model.rule_ids import RuleId
from dreadfield.engine.model.state import State, Unit
from dreadfield.engine.model.verbs import Verb
from dreadfield.engine.rules.core.log import count, log_event
from dreadfield.engine.rules.core.modifiers import agility
from dreadfield.engine.rules.core.stack import offer
from dreadfield.engine.rules.core.units import has
from dreadfield.engine.rules.vehicles.crew import skill_test
from dreadfield.engine.rules.vehicles.guns import counts_rounds, mans_a_gun, weapon_of


@rule
def _damaged_gun(tank: Unit) -> int:
    """The gun to mend next: a disabled one before one that has lost its sights, and the cannon first."""
    for disabled in (True, False):
        for role in (Role.GUNNER, Role.LOADER, Role.COMMANDER):
            gun = tank.vehicle.guns[role]
            if mans_a_gun(tank, role) and (gun.disabled if disabled else gun.blinded):
                return role
    return NOBODY


@rule
def offer_upkeep(state: State, tank: Unit, role: int) -> None:
    vehicle = tank.vehicle
    if vehicle.on_fire:
        offer(state, Verb.FIGHT_FIRE)
    if vehicle.impaired or vehicle.crippled or vehicle.immobilised:
        offer(state, Verb.REPAIR_MOTIVE)
    if vehicle.turret_locked:
        offer(state, Verb.REPAIR_TURRET)
    if _damaged_gun(tank) != NOBODY:
        offer(state, Verb.REPAIR_WEAPON)
    if mans_a_gun(tank, role):
        gun, weapon = vehicle.guns[role], weapon_of(state, tank, role)
        if gun.jammed:
            offer(state, Verb.CLEAR_JAM)
        has_spare = gun.clips > 0 or weapon.engine_fed
        if role != Role.GUNNER and counts_rounds(tank, weapon) and gun.rounds < weapon.magazine and has_spare:
            offer(state, Verb.RELOAD)


@rule
def do_upkeep(state: State, tank: Unit, role: int, verb: Verb) -> None:
    vehicle, crewman = tank.vehicle, tank.vehicle.crew[role]
    if verb == Verb.CLEAR_JAM:
        vehicle.guns[role].jammed = False
    elif verb == Verb.RELOAD:
        _reload(state, tank, role)
    elif verb == Verb.FIGHT_FIRE:
        vehicle.on_fire = skill_test(state, tank, crewman, RuleId.VEHICLE_3, agility(state, tank), 0) < 0
    else:
        _repair(state, tank, role, verb)


@rule
def _reload(state: State, tank: Unit, role: int) -> None:
    """SHOOT-2: a fresh clip takes the weapon's listed number of full actions."""
    gun, weapon = tank.vehicle.guns[role], weapon_of(state, tank, role)
    gun.reloading += 1
    if gun.reloading >= weapon.reload:
        gun.rounds, gun.clips, gun.reloading = weapon.magazine, max(0, gun.clips - 1), 0


@rule
def _repair(state: State, tank: Unit, role: int, verb: Verb) -> None:
    """VEHICLE-6: a Tech-Use test at -30 mends one condition. TANK-4: +20 if Rugged."""
    rules, vehicle = state.rules, tank.vehicle
    modifier = rules.repair_modifier
    if has(tank, Trait.RUGGED):
        count(state, RuleId.TANK_4)
        modifier += rules.rugged_bonus
    if skill_test(state, tank, vehicle.crew[role], RuleId.VEHICLE_6, vehicle.crew[role].tech_use, modifier) < 0:
        return
    if verb == Verb.REPAIR_MOTIVE:
        _mend_motive_systems(state, tank)
    elif verb == Verb.REPAIR_TURRET:
        vehicle.turret_locked = False
        log_event(state, RuleId.VEHICLE_6, EventKind.REPAIRED, tank.id, NOBODY, Place.TURRET)
    else:
        gun = vehicle.guns[_damaged_gun(tank)]
        gun.blinded, gun.disabled = gun.blinded and gun.disabled, False
        log_event(state, RuleId.VEHICLE_6, EventKind.REPAIRED, tank.id, NOBODY, Place.WEAPON)


@rule
def _mend_motive_systems(state: State, tank: Unit) -> None:
    """TANK-2: tracks need two successes. The worst condition goes first."""
    vehicle = tank.vehicle
    vehicle.repair_begun = has(tank, Trait.TRACKED) and not vehicle.repair_begun
    if vehicle.repair_begun:
        return
    if vehicle.immobilised:
        vehicle.immobilised = False
    elif vehicle.crippled:
        vehicle.crippled, vehicle.metres_crippled = False, 0
    else:
        vehicle.impaired, vehicle.metres_impaired = False, 0
    log_event(state, RuleId.VEHICLE_6, EventKind.REPAIRED, tank.id, NOBODY, Place.MOTIVE_SYSTEMS)
