"""Judging whether an ability is worth its risk."""

from dreadfield.agents.tactics.attacks import best_volley, fight_worth, on_objective, ramp
from dreadfield.agents.tactics.mind import NEVER, Mind
from dreadfield.engine.analysis.odds import melee_worth, model_wounds, psi_chances, worth
from dreadfield.engine.jit.compiler import rule
from dreadfield.engine.model.enums import NOBODY, Door, Ground
from dreadfield.engine.model.state import State, Unit
from dreadfield.engine.model.verbs import Verb
from dreadfield.engine.rules.core.action_points import charge_range
from dreadfield.engine.rules.core.chances import d6s_chance
from dreadfield.engine.rules.core.geometry import length, outside_box
from dreadfield.engine.rules.core.modifiers import toughness
from dreadfield.engine.rules.core.units import body_of, enemies_of, gap, has_footprint, is_revealed, units_of, within
from dreadfield.engine.rules.psionics.casting import COLLAPSE, DEATH, psi_modifier, psi_outcome
from dreadfield.engine.rules.psionics.targets import (
    fallen,
    needs_target,
    psychic_struck,
    reaches_enemy,
    reaches_friend,
    reaches_site,
)
from dreadfield.engine.rules.psychology.panic import panic_chance


@rule
def _life(state: State, mind: Mind, psychic: Unit, killed: bool) -> float:
    """PANIC-5: a general's death may take part of the army along."""
    value = psychic.points * mind.stakes + 6.0 * mind.turns_left
    if killed and psychic.general and state.rules.panic_at_slain_general:
        for friend in units_of(state, psychic.side):
            if has_footprint(friend):
                value += panic_chance(state, friend) * mind.weights.rout * worth(state, friend)
    return value * mind.weights.psi_risk


@rule
def _gamble(state: State, mind: Mind, psychic: Unit, gain: float, modifier: int, to_beat: int) -> float:
    success, collapse, death = psi_chances(state, modifier, to_beat)
    risk = collapse * _life(state, mind, psychic, False) + death * _life(state, mind, psychic, True)
    return success * gain - risk * (0.3 if psychic.rerolls else 1.0)


@rule
def _drain(state: State, mind: Mind, psychic: Unit) -> float:
    """PSI-2: left with 3 action points, neither it nor its squad can run."""
    body = body_of(state, psychic)
    settled = body.engaged or on_objective(state, body)
    return 0.0 if settled else mind.weights.psi_drain * worth(state, body)


@rule
def _melee_at_stake(state: State, unit: Unit) -> float:
    """The points that may change hands in a melee that it is in, or could be in this turn."""
    most = 0.0
    for enemy in enemies_of(state, unit):
        if is_revealed(enemy) and within(unit, enemy, max(charge_range(state, unit), charge_range(state, enemy))):
            dealt, lost, _ = melee_worth(state, unit, enemy, 0.0)
            most = max(most, (dealt + lost) * (1.0 if unit.engaged and enemy.engaged else 0.5))
    return most


@rule
def _mind_damage(state: State, mind: Mind, target: Unit, dice: int, level: int) -> float:
    wounds, step = 0.0, toughness(state, target)
    for wound in range(1, min(4, model_wounds(target)) + 1):
        wounds += d6s_chance(dice, wound * step - level)
    prize = (
        target.points * mind.stakes
        + (40.0 if target.general else 0.0)
        + (6.0 * mind.turns_left if target.psi_level else 0.0)
    )
    return wounds / model_wounds(target) * prize


@rule
def unit_gain(state: State, mind: Mind, psychic: Unit, ability: int, target: Unit) -> float:
    """What an ability is worth if it works on this unit."""
    rules, weights, body = state.rules, mind.weights, body_of(state, target)
    if ability == Verb.CAST_ATTACK and target.is_vehicle:
        return 0.04 * target.points * (mind.turns_left + 1)
    if ability == Verb.CAST_ATTACK:
        return _mind_damage(state, mind, target, rules.psi_attack_dice, psychic.psi_level)
    if ability == Verb.CAST_JINX and target.is_vehicle:
        share = (3.5 * rules.jinx_dice + psychic.psi_level) / model_wounds(target)
        return (
            0.0
            if rules.armour_stops_jinx
            else min(1.0, share) * target.points * ramp(share * (mind.turns_left + 1), 0.0, 1.2)
        )
    if ability == Verb.CAST_JINX:
        return _mind_damage(state, mind, target, rules.jinx_dice, psychic.psi_level)
    if ability == Verb.CAST_HYPNO:
        return target.points * (1.2 if target.models == 1 else 0.8) * mind.stakes
    if ability == Verb.CAST_HEAL:
        return 0.5 * target.points * mind.stakes * (1.0 if fallen(target) and target.wounds == 1 else 1 / target.wounds)
    if body.broken or not has_footprint(target):
        return 0.0
    fire = 0.0 if body.engaged else best_volley(state, body, body.move)
    if ability == Verb.CAST_BLESS:
        return (
            weights.blessing
            * mind.stakes
            * rules.blessing_bonus
            * (fire + 2 * _melee_at_stake(state, body) + 0.15 * worth(state, body))
        )
    if body.engaged or body.shaken:
        return 0.0
    marching = 0.0 if on_objective(state, body) else 0.15 * worth(state, body)
    return weights.fog * mind.stakes * (fire + marching)


