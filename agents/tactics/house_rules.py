"""What a trait or a power that the bot has never seen is worth, in points, judged from its data."""

from dreadfield.agents.tactics.mind import Mind
from dreadfield.engine.analysis.odds import worth, wound_worth
from dreadfield.engine.jit.compiler import rare_rule, rule
from dreadfield.engine.model.enums import FIRST_HOUSE_TRAIT, NOBODY, TESTS, Moment, Reach, Stat, Trait, When
from dreadfield.engine.model.state import NONE, Effect, Modifier, Power, State, Unit
from dreadfield.engine.rules.combat.estimates import model_wounds, unwarded
from dreadfield.engine.rules.combat.small_arms import gun_range
from dreadfield.engine.rules.core.kinds import exposed_kind, points_left
from dreadfield.engine.rules.core.units import (
    alive,
    among,
    body_of,
    enemies_of,
    has_footprint,
    units_of,
)
from dreadfield.engine.rules.house.effects import mean
from dreadfield.engine.rules.house.forced_tests import takes_test
from dreadfield.engine.rules.house.grants import grantable_to
from dreadfield.engine.rules.house.moments import is_awaited
from dreadfield.engine.rules.house.traits import (
    bears,
    has_uses_left,
    holds,
    house_traits,
    in_reach,
    is_quarry,
    side_reached,
    wounds_missing,
)
from dreadfield.engine.rules.psionics.powers import area_of_effect
from dreadfield.engine.rules.psychology.fear import nerve_chance

# What follows is in thousandths of a unit's worth, for a turn.
A_POINT = {
    **{Stat.MOVE: 20, Stat.ACTION_POINTS: 20, Stat.TOUGHNESS: 45, Stat.ARMOUR: 25, Stat.INITIATIVE: 8},
    **{Stat.WEAPON_SKILL: 25, Stat.COMBAT_SCORE: 25, Stat.STRENGTH: 20, Stat.ATTACKS: 40, Stat.DAMAGE: 35},
    **{Stat.BALLISTIC_SKILL: 5, Stat.SHOT_DAMAGE: 25, Stat.RANGE: 5, Stat.HIT_ONES: 0, Stat.PSI_ROLL: 50},
    **{Stat.LEADERSHIP: 30, **dict.fromkeys(TESTS, 10)},
}
A_TRAIT = {
    **{Trait.FEAR: 50, Trait.TERROR: 120, Trait.STUPID: -120, Trait.STUPID_MOUNT: -120, Trait.FRENZY: 50},
    **{Trait.STUBBORN: 30, Trait.UNBREAKABLE: 120, Trait.FLYING: 40},
    **{Trait.IMMUNE_TO_FEAR: 20, Trait.IMMUNE_TO_TERROR: 20, Trait.IMMUNE_TO_PANIC: 50},
    **{Trait.ENCLOSED: 20, Trait.REINFORCED: 20, Trait.RUGGED: 5, Trait.PARANOIA: 2},
}
_A_POINT, _A_TRAIT = Stat.column(A_POINT), Trait.column(A_TRAIT)
_A_REROLL = Stat.column(
    {Stat.BALLISTIC_SKILL: 120, Stat.HIT_ONES: 45, Stat.DAMAGE: 100, Stat.LEADERSHIP: 60, **dict.fromkeys(TESTS, 20)}
)
_NEEDS_A_GUN = Stat.marking([Stat.BALLISTIC_SKILL, Stat.HIT_ONES, Stat.SHOT_DAMAGE, Stat.RANGE])
_SHAKEN, _DAZED, _MOST = -100, -250, 500

_MIGHT_HOLD = 0.35
"""The chance that a condition which does not hold now will when it matters, or that a moment comes in a turn."""


@rule
def _plain_effect_worth(state: State, mind: Mind, effect: Effect, unit: Unit) -> float:
    """To the unit's own side: all but an applied trait."""
    whole, left = worth(state, unit), points_left(unit)
    a_wound = wound_worth(unit)
    lost = mean(effect.wounds) * unwarded(exposed_kind(unit)) * a_wound + mean(effect.lose_models) * left / max(
        1, unit.models
    )
    lost = min(lost, whole)
    healed = min(mean(effect.heal), wounds_missing(unit)) * 0.5 * a_wound if mean(effect.heal) else 0.0
    value = (min(healed, 0.5 * whole) - lost) * mind.stakes
    if effect.shaken and not unit.shaken_next:
        value += _SHAKEN / 1000 * whole * min(1, mind.turns_left) * mind.stakes
    if effect.test != NONE and takes_test(state, unit, effect.test):
        value += _test_worth(state, mind, body_of(state, unit), effect.test) * (1 - lost / max(1.0, whole))
    return value


