"""VEHICLE-2 and VEHICLE-3: hits on vehicles, and critical damage."""

import numpy as np

from dreadfield.engine.jit.compiler import rule
from dreadfield.engine.model.enums import CREW, NOBODY, PLACES, Arc, Critical, Moment, Place, Role, Stat, Step, Trait
from dreadfield.engine.model.event_kinds import EventKind
from dreadfield.engine.model.rule_ids import RuleId
from dreadfield.engine.model.state import State, Unit
from dreadfield.engine.rules.combat.damage import NO_ARMOUR, fall, note_armour, past_armour, past_ward, wounds_from
from dreadfield.engine.rules.core.action_points import shake
from dreadfield.engine.rules.core.dice import roll, roll_sum
from dreadfield.engine.rules.core.log import count, log_event, log_wounds
from dreadfield.engine.rules.core.modifiers import bonus
from dreadfield.engine.rules.core.stack import push
from dreadfield.engine.rules.core.terms import log_noted
from dreadfield.engine.rules.core.units import arc_toward, has
from dreadfield.engine.rules.house.moments import note_moment
from dreadfield.engine.rules.movement.hiding import reveal

_C = Critical
CRITICALS = np.array(
    [  # 1-2, 3-5, 6-7, 8-9, 10+
        [_C.STALLED, _C.IMPAIRED, _C.CRIPPLED, _C.IMMOBILISED, _C.WRECKED],  # motive systems
        [_C.CREW_SHAKEN, _C.CREWMAN_HIT, _C.ON_FIRE, _C.WRECKED, _C.EXPLODES],  # hull
        [_C.JAMMED, _C.DISABLED, _C.TARGETING_DESTROYED, _C.WEAPON_LOST, _C.EXPLODES],  # weapon
        [_C.JAMMED, _C.TURRET_LOCKED, _C.TARGETING_DESTROYED, _C.WEAPON_LOST, _C.EXPLODES],  # turret
    ]
)


@rule
def place_hit(rolled: int) -> Place:
    """VEHICLE-2: 1-20 motive systems, 21-60 hull, 61-80 weapon, 81-100 turret."""
    if rolled <= 60:
        return Place.MOTIVE_SYSTEMS if rolled <= 20 else Place.HULL
    return Place.WEAPON if rolled <= 80 else Place.TURRET


@rule
def digits_reversed(rolled: int) -> int:
    return 100 if rolled == 100 else rolled % 10 * 10 + rolled // 10


@rule
def plating(state: State, tank: Unit, arc: Arc, foe: int = NOBODY) -> int:
    return max(0, int(tank.vehicle.armour[arc]) + bonus(state, tank, Stat.ARMOUR, foe))


@rule
def hit_vehicle(state: State, tank: Unit, damage: int, penetration: int, hit_roll: int = 0) -> int:
    """VEHICLE-2: the attacker's arc picks the armour, though the turret always has the front's."""
    place = place_hit(digits_reversed(hit_roll) if hit_roll else roll(state, 100))
    own_shell = state.attack.attacker == tank.id  # It lies in none of its own arcs.
    arc = Arc.FRONT if place == Place.TURRET or own_shell else arc_toward(tank, state.attack.origin)
    plate = plating(state, tank, arc, state.attack.wielder)
    note_armour(state, plate, penetration)
    return damage_vehicle(state, tank, past_armour(damage, plate, penetration), place)


@rule
def damage_vehicle(state: State, tank: Unit, points: int, place: Place) -> int:
    """VEHICLE-3: damage past integrity adds up and is looked up. A natural 10 is Righteous Fury."""
    count(state, RuleId.CORE_9)
    if tank.models == 0:
        return 0
    if points and not past_ward(state, tank, 1, 1):  # CORE-9: one roll cancels the whole hit.
        points = 0
    vehicle, fury = tank.vehicle, state.attack.natural_ten and points > 0
    if points:
        reveal(state, tank)
        note_moment(state, tank, Moment.WOUND_TAKEN)
    log_event(state, RuleId.VEHICLE_2, EventKind.VEHICLE_HIT, tank.id, NOBODY, points * PLACES + place)
    log_noted(state)
    log_wounds(state, tank.id, min(points, vehicle.full_integrity))
    excess = max(0, points - vehicle.integrity)
    vehicle.integrity = max(0, vehicle.integrity - points)
    if excess:
        if has(tank, Trait.REINFORCED):
            count(state, RuleId.TANK_4)
            excess = (excess + 1) // 2
        vehicle.critical += excess
        _look_up(state, tank, place, vehicle.critical)
    if fury and tank.models:
        result = roll(state, 5)
        log_event(state, RuleId.VEHICLE_3, EventKind.FURY, tank.id, NOBODY, result)
        _look_up(state, tank, place, result)
    return points


