"""What v1 adds to the rows of units: the rest of their conditions, and each kind of model with its weapons."""

from dreadfield.engine.jit.bits import bit_count, lowest_bit
from dreadfield.engine.jit.compiler import rule
from dreadfield.engine.jit.records import clip_record
from dreadfield.engine.model import verbs
from dreadfield.engine.model.enums import NOBODY, Arc, Harm, Nature, Role, Shell, Trait
from dreadfield.engine.model.rule_ids import RuleId
from dreadfield.engine.model.state import Kind, State, Unit, Weapon
from dreadfield.engine.rules.core.units import among, body_of
from dreadfield.engine.rules.house.traits import wounds_missing
from dreadfield.envs.observation.columns import BOUND
from dreadfield.envs.observation.columns.units import Build, DamageColumns, Deeds, Enmity, GunColumns, Member, Profile
from dreadfield.envs.observation.units import BLOW, FOOT, across, deep
from dreadfield.envs.versions import ABILITIES, TRAITS, places_in

_TRAITS = places_in(TRAITS, Trait)
_KNOWN = places_in(ABILITIES, verbs.Verb, "cast-")[list(verbs.ABILITIES)]
_SHOWN_TRAITS = sum(1 << trait for trait in Trait if _TRAITS[trait] >= 0)


@rule
def describe_build(state: State, row: Build, unit: Unit) -> None:
    """CORE-11: what is public even of a hidden enemy."""
    row.radius, row.full_models, row.bulk = unit.radius * FOOT, unit.full_models * 0.1, unit.bulk * (1 / 30)
    row.captured, row.past_help = unit.captured * 0.1, unit.past_help * 0.1
    row.rank, row.lost_frenzy = (unit.rank - state.unit_starts[unit.side]) * 0.1, unit.lost_frenzy
    row.undead, row.rerolls = unit.nature == Nature.UNDEAD, unit.rerolls * 0.5
    for ability in range(len(_KNOWN) if unit.psi_level else 0):
        if _KNOWN[ability] >= 0:
            row.knows[_KNOWN[ability]] = not unit.unknown_abilities >> ability & 1
    if unit.is_vehicle:
        row.flank_armour, row.rear_armour = unit.vehicle.armour[Arc.FLANK] * 0.1, unit.vehicle.armour[Arc.REAR] * 0.1
    elif unit.wounds > 1 or unit.other_count:
        row.wounded = wounds_missing(unit) * 0.2
    clip_record(row, BOUND)


@rule
def describe_deeds(state: State, row: Deeds, unit: Unit) -> None:
    body = body_of(state, unit)
    row.moved, row.charged, row.cowed, row.inspired = body.moved, body.charged, body.cowed, body.inspired
    row.has_cast, row.holds_stun, row.shaken_next = unit.has_cast, unit.holds_stun, unit.shaken_next
    row.drained_next, row.borrowed, row.dazed = unit.drained_until > state.turn, _borrowed(unit), unit.dazed
    row.stunned, row.aflame = bit_count(unit.stunned) * 0.1, bit_count(unit.burning) * 0.1
    row.just_broke, row.terrified = body.broken & (body.broke_on == state.turn), body.terrified
    row.unnerved = body.unnerved | body.leaderless | (body.panic_due != RuleId.NONE)
    row.dreads = (body.dreads != NOBODY) & (not body.terror_tested)
    row.fear_tested, row.losses_tested = body.fear_tested, body.losses_tested != 0
    row.other_losses = (unit.losses[Harm.DEFENSIVE_FIRE] + unit.losses[Harm.MISCHANCE]) / unit.full_models
    row.margin, row.outflanks = body.margin * 0.2, body.arc * 0.5
    row.asleep, row.sleeper_x, row.sleeper_y = unit.asleep * (1 / 3), 0, 0
    for sleeper in state.sleepers[: len(state.sleepers) if unit.sleeping else 0]:
        if sleeper.turns and sleeper.unit == unit.id:
            row.sleeper_x, row.sleeper_y = across(state, sleeper.at), deep(state, sleeper.at)
            row.asleep = sleeper.turns * (1 / 3)
            break
    clip_record(row, BOUND)


@rule
def _borrowed(unit: Unit) -> float:
    now, later = unit.applied, unit.applied_next
    lapses = (now.built_in & ~later.built_in) | (now.house & ~later.house)
    return 0.5 if lapses else 1.0 if unit.granted | now.house else 0.0


