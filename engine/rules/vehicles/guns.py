"""TANK-5, GUN-1 and GUN-2: firing a vehicle's weapons."""

from dreadfield.engine.jit.compiler import rare_rule, rule
from dreadfield.engine.jit.records import Point
from dreadfield.engine.model.enums import NOBODY, Harm, Rate, Role, Shell, Stat
from dreadfield.engine.model.event_kinds import EventKind, Term
from dreadfield.engine.model.rule_ids import RuleId
from dreadfield.engine.model.state import State, Unit, Weapon
from dreadfield.engine.model.verbs import Verb
from dreadfield.engine.rules.combat.damage import begin_attack
from dreadfield.engine.rules.combat.shot_terms import log_shot
from dreadfield.engine.rules.combat.shots import (
    at_short_range,
    can_target,
    jams,
    land_shots,
    rate_of_fire,
    roll_to_hit,
    shot_modifier,
    weapon_range,
)
from dreadfield.engine.rules.core.dice import target_number
from dreadfield.engine.rules.core.geometry import EIGHTH_TURN, bearing, dot
from dreadfield.engine.rules.core.log import count, log_event
from dreadfield.engine.rules.core.modifiers import bonus
from dreadfield.engine.rules.core.stack import offer_unit
from dreadfield.engine.rules.core.terms import log_bonus
from dreadfield.engine.rules.core.units import enemies_of, gap, has_footprint
from dreadfield.engine.rules.vehicles.crew import inspiration
from dreadfield.engine.rules.vehicles.damage import exposed_crewman

_ENDLESS = 999


@rule
def weapon_of(state: State, tank: Unit, role: int) -> Weapon:
    """GUN-2: the commander has the pintle weapon, the gunner the cannon, the loader the hull weapon."""
    vehicle = tank.vehicle
    if role == Role.GUNNER and vehicle.shell != Shell.NONE:
        return state.weapons[vehicle.shells[vehicle.shell]]
    return state.weapons[vehicle.guns[role].weapon]


@rule
def mans_a_gun(tank: Unit, role: int) -> bool:
    return role != Role.DRIVER and tank.vehicle.guns[role].weapon != 0 and not tank.vehicle.guns[role].lost


@rule
def counts_rounds(tank: Unit, weapon: Weapon) -> bool:
    """TANK-5: the engine feeds a lascannon until the motive systems are Impaired or worse."""
    vehicle = tank.vehicle
    fed = weapon.engine_fed and not (vehicle.impaired or vehicle.crippled or vehicle.immobilised)
    return weapon.magazine > 0 and not fed


@rule
def rounds_ready(state: State, tank: Unit, role: int) -> int:
    """What the gun could fire now: nothing if it is jammed, disabled or empty."""
    if not mans_a_gun(tank, role) or tank.vehicle.guns[role].jammed or tank.vehicle.guns[role].disabled:
        return 0
    if role == Role.GUNNER:
        return 0 if tank.vehicle.shell == Shell.NONE or tank.vehicle.loading else 1
    return tank.vehicle.guns[role].rounds if counts_rounds(tank, weapon_of(state, tank, role)) else _ENDLESS


@rule
def turret_bearing(tank: Unit) -> Point:
    return tank.facing * tank.vehicle.turret


@rule
def bears_on(tank: Unit, role: int, point: Point) -> bool:
    """TANK-5: the hull weapon covers the front arc, the cannon 45° either side of the turret, the pintle all round."""
    line = turret_bearing(tank) if role == Role.GUNNER else tank.facing
    return role == Role.COMMANDER or dot(line, bearing(tank.at, point)) >= EIGHTH_TURN


@rule
def can_lay_on(state: State, tank: Unit, role: int, enemy: Unit) -> bool:
    reach = weapon_range(state, tank, weapon_of(state, tank, role))
    return not enemy.hidden and bears_on(tank, role, enemy.at) and can_target(state, tank, enemy, reach)


@rule
def offer_gun_targets(state: State, tank: Unit, role: int) -> None:
    weapon = weapon_of(state, tank, role)
    for enemy in enemies_of(state, tank):
        if can_lay_on(state, tank, role, enemy):
            offer_unit(state, Verb.SHOOT, enemy)
            if exposed_crewman(enemy) != NOBODY and not weapon.spray and weapon.blast == 0:
                offer_unit(state, Verb.PICK_ENEMY, enemy)


