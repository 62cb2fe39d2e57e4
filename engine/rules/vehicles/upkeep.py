"""VEHICLE-6 and SHOOT-2: repairs, fires, jams and reloads. Each is a full action."""

from dreadfield.engine.jit.compiler import rule
from dreadfield.engine.model.enums import NOBODY, Place, Role, Trait
from dreadfield.engine.model.event_kinds import EventKind
from dreadfield.engine.model.rule_ids import RuleId
from dreadfield.engine.model.state import State, Unit
from dreadfield.engine.model.verbs import Verb
from dreadfield.engine.rules.core.log import count, log_event
from dreadfield.engine.rules.core.modifiers import agility
from dreadfield.engine.rules.core.terms import log_part, trait_term
from dreadfield.engine.rules.core.units import has
from dreadfield.engine.rules.vehicles.crew import Duty, skill_test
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
def _burns(state: State, tank: Unit) -> bool:
    return tank.vehicle.on_fire


@rule
def _fight_fire(state: State, tank: Unit, role: int) -> None:
    """VEHICLE-3: an Agility test puts it out."""
    crewman = tank.vehicle.crew[role]
    tank.vehicle.on_fire = skill_test(state, tank, crewman, RuleId.VEHICLE_3, agility(state, tank), 0) < 0


@rule
def _is_jammed(state: State, tank: Unit, role: int) -> bool:
    return mans_a_gun(tank, role) and tank.vehicle.guns[role].jammed


@rule
def _clear_jam(state: State, tank: Unit, role: int) -> None:
    tank.vehicle.guns[role].jammed = False


@rule
def _can_reload(state: State, tank: Unit, role: int) -> bool:
    gun, weapon = tank.vehicle.guns[role], weapon_of(state, tank, role)
    has_spare = gun.clips > 0 or weapon.engine_fed
    return mans_a_gun(tank, role) and counts_rounds(tank, weapon) and gun.rounds < weapon.magazine and has_spare


@rule
def _reload(state: State, tank: Unit, role: int) -> None:
    """SHOOT-2: a fresh clip takes the weapon's listed number of full actions."""
    gun, weapon = tank.vehicle.guns[role], weapon_of(state, tank, role)
    gun.reloading += 1
    if gun.reloading >= weapon.reload:
        gun.rounds, gun.clips, gun.reloading = weapon.magazine, max(0, gun.clips - 1), 0


@rule
def _repairs(state: State, tank: Unit, role: int) -> bool:
    """VEHICLE-6: a Tech-Use test at -30 mends one condition. TANK-4: +20 if Rugged."""
    crewman, rugged = tank.vehicle.crew[role], 0
    if has(tank, Trait.RUGGED):
        count(state, RuleId.TANK_4)
        rugged = state.rules.rugged_bonus
    result = skill_test(state, tank, crewman, RuleId.VEHICLE_6, crewman.tech_use, state.rules.repair_modifier + rugged)
    log_part(state, trait_term(Trait.RUGGED), rugged)
    return result > 0


@rule
def _turret_is_locked(state: State, tank: Unit) -> bool:
    return tank.vehicle.turret_locked


@rule
def _repair_turret(state: State, tank: Unit, role: int) -> None:
    if _repairs(state, tank, role):
        tank.vehicle.turret_locked = False
        log_event(state, RuleId.VEHICLE_6, EventKind.REPAIRED, tank.id, NOBODY, Place.TURRET)


@rule
def _has_a_damaged_gun(state: State, tank: Unit) -> bool:
    return _damaged_gun(tank) != NOBODY


@rule
def _repair_weapon(state: State, tank: Unit, role: int) -> None:
    if _repairs(state, tank, role):
        gun = tank.vehicle.guns[_damaged_gun(tank)]
        gun.blinded, gun.disabled = gun.blinded and gun.disabled, False
        log_event(state, RuleId.VEHICLE_6, EventKind.REPAIRED, tank.id, NOBODY, Place.WEAPON)


@rule
def _is_slowed(state: State, tank: Unit) -> bool:
    return tank.vehicle.impaired or tank.vehicle.crippled or tank.vehicle.immobilised


@rule
def _repair_motive_systems(state: State, tank: Unit, role: int) -> None:
    """TANK-2: tracks need two successes. The worst condition goes first."""
    if not _repairs(state, tank, role):
        return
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


UPKEEP = {
    Verb.FIGHT_FIRE: Duty(_burns, _fight_fire),
    Verb.REPAIR_MOTIVE: Duty(_is_slowed, _repair_motive_systems),
    Verb.REPAIR_TURRET: Duty(_turret_is_locked, _repair_turret),
    Verb.REPAIR_WEAPON: Duty(_has_a_damaged_gun, _repair_weapon),
    Verb.CLEAR_JAM: Duty(_is_jammed, _clear_jam),
    Verb.RELOAD: Duty(_can_reload, _reload),
}
