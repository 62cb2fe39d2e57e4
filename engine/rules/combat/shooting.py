"""SHOOT-1 and MOVE-4: volleys by troops, in the shooting phase and on overwatch."""

from dreadfield.engine.jit.bits import bit_count
from dreadfield.engine.jit.compiler import rule
from dreadfield.engine.model.enums import NOBODY, Harm, Stat, Step
from dreadfield.engine.model.event_kinds import EventKind
from dreadfield.engine.model.rule_ids import RuleId
from dreadfield.engine.model.state import MAX_WEAPONS, State, Unit
from dreadfield.engine.model.verbs import Verb
from dreadfield.engine.rules.combat.damage import begin_attack
from dreadfield.engine.rules.combat.shots import (
    can_target,
    fastest_rate,
    land_shots,
    open_fire,
    roll_to_hit,
)
from dreadfield.engine.rules.combat.small_arms import gun_range, log_volley, salvo, salvo_count, volley_chance
from dreadfield.engine.rules.core.kinds import kind_at
from dreadfield.engine.rules.core.log import count, log_event
from dreadfield.engine.rules.core.ranks import acting, ranked_party
from dreadfield.engine.rules.core.stack import offer, offer_unit, push
from dreadfield.engine.rules.core.units import enemies_of, gap, has_footprint, headcount, party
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
def volley_reach(state: State, unit: Unit, snap: bool, foe: int = NOBODY) -> float:
    """The longest range at which some model of the unit can fire; below 0 if none can."""
    reach = -1.0
    if has_footprint(unit) and not (unit.broken or unit.engaged or unit.has_fired):
        for member in party(state, unit):
            if member.host == unit.id and shooters(state, member, snap):
                reach = max(reach, gun_range(state, member, foe))
    return reach


@rule
def aim_bonus(state: State, points: int) -> int:
    """SHOOT-1: each action point left over adds +5, at most +30."""
    return min(state.rules.aim_limit, max(0, points - state.rules.shoot_cost) * state.rules.aim_per_action_point)


@rule
def offer_targets(state: State, unit: Unit) -> None:
    reach = -1.0 if unit.overwatch else volley_reach(state, unit, False)
    if reach >= 0:
        offer(state, Verb.HOLD)
        for enemy in enemies_of(state, unit):
            if (state.house_stats >> Stat.RANGE) & 1:  # HOUSE-1: it may differ from enemy to enemy.
                reach = volley_reach(state, unit, False, enemy.id)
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
    """SHOOT-1: each model fires its weapon."""
    if has_footprint(unit) and has_footprint(target):
        begin_attack(state, unit.id, target.id, harm)
        snap = harm != Harm.SHOT_OR_SPELL
        for number in ranked_party(state, unit):
            member = state.units[number]
            if member.host == unit.id and shooters(state, member, snap):
                for place in range(salvo_count(member)):
                    _fire(state, member, place, target, 0 if snap else aim_bonus(state, member.ap))
                member.ap = member.ap if snap else 0
        unit.inspired = False
    target.vehicle.dodges = 0


@rule
def _fire(state: State, member: Unit, place: int, target: Unit, aim: int) -> None:
    distance = gap(state.units[member.host], target)
    number, gun, shots = salvo(state, member, place, target, distance, aim)
    if shots and headcount(state, target):
        kind, weapon = kind_at(member, number), state.weapons[gun]
        if number or kind.second_gun:
            log_event(state, RuleId.NONE, EventKind.TAKES_AIM, member.id, NOBODY, number * MAX_WEAPONS + gun)
        chance = volley_chance(state, kind, weapon, target, distance, aim, state.attack.at_crew)
        state.attack.rate = fastest_rate(weapon)
        if not weapon.spray:
            roll_to_hit(state, kind, target, shots, chance)
            if state.log.on:
                log_volley(state, kind, weapon, target, distance, aim)
        land_shots(state, kind, weapon, target, shots, chance, ENDLESS)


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
    reach = min(volley_reach(state, watcher, True, mover.id), state.rules.overwatch_range)
    if watcher.overwatch and not watcher.cowed and can_target(state, watcher, mover, reach):
        offer(state, Verb.HOLD)
        offer(state, Verb.FIRE)
