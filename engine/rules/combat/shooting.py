"""SHOOT-1 and MOVE-4: volleys by troops, in the shooting phase and on overwatch."""

from dreadfield.engine.jit.compiler import rule
from dreadfield.engine.model.enums import NOBODY, Harm, Step
from dreadfield.engine.model.rule_ids import RuleId
from dreadfield.engine.model.state import State, Unit, Weapon
from dreadfield.engine.model.verbs import Verb
from dreadfield.engine.rules.combat.damage import begin_attack
from dreadfield.engine.rules.combat.shots import (
    can_target,
    fastest_rate,
    land_shots,
    open_fire,
    roll_to_hit,
    shot_modifier,
    weapon_range,
)
from dreadfield.engine.rules.core.dice import target_number
from dreadfield.engine.rules.core.log import count
from dreadfield.engine.rules.core.modifiers import ballistic_skill
from dreadfield.engine.rules.core.ranks import acting, ranked_party
from dreadfield.engine.rules.core.stack import offer, offer_unit, push
from dreadfield.engine.rules.core.units import bit_count, enemies_of, gap, has_footprint, headcount, party
from dreadfield.engine.rules.vehicles.damage import exposed_crewman

ENDLESS = 999


@rule
def shooters(state: State, member: Unit, snap: bool) -> int:
    """SHOOT-1: the models that can fire. STUPID-4: dazed ones cannot. A snap shot is paid for already."""
    if member.dazed or member.asleep or (member.ap < state.rules.shoot_cost and not snap):
        return 0
    if member.has_fired and not has_footprint(member):  # MOVE-4: a character that fired before it joined.
        return 0
    return member.models - bit_count(member.stunned)


@rule
def gun_range(state: State, member: Unit) -> float:
    """The longer range of its two guns; below 0 if it has none."""
    common, special = state.weapons[member.gun], state.weapons[member.special_gun]
    return max(weapon_range(state, member, common), weapon_range(state, member, special))


@rule
def volley_reach(state: State, unit: Unit, snap: bool) -> float:
    """The longest range at which some model of the unit can fire; below 0 if none can."""
    reach = -1.0
    if has_footprint(unit) and not (unit.broken or unit.engaged or unit.has_fired):
        for member in party(state, unit):
            if member.host == unit.id and shooters(state, member, snap):
                reach = max(reach, gun_range(state, member))
    return reach


@rule
def aim_bonus(state: State, points: int) -> int:
    """SHOOT-1: each action point left over adds +5, at most +30."""
    return min(state.rules.aim_limit, max(0, points - state.rules.shoot_cost) * state.rules.aim_per_action_point)


@rule
def volley_chance(
    state: State, member: Unit, weapon: Weapon, target: Unit, distance: float, aim: int, at_crew: bool = False
) -> int:
    """SHOOT-2: the number that one of this member's shots must roll. SHOOT-3: Accurate rewards aiming."""
    short_range = 2 * distance <= weapon_range(state, member, weapon) + 1e-6
    modifier = shot_modifier(state, fastest_rate(weapon), short_range, target, at_crew) + aim
    if weapon.accurate and aim > 0:
        modifier += state.rules.accurate_bonus
    if state.units[member.host].inspired:
        modifier += state.rules.inspired_bonus
    return target_number(state, ballistic_skill(state, member, target.id), modifier)


@rule
def offer_targets(state: State, unit: Unit) -> None:
    reach = -1.0 if unit.overwatch else volley_reach(state, unit, False)
    if reach >= 0:
        offer(state, Verb.HOLD)
        for enemy in enemies_of(state, unit):
            if can_target(state, unit, enemy, reach):
                offer_unit(state, Verb.SHOOT, enemy)
                if exposed_crewman(enemy) != NOBODY:
                    offer_unit(state, Verb.PICK_ENEMY, enemy)


@rule
def shoot(state: State, unit: Unit, target: Unit, harm: Harm, at_crew: bool = False) -> None:
    """MOVE-4: no unit fires twice in a turn."""
    count(state, RuleId.SHOOT_1 if harm == Harm.SHOT_OR_SPELL else RuleId.MOVE_4)
    unit.has_fired, unit.overwatch, state.attack.at_crew = True, False, at_crew
    open_fire(state, unit, target, Step.VOLLEY, harm)


@rule
def volley(state: State, unit: Unit, target: Unit, harm: Harm) -> None:
    """SHOOT-1: each model fires its weapon. SHOOT-4: one model has the special weapon, and fires first."""
    if has_footprint(unit) and has_footprint(target):
        begin_attack(state, unit.id, target.id, harm)
        snap = harm != Harm.SHOT_OR_SPELL
        for number in ranked_party(state, unit):
            member = state.units[number]
            models = shooters(state, member, snap) if member.host == unit.id else 0
            if models:
                aim = 0 if snap else aim_bonus(state, member.ap)
                special = state.weapons[member.special_gun]
                if gap(unit, target) <= weapon_range(state, member, special) + 1e-6:
                    _fire(state, member, special, target, 1, aim)
                    models -= 1
                _fire(state, member, state.weapons[member.gun], target, models, aim)
                member.ap = member.ap if snap else 0
        unit.inspired = False
    target.vehicle.dodges = 0


@rule
def _fire(state: State, member: Unit, weapon: Weapon, target: Unit, shots: int, aim: int) -> None:
    distance = gap(state.units[member.host], target)
    if shots and distance <= weapon_range(state, member, weapon) + 1e-6 and headcount(state, target):
        chance = volley_chance(state, member, weapon, target, distance, aim, state.attack.at_crew)
        state.attack.rate = fastest_rate(weapon)
        if not weapon.spray:
            roll_to_hit(state, member, target, shots, chance)
        land_shots(state, member, weapon, target, shots, chance, ENDLESS)


@rule
def ask_next_watcher(state: State, mover: Unit, first_place: int) -> None:
    """MOVE-4: enemies on overwatch are asked in their order of activation."""
    for place in range(first_place, len(enemies_of(state, mover))):
        watcher = acting(state, 1 - mover.side, place)
        if watcher.overwatch:
            push(state, Step.WATCHERS, mover.id, NOBODY, place + 1)
            push(state, Step.OVERWATCH, watcher.id, mover.id)
            return


@rule
def offer_overwatch(state: State, watcher: Unit, mover: Unit) -> None:
    """MOVE-4: fire at an enemy that ends a move in sight within 12", or wait. FEAR-1: not while cowed."""
    reach = min(volley_reach(state, watcher, True), state.rules.overwatch_range)
    if watcher.overwatch and not watcher.cowed and can_target(state, watcher, mover, reach):
        offer(state, Verb.HOLD)
        offer(state, Verb.FIRE)
