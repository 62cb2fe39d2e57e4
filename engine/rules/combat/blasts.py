"""SHOOT-3: weapons that cover ground, and what Flame and Concussive leave behind."""

import math

from dreadfield.engine.jit.bits import bit_count
from dreadfield.engine.jit.compiler import rule
from dreadfield.engine.jit.records import Point
from dreadfield.engine.model.enums import NOBODY, Cover, Harm, Place, Stat
from dreadfield.engine.model.event_kinds import EventKind, Term
from dreadfield.engine.model.rule_ids import RuleId
from dreadfield.engine.model.state import Kind, State, Unit, Weapon
from dreadfield.engine.rules.combat.damage import NO_ARMOUR, begin_attack, hurt, roll_d10s, roll_damage, strike_fear
from dreadfield.engine.rules.core.action_points import shake
from dreadfield.engine.rules.core.chances import d100_chance
from dreadfield.engine.rules.core.dice import (
    d100_test,
    pick_up_dice,
    random_heading,
    roll,
    roll_sum,
    target_number,
)
from dreadfield.engine.rules.core.geometry import bearing, dot, length, scaled
from dreadfield.engine.rules.core.kinds import exposed_kind, kind_of, unit_of
from dreadfield.engine.rules.core.log import log_event, log_test
from dreadfield.engine.rules.core.modifiers import agility, bonus, toughness
from dreadfield.engine.rules.core.ranks import ranked, ranked_party
from dreadfield.engine.rules.core.terms import log_noted, log_term, note_term
from dreadfield.engine.rules.core.terrain import sees
from dreadfield.engine.rules.core.units import (
    BASE,
    alive,
    arc_toward,
    body_of,
    has_footprint,
    headcount,
    model_at,
)
from dreadfield.engine.rules.movement.hiding import reveal
from dreadfield.engine.rules.vehicles.damage import damage_vehicle, hit_vehicle, plating

EXPLOSION = 1
"""The number of the weapon that stands for a vehicle blowing up."""


@rule
def dodges(state: State, member: Unit, model: int, modifier: int = 0) -> bool:
    """An Agility test. PSI-STUN and PSI-HYPNO: a model that is lying down takes none."""
    if member.asleep or (member.stunned >> model) & 1:
        return False
    target = target_number(state, agility(state, kind_of(member, model)), modifier)
    note_term(state, Term.DODGE, max(1, min(99, target)))
    return d100_test(state, target) > 0


@rule
def dodge_chance(state: State, member: Unit, modifier: int = 0) -> float:
    """For its next model to be hit, and on average over those that are stunned."""
    if member.asleep:
        return 0.0
    upright = 1 - bit_count(member.stunned) / max(1, member.models)
    return upright * d100_chance(target_number(state, agility(state, exposed_kind(member)), modifier))


@rule
def shelter_from(state: State, unit: Unit, weapon: Weapon) -> int:
    """SHOOT-3: cover helps a model to dodge a Blast, but not a Spray."""
    return state.rules.blast_cover_bonus if unit.cover != Cover.NONE and not weapon.spray else 0


@rule
def land_hit(state: State, wielder: Kind, weapon: Weapon, member: Unit, model: int) -> int:
    """One hit on one model. SHOOT-3: a survivor of Flame that fails an Agility test catches fire."""
    damage = roll_damage(state, wielder, weapon, kind_of(member, model))
    wounds = hurt(state, member, model, damage, weapon.penetration)
    if weapon.flame and member.wounds_left[model] and not dodges(state, member, model):
        member.burning |= 1 << model
    return wounds


@rule
def land_hit_on_vehicle(state: State, wielder: Kind, weapon: Weapon, tank: Unit, hit_roll: int = 0) -> None:
    """DRIVE-4: each degree of a successful jink avoids one hit."""
    if tank.vehicle.dodges:
        tank.vehicle.dodges -= 1
    elif tank.models:
        strike_fear(state, tank, wielder, weapon)
        plate = plating(state, tank, arc_toward(tank, state.attack.origin), wielder.id)
        hit_vehicle(state, tank, roll_damage(state, wielder, weapon, tank, plate), weapon.penetration, hit_roll)


@rule
def reel(state: State, unit: Unit, wielder: Kind, weapon: Weapon) -> None:
    """A unit on foot has been hit. SHOOT-3: against Concussive it passes a Toughness test or is Shaken."""
    strike_fear(state, unit, wielder, weapon)
    if weapon.concussive and headcount(state, unit):
        target = target_number(state, 5 * toughness(state, exposed_kind(unit), wielder.id), -10 * weapon.concussive)
        passed = d100_test(state, target) > 0
        log_test(state, RuleId.SHOOT_3, EventKind.CONCUSSION, unit.id, NOBODY, target, passed)
        if not passed:
            shake(state, unit)