@rule
def describe_enmity(state: State, row: Enmity, actor: Unit, enemy: Unit) -> None:
    if actor.hates | enemy.hates | actor.fears | enemy.fears | actor.unafraid_of | enemy.unafraid_of | actor.contacts:
        body = body_of(state, enemy)
        row.hates_actor, row.actor_hates = among(enemy.hates, actor), among(actor.hates, enemy)
        row.fears_actor, row.actor_fears = _fears_arms(state, enemy, actor), _fears_arms(state, actor, enemy)
        row.unafraid_of_actor, row.actor_unafraid = among(enemy.unafraid_of, actor), among(actor.unafraid_of, enemy)
        row.fights_actor, row.fought_actor = among(actor.contacts, body), among(actor.fought, body)


@rule
def _fears_arms(state: State, unit: Unit, foe: Unit) -> bool:
    kinds = 0
    for number in (foe.gun, foe.second_gun, foe.special_gun, foe.blade):
        kinds |= 1 << state.weapons[number].category if number else 0
    return unit.fears & kinds != 0


@rule
def _describe_damage(row: DamageColumns, weapon: Weapon, kind: Kind) -> None:
    row.damage = (weapon.dice * (weapon.sides + 1) * 0.5 + weapon.bonus + weapon.adds_strength * kind.strength) * BLOW
    row.dice, row.proven, row.concussive = weapon.dice * 0.2, weapon.proven * 0.2, weapon.concussive * 0.2
    row.penetration, row.tearing = weapon.penetration * 0.1, weapon.tearing
    row.flame, row.fearsome = weapon.flame, weapon.fearsome


@rule
def describe_gun(row: GunColumns, gun: Weapon, kind: Kind) -> None:
    if gun.number:
        _describe_damage(row, gun, kind)
        row.reach, row.shots = gun.reach * (FOOT / 3), max(1, gun.semi_auto, gun.full_auto) * 0.2
        row.full_auto, row.storm, row.blast = gun.full_auto > 0, gun.storm, gun.blast * FOOT
        row.accurate, row.spray, row.move_or_fire = gun.accurate, gun.spray, gun.move_or_fire


@rule
def describe_profile(state: State, row: Profile, unit: Unit, kind: Kind) -> None:
    """CORE-11: all of it is on the roster, so a cannon is described by its first kind of shell, not the loaded one."""
    row.points, row.strength, row.initiative = kind.points * 0.01, kind.strength * 0.1, kind.initiative * 0.1
    row.leadership, row.armour, row.force_field = kind.leadership * 0.1, kind.armour * 0.1, kind.force_field * 0.1
    row.wounds, row.allowance = kind.wounds * 0.2, kind.action_points * 0.125
    row.ward = (7 - kind.ward) * (1 / 6) if kind.ward else 0.0
    traits = unit.traits & ~kind.lacks & _SHOWN_TRAITS
    while traits:
        row.trait[_TRAITS[lowest_bit(traits)]] = 1
        traits &= traits - 1
    gun, second, blade = kind.gun + 0, kind.second_gun + 0, state.weapons[kind.blade]
    if unit.is_vehicle:
        vehicle = unit.vehicle
        row.armour, second = vehicle.armour[Arc.FRONT] * 0.1, vehicle.guns[Role.LOADER].weapon + 0
        gun = (vehicle.shells[Shell.HE] or vehicle.shells[Shell.AP] or vehicle.shells[Shell.HEI]) + 0
        second = second or vehicle.guns[Role.COMMANDER].weapon + 0
    describe_gun(row.gun, state.weapons[gun], kind)
    describe_gun(row.second_gun, state.weapons[second or unit.special_gun + 0], kind)
    _describe_damage(row.blade, blade, kind)
    row.blade.parries = blade.parries
    clip_record(row, BOUND)


@rule
def describe_member(row: Member, kind: Kind, models: int) -> None:
    row.present, row.models, row.move = 1, models * 0.1, kind.move * FOOT
    row.weapon_skill, row.attacks, row.toughness = kind.weapon_skill * 0.1, kind.attacks * 0.1, kind.toughness * 0.1
    row.ballistic_skill = kind.ballistic_skill * 0.01
    clip_record(row, BOUND)