@rule
def _test_worth(state: State, mind: Mind, unit: Unit, test: int) -> float:
    passes, whole = nerve_chance(state, unit, test), worth(state, unit)  # type: ignore[arg-type]
    rout = mind.weights.rout * whole * min(1.0, (mind.turns_left + 1) / 3)
    if test == Stat.RALLY_TEST:
        return passes * rout
    if test == Stat.RESTRAINT_TEST:
        return -passes * float(_A_TRAIT[Trait.FRENZY]) / 1000 * whole
    if test == Stat.STUPIDITY_TEST or unit.is_vehicle:
        return (1 - passes) * (_SHAKEN if unit.is_vehicle else _DAZED) / 1000 * whole * mind.stakes
    return -(1 - passes) * rout


@rule
def _modifier_share(state: State, modifier: Modifier, unit: Unit) -> float:
    armed = unit.is_vehicle or gun_range(state, unit) >= 0
    if (_NEEDS_A_GUN[modifier.stat] and not armed) or (modifier.stat == Stat.PSI_ROLL and not unit.psi_level):
        return 0.0
    return float(modifier.amount * _A_POINT[modifier.stat] + modifier.reroll * _A_REROLL[modifier.stat])


@rule
def _granted_share(unit: Unit, traits: int) -> float:
    share, new = 0.0, traits & grantable_to(unit) & ~unit.traits
    for trait in range(FIRST_HOUSE_TRAIT if new else 0):
        share += _A_TRAIT[trait] * ((new >> trait) & 1)
    return share


@rule
def _quarry_share(state: State, trait: int, unit: Unit) -> float:
    """The share of the enemy's points that the trait's modifiers tell against."""
    if not state.house_rules[trait].limited:
        return 1.0
    quarry = everyone = 0.0
    for enemy in enemies_of(state, unit):
        everyone += points_left(enemy)
        quarry += points_left(enemy) * is_quarry(state, trait, enemy)
    return quarry / max(1.0, everyone)


@rule
def _turn_under(state: State, mind: Mind, trait: int, unit: Unit) -> float:
    """What a turn under a scenario's own trait is worth to a unit."""
    house, share = state.house_rules[trait], 0.0
    for modifier in state.modifiers[: state.modifier_starts[-1]]:
        if modifier.trait == FIRST_HOUSE_TRAIT + trait:
            share += _modifier_share(state, modifier, unit)
    share = share * _quarry_share(state, trait, unit) + _granted_share(unit, house.grants)
    value = max(-_MOST, min(_MOST, share)) / 1000 * worth(state, unit) * mind.stakes
    if house.on != Moment.NEVER:
        often = 0.5 if house.on == Moment.TURN_START else _MIGHT_HOLD  # This turn has started already.
        value += often * roll_chance(house.roll) * _plain_effect_worth(state, mind, house.effect, unit)
    return value * (1.0 if holds(state, house.when, unit) else _MIGHT_HOLD)


@rule
def roll_chance(roll: int) -> float:
    return (7 - max(1, roll)) / 6


@rule
def _applied_worth(state: State, mind: Mind, trait: int, unit: Unit) -> float:
    """To the unit's side, for the turns that it would not have had the trait anyway."""
    later = min(1, mind.turns_left)
    if trait < FIRST_HOUSE_TRAIT:
        return _granted_share(unit, 1 << trait) / 1000 * worth(state, unit) * mind.stakes * (1 + later)
    number = trait - FIRST_HOUSE_TRAIT
    turns = later * ((unit.applied_next.house | unit.house_traits) >> number & 1 == 0) + (not bears(unit, number))
    house, value = state.house_rules[number], 0.0
    if house.reach == Reach.SELF:
        return turns * _turn_under(state, mind, number, unit)
    for other in units_of(state, side_reached(house.reach, unit.side)):
        if has_footprint(other) and in_reach(state, unit, other, house.within):
            value += _turn_under(state, mind, number, other) * (1 if other.side == unit.side else -1)
    return turns * value