@rule
def site_gain(state: State, mind: Mind, psychic: Unit, ability: int, number: int) -> float:
    site = state.sites[number]
    friend_inside = site.occupant != NOBODY and state.units[site.occupant].side == psychic.side
    if ability != Verb.CAST_SCAN:
        if ability == Verb.CAST_SEAL:
            seen_inside = site.occupant != NOBODY and not friend_inside and not state.units[site.occupant].hidden
            return 0.15 * worth(state, state.units[site.occupant]) * min(2, mind.turns_left) if seen_inside else 0.0
        return 15.0 if friend_inside and site.door == Door.SEALED else 0.0
    if site.ground == Ground.CRATE:
        return 0.1 * state.rules.prize_worth * (1 - ramp(length(site.at - psychic.at), 6.0, 20.0))
    gain = 0.0
    for enemy in enemies_of(state, psychic):
        if (
            enemy.hidden
            and has_footprint(enemy)
            and enemy.last_seen != 0
            and outside_box(enemy.last_seen, site.at, site.half) <= 0
        ):
            gain += 0.2 * worth(state, enemy)
    return gain


@rule
def _own_gain(state: State, mind: Mind, psychic: Unit, ability: int) -> float:
    body, gain = body_of(state, psychic), 0.0
    for enemy in enemies_of(state, psychic):
        if not is_revealed(enemy) or enemy.is_vehicle:
            continue
        distance = gap(body, enemy)
        if ability == Verb.CAST_STUN and distance <= max(state.rules.stun_range, charge_range(state, enemy)):
            dealt, lost, _ = melee_worth(state, body, enemy, 0.0)
            gain += (0.8 * lost + 0.6 * dealt) * (1.0 if distance <= state.rules.stun_range else 0.25)
        elif ability == Verb.CAST_POWER and distance <= charge_range(state, psychic):
            better = fight_worth(state, mind, psychic, enemy, 1.5 * psychic.psi_level) - fight_worth(
                state, mind, psychic, enemy, 0.0
            )
            gain = max(gain, better * (1.0 if body.engaged else 0.5) - 8.0 * min(2.5, mind.turns_left))
        elif ability == Verb.CAST_GUIDE and psychic.gun and not body.engaged:
            in_range = distance <= state.weapons[psychic.gun].reach + state.rules.guided_range_bonus
            gain = max(gain, in_range * 0.12 * psychic.psi_level * enemy.points / model_wounds(enemy))
    return gain * mind.stakes


@rule
def _casting(state: State, mind: Mind, psychic: Unit, gain: float, opponent: int) -> float:
    return _gamble(state, mind, psychic, gain, psi_modifier(state, psychic, opponent), state.rules.psi_success - 1)


@rule
def aimed_worth(state: State, mind: Mind, psychic: Unit, ability: int, target: Unit) -> float:
    opponent = NOBODY if target.side == psychic.side else psychic_struck(state, ability, target)
    return _casting(state, mind, psychic, unit_gain(state, mind, psychic, ability, target), opponent)


@rule
def ability_worth(state: State, mind: Mind, psychic: Unit, ability: int) -> float:
    """PSI-2: an ability at its best target, net of the risk and of the action points."""
    if not needs_target(ability):
        gain = _own_gain(state, mind, psychic, ability)
        return _casting(state, mind, psychic, gain, NOBODY) - _drain(state, mind, psychic)
    best = NEVER
    for enemy in enemies_of(state, psychic):
        if reaches_enemy(state, psychic, ability, enemy):
            best = max(best, aimed_worth(state, mind, psychic, ability, enemy))
    for friend in units_of(state, psychic.side):
        if reaches_friend(state, psychic, ability, friend):
            best = max(best, aimed_worth(state, mind, psychic, ability, friend))
    for number in range(state.site_starts[Ground.BUILDING], state.site_starts[Ground.CRATE + 1]):
        if reaches_site(state, psychic, ability, number):
            best = max(best, _casting(state, mind, psychic, site_gain(state, mind, psychic, ability, number), NOBODY))
    return best - _drain(state, mind, psychic)


@rule
def block_worth(state: State, mind: Mind, psychic: Unit) -> float:
    spell = state.spell
    harm = unit_gain(state, mind, state.units[spell.caster], spell.ability, state.units[spell.target])
    to_beat = spell.first + spell.second + spell.modifier
    return _gamble(state, mind, psychic, harm, psi_modifier(state, psychic, spell.caster), to_beat) - 4.0


@rule
def reroll_worth(state: State, mind: Mind, psychic: Unit) -> float:
    """PSI-5: always against death or collapse; otherwise only for a good prize, with a re-roll to spare."""
    spell = state.spell
    outcome = psi_outcome(state, spell.first, spell.second, spell.modifier, spell.to_beat)
    if outcome == DEATH or outcome == COLLAPSE:
        return _life(state, mind, psychic, outcome == DEATH)
    caster = state.units[spell.caster]
    gain = 15.0 if spell.target == NOBODY else unit_gain(state, mind, caster, spell.ability, state.units[spell.target])
    success, collapse, death = psi_chances(state, spell.modifier, spell.to_beat)
    kept = 0.03 * mind.turns_left if psychic.rerolls == 1 else 0.0
    return success * gain - (collapse + death + kept) * _life(state, mind, psychic, True)