@rule
def gun_chance(state: State, tank: Unit, role: int, rate: Rate, target: Unit, at_crew: bool) -> int:
    """GUN-2: -10 for each Tactical Speed that it last moved. GUN-1 and GUN-3: aim and range make up for it."""
    rules, vehicle = state.rules, tank.vehicle
    crewman = vehicle.crew[role]
    aim = vehicle.pace * rules.moving_fire_penalty + vehicle.evasion + crewman.aim * rules.aim_per_half_action
    aim += rules.accurate_bonus if weapon_of(state, tank, role).accurate and crewman.aim else 0
    aim += rules.ranging_bonus if crewman.knows_range else 0
    return gun_chance_from(state, tank, role, rate, target, gap(tank, target), aim, at_crew)


@rule
def gun_chance_from(
    state: State, tank: Unit, role: int, rate: Rate, target: Unit, distance: float, aim: int, at_crew: bool
) -> int:
    """The number to roll from so far away, when the crew's driving and aiming add up to `aim`."""
    crewman = tank.vehicle.crew[role]
    short_range = at_short_range(state, tank, weapon_of(state, tank, role), distance)
    modifier = shot_modifier(state, rate, short_range, target, at_crew) + inspiration(state, crewman) + aim
    modifier += state.rules.targeting_penalty if tank.vehicle.guns[role].blinded else 0
    return target_number(state, crewman.ballistic_skill + bonus(state, tank, Stat.BALLISTIC_SKILL, target.id), modifier)


@rare_rule
def _log_gun(state: State, tank: Unit, role: int, target: Unit) -> None:
    """The terms of `gun_chance`."""
    rules, vehicle, weapon = state.rules, tank.vehicle, weapon_of(state, tank, role)
    crewman = vehicle.crew[role]
    log_shot(
        state, tank, weapon, crewman.ballistic_skill, target, at_short_range(state, tank, weapon, gap(tank, target))
    )
    log_bonus(state, Term.MOVING, vehicle.pace * rules.moving_fire_penalty + vehicle.evasion)
    log_bonus(state, Term.AIM, crewman.aim * rules.aim_per_half_action)
    log_bonus(state, Term.ACCURATE, rules.accurate_bonus if weapon.accurate and crewman.aim else 0)
    log_bonus(state, Term.RANGED, rules.ranging_bonus if crewman.knows_range else 0)
    log_bonus(state, Term.INSPIRED, inspiration(state, crewman))
    log_bonus(state, Term.BLINDED, rules.targeting_penalty if vehicle.guns[role].blinded else 0)


@rule
def fire_gun(state: State, tank: Unit, target: Unit, role: int) -> None:
    """GUN-2: one attack. SHOOT-2: a jam spoils it. TANK-3: the pintle weapon is fired from an open hatch."""
    vehicle, attack = tank.vehicle, state.attack
    crewman, gun, weapon = vehicle.crew[role], vehicle.guns[role], weapon_of(state, tank, role)
    rounds = rounds_ready(state, tank, role)
    if has_footprint(tank) and has_footprint(target) and rounds and crewman.wounds:
        count(state, RuleId.GUN_2)
        count(state, RuleId.TANK_5)
        begin_attack(state, tank.id, target.id, Harm.SHOT_OR_SPELL)
        chance = gun_chance(state, tank, role, attack.rate, target, attack.at_crew)
        vehicle.hatch_open |= role == Role.COMMANDER
        if not weapon.spray:
            roll_to_hit(state, tank, target, 1, chance)
            if state.log.on:
                _log_gun(state, tank, role, target)
            crewman.inspired, gun.jammed = False, jams(state, weapon, attack.rate, attack.rolls[0])
        crewman.aim, crewman.knows_range = 0, False
        if gun.jammed:
            log_event(state, RuleId.SHOOT_2, EventKind.JAMS, tank.id, NOBODY, role)
        else:
            if role == Role.GUNNER:
                vehicle.shell = Shell.NONE
            elif counts_rounds(tank, weapon):
                gun.rounds = max(0, rounds - rate_of_fire(weapon, attack.rate) * (2 if weapon.storm else 1))
            land_shots(state, tank, weapon, target, 1, chance, rounds)
    target.vehicle.dodges = 0