@rule
def _under(point: Point, size: float, centre: Point, reach: float, aim: Point, spread: float) -> bool:
    """Whether a base lies under a template: a circle when `spread` is -1, else the cone with that cosine."""
    distance = length(point - centre)
    return distance - size <= reach and (
        spread < 0 or dot(point - centre, aim) >= spread * distance - size * math.sqrt(1 - spread * spread)
    )


@rule
def _lay_template(
    state: State, wielder: Kind, weapon: Weapon, centre: Point, reach: float, aim: Point, spread: float
) -> None:
    spray, shooter = spread >= 0, unit_of(state, wielder)
    for number in ranked(state):
        unit = state.units[number]
        if not has_footprint(unit) or not _under(unit.at, unit.radius, centre, reach, aim, spread):
            continue
        if spray and (unit.id == shooter.host or not sees(state, shooter, unit)):
            continue
        pick_up_dice(state)
        if unit.is_vehicle:
            land_hit_on_vehicle(state, wielder, weapon, unit)
            continue
        shelter = shelter_from(state, unit, weapon)
        hits = wounds = 0
        shields = state.rules.squads_shield_characters and unit.models > 0
        for other in ranked_party(state, unit):
            member = state.units[other]
            exposed = member.host == unit.id and (member.id == unit.id or not shields)
            size = member.radius if member.full_models == 1 else BASE
            for model in range(member.full_models if exposed else 0):
                caught = member.wounds_left[model] and _under(model_at(member, model), size, centre, reach, aim, spread)
                if caught and not dodges(state, member, model, shelter):
                    hits += 1
                    wounds += land_hit(state, wielder, weapon, member, model)
        if hits:
            reveal(state, unit)
            log_event(state, RuleId.SHOOT_3, EventKind.BLASTED, unit.id, NOBODY, hits)
            log_noted(state)
            log_event(state, RuleId.CORE_9, EventKind.DAMAGE, unit.id, NOBODY, wounds)
            reel(state, unit, wielder, weapon)


@rule
def blast(state: State, wielder: Kind, weapon: Weapon, target: Unit, on_target: bool) -> None:
    """SHOOT-3: a Blast hits each model near it that fails an Agility test. A miss scatters 3d10 metres."""
    centre = target.at
    if not on_target:
        metres = roll_sum(state, state.rules.scatter_dice, 10)
        line = bearing(unit_of(state, wielder).at, target.at)
        centre += scaled(random_heading(state, line), metres / state.rules.metres_per_inch)
        log_event(state, RuleId.SHOOT_3, EventKind.SCATTERS, wielder.id, NOBODY, metres)
    _lay_template(state, wielder, weapon, centre, weapon.blast, 1j, -1.0)


@rule
def spray(state: State, wielder: Kind, weapon: Weapon, target: Unit) -> None:
    """SHOOT-3: no roll to hit; each model in a 30° cone is hit unless it passes an Agility test."""
    body = body_of(state, unit_of(state, wielder))
    aim = bearing(body.at, target.at)
    spread = max(0.0, math.cos(math.radians(state.rules.spray_degrees / 2)))
    log_event(state, RuleId.SHOOT_3, EventKind.SPRAYS, wielder.id, target.id)
    log_term(state, Term.WEAPON, weapon.number)
    reach = weapon.reach + bonus(state, wielder, Stat.RANGE, target.id)
    _lay_template(state, wielder, weapon, body.at + scaled(aim, body.radius), reach, aim, spread)


@rule
def explode(state: State, wreck: Unit) -> None:
    """VEHICLE-3: an explosion is 2d10, Blast (6), measured from the hull."""
    begin_attack(state, wreck.id, NOBODY, Harm.MISCHANCE)
    weapon = state.weapons[EXPLOSION]
    _lay_template(state, wreck, weapon, wreck.at, weapon.blast + wreck.radius, 1j, -1.0)


@rule
def burn(state: State, member: Unit) -> None:
    """SHOOT-3: a burning model takes 1d10 with no armour, once. VEHICLE-3: a fire costs 1d10 integrity a turn."""
    if not alive(member):
        return
    begin_attack(state, NOBODY, member.id, Harm.MISCHANCE)
    if member.vehicle.on_fire:
        log_event(state, RuleId.VEHICLE_3, EventKind.ON_FIRE, member.id)
        damage_vehicle(state, member, roll(state, 10), Place.HULL)
    if member.burning:
        wounds = 0
        pick_up_dice(state)
        for model in range(member.full_models):
            if (member.burning >> model) & 1:
                wounds += hurt(state, member, model, roll_d10s(state, 1), NO_ARMOUR)
        member.burning = 0
        log_event(state, RuleId.SHOOT_3, EventKind.BURNS, member.id, NOBODY, wounds)
        log_noted(state)