@rare_rule
def effect_worth(state: State, mind: Mind, effect: Effect, unit: Unit, side: int) -> float:
    """What it is worth to a side that an effect falls on a unit."""
    value = _plain_effect_worth(state, mind, effect, unit)
    if effect.applies != NONE:
        value += _applied_worth(state, mind, effect.applies, unit)
    return value if unit.side == side else -value


@rule
def power_gain(state: State, mind: Mind, psychic: Unit, power: Power, target: Unit) -> float:
    if power.reach == Reach.SELF:
        return effect_worth(state, mind, power.effect, target, psychic.side)
    gain, slots = 0.0, area_of_effect(state, psychic, power, target)
    for unit in units_of(state, side_reached(power.reach, psychic.side)):
        gain += effect_worth(state, mind, power.effect, unit, psychic.side) if among(slots, unit) else 0.0
    return gain


@rule
def moment_worth(state: State, mind: Mind, unit: Unit, moment: int, touching: int = NOBODY) -> float:
    """What the traits of a unit and its characters would bring their side at this moment, touching that enemy."""
    return _triggers_worth(state, mind, unit, moment, touching) if is_awaited(state, moment) else 0.0


@rare_rule
def _triggers_worth(state: State, mind: Mind, unit: Unit, moment: int, touching: int) -> float:
    value = 0.0
    for bearer in units_of(state, unit.side):
        due = house_traits(bearer) & state.traits_on[moment] if bearer.id == unit.id or bearer.host == unit.id else 0
        for trait in range(state.house_rule_count if due and alive(bearer) else 0):
            if (due >> trait) & 1 and has_uses_left(state, bearer, trait):
                value += roll_chance(state.house_rules[trait].roll) * _firing_worth(
                    state, mind, bearer, trait, touching
                )
    return value


@rule
def _expected_to_hold(state: State, when: When, unit: Unit, in_melee: bool) -> bool:
    return holds(state, when, unit) or (in_melee and when == When.IN_MELEE)


@rule
def _firing_worth(state: State, mind: Mind, bearer: Unit, trait: int, touching: int) -> float:
    house, value = state.house_rules[trait], 0.0
    if house.reach == Reach.SELF:
        lives = house.on != Moment.DESTROYED and _expected_to_hold(state, house.when, bearer, touching != NOBODY)
        return effect_worth(state, mind, house.effect, bearer, bearer.side) if lives else 0.0
    for other in units_of(state, side_reached(house.reach, bearer.side)):
        near = other.id == touching or in_reach(state, bearer, other, house.within)
        if has_footprint(other) and near and _expected_to_hold(state, house.when, other, other.id == touching):
            value += effect_worth(state, mind, house.effect, other, bearer.side)
    return value


@rule
def failure_worth(state: State, mind: Mind, unit: Unit) -> float:
    """What a failed test that routs it would set off, not knowing which test it will be."""
    if state.house_rule_count == 0:
        return 0.0
    value = moment_worth(state, mind, unit, Moment.FAILED_LEADERSHIP_TEST)
    for moment in (
        Moment.FAILED_BREAK_TEST,
        Moment.FAILED_PANIC_TEST,
        Moment.FAILED_FEAR_TEST,
        Moment.FAILED_TERROR_TEST,
    ):
        value += _MIGHT_HOLD * moment_worth(state, mind, unit, moment)
    return value


@rule
def harm_sets_off(state: State, mind: Mind, unit: Unit, points: float, attacker: Unit, in_melee: bool) -> float:
    """What the triggers of both are worth to the attacker, if it should take so many points off a unit."""
    if state.house_rule_count == 0 or points <= 0:
        return 0.0
    return _backlash(state, mind, unit, points, attacker, in_melee)


@rare_rule
def _backlash(state: State, mind: Mind, unit: Unit, points: float, attacker: Unit, in_melee: bool) -> float:
    models = points / max(1.0, unit.points)
    wounded, destroyed = min(1.0, models * model_wounds(unit)), min(1.0, points / max(1.0, worth(state, unit))) ** 2
    theirs, ours = (attacker.id + 0, unit.id + 0) if in_melee else (NOBODY, NOBODY)
    value = min(1.0, models) * moment_worth(state, mind, attacker, Moment.MODEL_KILLED, ours)
    value -= wounded * moment_worth(state, mind, unit, Moment.WOUND_TAKEN, theirs)
    return value - destroyed * moment_worth(state, mind, unit, Moment.DESTROYED, theirs)