@rule
def _look_up(state: State, tank: Unit, place: Place, total: int) -> None:
    row = 0 if total <= 2 else 1 if total <= 5 else 2 if total <= 7 else 3 if total <= 9 else 4
    effect = CRITICALS[place, row]
    log_event(state, RuleId.VEHICLE_3, EventKind.CRITICAL, tank.id, NOBODY, effect)
    if effect == Critical.WRECKED or effect == Critical.EXPLODES:
        fall(state, tank, 0)
        if effect == Critical.EXPLODES:
            push(state, Step.EXPLODE, tank.id)
    elif place == Place.MOTIVE_SYSTEMS:
        _damage_motive_systems(state, tank, effect)
    elif place == Place.HULL:
        _damage_hull(state, tank, effect)
    elif effect == Critical.TURRET_LOCKED:
        tank.vehicle.turret_locked = True
    else:
        gun = tank.vehicle.guns[Role.GUNNER if place == Place.TURRET else _weapon_struck(state, tank)]
        gun.jammed |= effect == Critical.JAMMED
        gun.disabled |= effect == Critical.DISABLED
        gun.blinded |= effect == Critical.TARGETING_DESTROYED
        gun.lost |= effect == Critical.WEAPON_LOST
        if tank.vehicle.guns[Role.GUNNER].lost:
            tank.vehicle.loading = 0


@rule
def _damage_motive_systems(state: State, tank: Unit, effect: Critical) -> None:
    """TANK-2: a tracked vehicle loses half the speed rolled. TANK-5: the engine stops feeding the lascannon."""
    vehicle = tank.vehicle
    if effect == Critical.STALLED:
        vehicle.stalled_next = True
        return
    if effect == Critical.IMMOBILISED:
        vehicle.immobilised = True
        return
    metres = roll_sum(state, 1 if effect == Critical.IMPAIRED else 2, 10)
    if has(tank, Trait.TRACKED):
        count(state, RuleId.TANK_2)
        metres //= 2
    if effect == Critical.IMPAIRED:
        vehicle.impaired, vehicle.metres_impaired = True, min(100, vehicle.metres_impaired + metres)
    else:
        vehicle.crippled, vehicle.metres_crippled = True, min(100, vehicle.metres_crippled + metres)


@rule
def _damage_hull(state: State, tank: Unit, effect: Critical) -> None:
    if effect == Critical.CREW_SHAKEN:
        shake(state, tank)
    elif effect == Critical.ON_FIRE:
        tank.vehicle.on_fire = True
    else:
        unlucky = roll(state, crew_left(tank))
        for role in range(CREW):
            unlucky -= tank.vehicle.crew[role].wounds > 0
            if unlucky == 0:
                hurt_crewman(state, tank, role, roll(state, 10) + 6, 0)
                return


@rule
def _weapon_struck(state: State, tank: Unit) -> Role:
    """A hit on "a weapon" falls on the pintle or the hull weapon, by a D2 if there are both."""
    pintle, hull = tank.vehicle.guns[Role.COMMANDER], tank.vehicle.guns[Role.LOADER]
    has_pintle, has_hull = pintle.weapon != 0 and not pintle.lost, hull.weapon != 0 and not hull.lost
    return Role.COMMANDER if has_pintle and (not has_hull or roll(state, 2) == 1) else Role.LOADER


@rule
def crew_left(tank: Unit) -> int:
    left = 0
    for crewman in tank.vehicle.crew:
        left += crewman.wounds > 0
    return left


@rule
def hurt_crewman(state: State, tank: Unit, role: int, damage: int, penetration: int = NO_ARMOUR) -> int:
    """VEHICLE-1: a lost member's actions are lost, and with none left the vehicle is out."""
    crewman = tank.vehicle.crew[role]
    wounds = past_ward(state, tank, wounds_from(state, tank, damage, penetration), crewman.wounds)
    crewman.wounds -= wounds
    log_wounds(state, tank.id, wounds)
    if wounds:
        note_moment(state, tank, Moment.WOUND_TAKEN)
    if wounds and crewman.wounds == 0:
        crewman.halves, crewman.reaction, crewman.aim, crewman.inspired = 0, False, 0, False
        if role == Role.LOADER:
            tank.vehicle.loading = 0
        log_event(state, RuleId.VEHICLE_1, EventKind.CREWMAN_KILLED, tank.id, NOBODY, role)
        if crew_left(tank) == 0 and tank.models:
            fall(state, tank, 0)
    return wounds


@rule
def exposed_crewman(tank: Unit) -> int:
    """TANK-3: an Enclosed crew cannot be shot at, except a commander at his open hatch."""
    for role in range(CREW if tank.is_vehicle else 0):
        in_view = not has(tank, Trait.ENCLOSED) or (role == Role.COMMANDER and tank.vehicle.hatch_open)
        if in_view and tank.vehicle.crew[role].wounds > 0:
            return role
    return NOBODY
