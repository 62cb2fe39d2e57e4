"""What v1 adds to the rows of units: the rest of their conditions, and each kind of model with its weapons."""

from dreadfield.engine.jit.compiler import rule
from dreadfield.engine.model import verbs
from dreadfield.engine.model.enums import Arc, Nature, Role, Shell, Trait
from dreadfield.engine.model.state import Kind, State, Unit, Weapon
from dreadfield.engine.rules.core.kinds import kind_of
from dreadfield.engine.rules.core.units import among, body_of
from dreadfield.envs.observation.columns.units import Details, GunColumns, Member, Profile
from dreadfield.envs.observation.units import BLOW, FOOT, across, deep, yards
from dreadfield.envs.versions import ABILITIES, TRAITS, places_in

_TRAITS = places_in(TRAITS, Trait)
_KNOWN = places_in(ABILITIES, verbs.Verb, "cast-")[list(verbs.ABILITIES)]
_SHOWN_TRAITS = sum(1 << trait for trait in Trait if _TRAITS[trait] >= 0)


@rule
def describe_build(row: Details, unit: Unit) -> None:
    """CORE-11: what is public even of a hidden enemy."""
    row.radius, row.full_models, row.bulk = unit.radius * FOOT, unit.full_models * 0.1, unit.bulk * (1 / 30)
    row.undead, row.rerolls = unit.nature == Nature.UNDEAD, unit.rerolls * 0.5
    for ability in range(len(_KNOWN) if unit.psi_level else 0):
        if _KNOWN[ability] >= 0:
            row.knows[_KNOWN[ability]] = not unit.unknown_abilities >> ability & 1
    if unit.is_vehicle:
        row.flank_armour, row.rear_armour = unit.vehicle.armour[Arc.FLANK] * 0.1, unit.vehicle.armour[Arc.REAR] * 0.1
    elif unit.wounds > 1 or unit.other_count:
        for model in range(unit.full_models):
            if unit.wounds_left[model]:
                row.wounded += (kind_of(unit, model).wounds - unit.wounds_left[model]) * 0.2


@rule
def describe_deeds(state: State, row: Details, unit: Unit, view: float) -> None:
    body = body_of(state, unit)
    row.moved, row.charged, row.cowed, row.inspired = body.moved, body.charged, body.cowed, body.inspired
    row.has_cast, row.holds_stun, row.shaken_next = unit.has_cast, unit.holds_stun, unit.shaken_next
    row.asleep = unit.asleep * (1 / 3)
    if unit.sleeping:
        for sleeper in state.sleepers:
            if sleeper.turns and sleeper.unit == unit.id:
                row.sleeper_x, row.sleeper_y = across(state, sleeper.at, view), deep(state, sleeper.at, view)
                row.asleep = sleeper.turns * (1 / 3)
                return


@rule
def describe_enmity(state: State, row: Details, actor: Unit, enemy: Unit) -> None:
    row.hates_actor, row.actor_hates = among(enemy.hates, actor), among(actor.hates, enemy)
    row.fights_actor = among(actor.contacts, body_of(state, enemy))


@rule
def _mean_damage(weapon: Weapon, kind: Kind) -> float:
    return weapon.dice * (weapon.sides + 1) * 0.5 + weapon.bonus + weapon.adds_strength * kind.strength


@rule
def _describe_gun(row: GunColumns, gun: Weapon, kind: Kind) -> None:
    if gun.number:
        row.reach, row.shots = yards(gun.reach), max(1, gun.semi_auto, gun.full_auto) * (1 + gun.storm) * 0.2
        row.damage, row.penetration, row.blast = _mean_damage(gun, kind) * BLOW, gun.penetration * 0.1, gun.blast * FOOT
        row.accurate, row.flame, row.spray = gun.accurate, gun.flame, gun.spray
        row.fearsome, row.move_or_fire = gun.fearsome, gun.move_or_fire


@rule
def describe_profile(state: State, row: Profile, unit: Unit, kind: Kind) -> None:
    """CORE-11: all of it is on the roster, so a cannon is described by its first kind of shell, not the loaded one."""
    row.points, row.strength, row.initiative = kind.points * 0.01, kind.strength * 0.1, kind.initiative * 0.1
    row.leadership, row.armour, row.force_field = kind.leadership * 0.1, kind.armour * 0.1, kind.force_field * 0.1
    row.wounds, row.allowance = kind.wounds * 0.2, kind.action_points * 0.125
    row.ward = (7 - kind.ward) * (1 / 6) if kind.ward else 0.0
    traits, trait = unit.traits & ~kind.lacks & _SHOWN_TRAITS, 0
    while traits >> trait:
        if traits >> trait & 1:
            row.trait[_TRAITS[trait]] = 1
        trait += 1
    gun, second, blade = kind.gun + 0, kind.second_gun + 0, state.weapons[kind.blade]
    if unit.is_vehicle:
        vehicle = unit.vehicle
        row.armour, second = vehicle.armour[Arc.FRONT] * 0.1, vehicle.guns[Role.LOADER].weapon + 0
        gun = (vehicle.shells[Shell.HE] or vehicle.shells[Shell.AP] or vehicle.shells[Shell.HEI]) + 0
        second = second or vehicle.guns[Role.COMMANDER].weapon + 0
    _describe_gun(row.gun, state.weapons[gun], kind)
    _describe_gun(row.second_gun, state.weapons[second or unit.special_gun + 0], kind)
    row.blade_damage, row.blade_penetration = _mean_damage(blade, kind) * BLOW, blade.penetration * 0.1
    row.blade_parries, row.blade_fearsome = blade.parries, blade.fearsome


@rule
def describe_member(row: Member, kind: Kind, models: int) -> None:
    row.present, row.models, row.move = 1, models * 0.1, kind.move * FOOT
    row.weapon_skill, row.attacks, row.toughness = kind.weapon_skill * 0.1, kind.attacks * 0.1, kind.toughness * 0.1
    row.ballistic_skill = kind.ballistic_skill * 0.01
