"""Judging whether an ability is worth its risk."""

from dreadfield.agents.tactics.attacks import best_volley, fight_worth, on_objective, ramp
from dreadfield.agents.tactics.house_rules import moment_worth, power_gain
from dreadfield.agents.tactics.mind import NEVER, Mind
from dreadfield.engine.analysis.odds import melee_worth, worth
from dreadfield.engine.analysis.places import stride
from dreadfield.engine.jit.compiler import rule
from dreadfield.engine.jit.dispatch import dispatch
from dreadfield.engine.model.enums import NOBODY, Door, Ground, Moment
from dreadfield.engine.model.state import State, Unit
from dreadfield.engine.model.verbs import AT_SITES, AT_UNITS, UNAIMED, Verb
from dreadfield.engine.rules.combat.estimates import model_wounds, unwarded
from dreadfield.engine.rules.combat.small_arms import gun_range
from dreadfield.engine.rules.core.action_points import charge_range
from dreadfield.engine.rules.core.chances import d6s_chance
from dreadfield.engine.rules.core.geometry import length, outside_box
from dreadfield.engine.rules.core.kinds import exposed_kind
from dreadfield.engine.rules.core.modifiers import toughness
from dreadfield.engine.rules.core.units import body_of, enemies_of, gap, has_footprint, is_revealed, units_of, within
from dreadfield.engine.rules.psionics.abilities import fallen
from dreadfield.engine.rules.psionics.casting import COLLAPSE, DEATH, psi_chances, psi_modifier, psi_outcome
from dreadfield.engine.rules.psionics.powers import candidates, power_reaches
from dreadfield.engine.rules.psionics.reach import psychic_gap
from dreadfield.engine.rules.psionics.targets import (
    needs_target,
    psychic_struck,
    reaches_enemy,
    reaches_friend,
    reaches_site,
)
from dreadfield.engine.rules.psychology.panic import panic_chance

# Shares of the target's points:
_A_TURN, _CREWMAN_A_TURN, _UNMASKED, _CRATE_KNOWN = 0.15, 0.04, 0.2, 0.1
_LONE_SLEEPER, _SQUAD_SLEEPER = 1.2, 0.8
# Points:
_FRIEND_FREED, _DRAINED_A_TURN = 15.0, 8.0
_GUIDED_WOUNDS = 0.12
"""What Guided shot adds to a shot, for each level."""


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
    gain += moment_worth(state, mind, psychic, Moment.PASSED_PSI_TEST)
    failing = (1 - success) * moment_worth(state, mind, psychic, Moment.FAILED_PSI_TEST)
    return success * gain + failing - risk * (0.3 if psychic.rerolls else 1.0)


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
    victim = exposed_kind(target)
    wounds, step = 0.0, toughness(state, victim)
    for wound in range(1, min(4, model_wounds(target)) + 1):
        wounds += d6s_chance(dice, wound * step - level)
    prize = (
        victim.points * mind.stakes
        + (40.0 if target.general else 0.0)
        + (6.0 * mind.turns_left if target.psi_level else 0.0)
    )
    return wounds * unwarded(victim) / model_wounds(target) * prize


@rule
def _attack_gain(state: State, mind: Mind, psychic: Unit, target: Unit) -> float:
    if target.is_vehicle:
        return _CREWMAN_A_TURN * target.points * (mind.turns_left + 1)
    return _mind_damage(state, mind, target, state.rules.psi_attack_dice, psychic.psi_level)


@rule
def _jinx_gain(state: State, mind: Mind, psychic: Unit, target: Unit) -> float:
    if not target.is_vehicle:
        return _mind_damage(state, mind, target, state.rules.jinx_dice, psychic.psi_level)
    if state.rules.armour_stops_jinx:
        return 0.0
    share = (3.5 * state.rules.jinx_dice + psychic.psi_level) / model_wounds(target)
    return min(1.0, share) * target.points * ramp(share * (mind.turns_left + 1), 0.0, 1.2)


@rule
def _hypno_gain(state: State, mind: Mind, psychic: Unit, target: Unit) -> float:
    return target.points * (_LONE_SLEEPER if target.models == 1 else _SQUAD_SLEEPER) * mind.stakes


@rule
def _healing_gain(state: State, mind: Mind, psychic: Unit, target: Unit) -> float:
    """First aid works half the time."""
    return 0.5 * target.points * mind.stakes * (1.0 if fallen(target) and target.wounds == 1 else 1 / target.wounds)


@rule
def _blessing_gain(state: State, mind: Mind, psychic: Unit, target: Unit) -> float:
    if target.broken or not has_footprint(target):
        return 0.0
    fire = 0.0 if target.engaged else best_volley(state, target, stride(state, target))
    at_stake = fire + 2 * _melee_at_stake(state, target) + _A_TURN * worth(state, target)
    return mind.weights.blessing * mind.stakes * state.rules.blessing_bonus * at_stake


@rule
def _fog_gain(state: State, mind: Mind, psychic: Unit, target: Unit) -> float:
    if target.broken or target.engaged or target.shaken or not has_footprint(target):
        return 0.0
    marching = 0.0 if on_objective(state, target) else _A_TURN * worth(state, target)
    return mind.weights.fog * mind.stakes * (best_volley(state, target, stride(state, target)) + marching)


@rule
def _scan_gain(state: State, mind: Mind, psychic: Unit, number: int) -> float:
    site, gain = state.sites[number], 0.0
    if site.ground == Ground.CRATE:
        return _CRATE_KNOWN * state.rules.prize_worth * (1 - ramp(length(site.at - psychic.at), 6.0, 20.0))
    for enemy in enemies_of(state, psychic):
        lurks = enemy.hidden and has_footprint(enemy) and enemy.last_seen != 0
        if lurks and outside_box(enemy.last_seen, site.at, site.half) <= 0:
            gain += _UNMASKED * worth(state, enemy)
    return gain


@rule
def _sealing_gain(state: State, mind: Mind, psychic: Unit, number: int) -> float:
    inside = state.units[max(0, state.sites[number].occupant)]
    if state.sites[number].occupant == NOBODY or inside.side == psychic.side or inside.hidden:
        return 0.0
    return _A_TURN * worth(state, inside) * min(2, mind.turns_left)


@rule
def _unsealing_gain(state: State, mind: Mind, psychic: Unit, number: int) -> float:
    site = state.sites[number]
    friend_inside = site.occupant != NOBODY and state.units[site.occupant].side == psychic.side
    return _FRIEND_FREED if friend_inside and site.door == Door.SEALED else 0.0


@rule
def _on_foot_in_view(enemy: Unit) -> bool:
    return is_revealed(enemy) and not enemy.is_vehicle


@rule
def _stun_gain(state: State, mind: Mind, psychic: Unit) -> float:
    """Most of a round of melee is saved, and won, against those in reach now and a few of those that may charge."""
    body, gain = body_of(state, psychic), 0.0
    for enemy in enemies_of(state, psychic):
        distance = psychic_gap(state, psychic, enemy)
        if _on_foot_in_view(enemy) and distance <= max(state.rules.stun_range, charge_range(state, enemy)):
            dealt, lost, _ = melee_worth(state, body, enemy, 0.0)
            gain += (0.8 * lost + 0.6 * dealt) * (1.0 if distance <= state.rules.stun_range else 0.25)
    return gain * mind.stakes


@rule
def _extra_power_gain(state: State, mind: Mind, psychic: Unit) -> float:
    body, gain = body_of(state, psychic), 0.0
    for enemy in enemies_of(state, psychic):
        if _on_foot_in_view(enemy) and gap(body, enemy) <= charge_range(state, psychic):
            empowered = fight_worth(state, mind, psychic, enemy, 1.5 * psychic.psi_level)
            better = empowered - fight_worth(state, mind, psychic, enemy, 0.0)
            gain = max(gain, better * (1.0 if body.engaged else 0.5) - _DRAINED_A_TURN * min(2.5, mind.turns_left))
    return gain * mind.stakes


@rule
def _guided_shot_gain(state: State, mind: Mind, psychic: Unit) -> float:
    body, gain = body_of(state, psychic), 0.0
    reach = gun_range(state, psychic) + state.rules.guided_range_bonus
    for enemy in enemies_of(state, psychic):
        if _on_foot_in_view(enemy) and psychic.gun and not body.engaged and gap(body, enemy) <= reach:
            gain = max(gain, _GUIDED_WOUNDS * psychic.psi_level * enemy.points / model_wounds(enemy))
    return gain * mind.stakes


_UNIT_GAINS = {
    Verb.CAST_ATTACK: _attack_gain,
    Verb.CAST_FOG: _fog_gain,
    Verb.CAST_BLESS: _blessing_gain,
    Verb.CAST_HEAL: _healing_gain,
    Verb.CAST_HYPNO: _hypno_gain,
    Verb.CAST_JINX: _jinx_gain,
}
_SITE_GAINS = {
    Verb.CAST_SCAN: _scan_gain,
    Verb.CAST_JINX: _unsealing_gain,
    Verb.CAST_SEAL: _sealing_gain,
    Verb.CAST_OPEN: _unsealing_gain,
}
_OWN_GAINS = {Verb.CAST_STUN: _stun_gain, Verb.CAST_POWER: _extra_power_gain, Verb.CAST_GUIDE: _guided_shot_gain}


@dispatch(_UNIT_GAINS, AT_UNITS)
def unit_gain(state: State, mind: Mind, psychic: Unit, target: Unit, ability: int) -> float:
    """What an ability is worth if it works on this unit."""
    raise NotImplementedError


@dispatch(_SITE_GAINS, AT_SITES)
def site_gain(state: State, mind: Mind, psychic: Unit, number: int, ability: int) -> float:
    raise NotImplementedError


@dispatch(_OWN_GAINS, UNAIMED)
def _own_gain(state: State, mind: Mind, psychic: Unit, ability: int) -> float:
    raise NotImplementedError


@rule
def _spell_gain(state: State, mind: Mind) -> float:
    """To its caster, the worth of the ability that has been aimed at a unit."""
    spell = state.spell
    caster, target = state.units[spell.caster], state.units[spell.target]
    if spell.ability == Verb.CAST:
        return power_gain(state, mind, caster, state.powers[spell.power], target)
    return unit_gain(state, mind, caster, target, spell.ability)


@rule
def _casting(state: State, mind: Mind, psychic: Unit, gain: float, opponent: int) -> float:
    gain += moment_worth(state, mind, psychic, Moment.CAST)
    return _gamble(state, mind, psychic, gain, psi_modifier(state, psychic, opponent), state.rules.psi_success - 1)


@rule
def aimed_worth(state: State, mind: Mind, psychic: Unit, ability: int, target: Unit, power: int = 0) -> float:
    opponent = NOBODY if target.side == psychic.side else psychic_struck(state, ability, target)
    if ability == Verb.CAST:
        return _casting(state, mind, psychic, power_gain(state, mind, psychic, state.powers[power], target), opponent)
    return _casting(state, mind, psychic, unit_gain(state, mind, psychic, target, ability), opponent)


@rule
def power_worth(state: State, mind: Mind, psychic: Unit, power: int) -> float:
    """HOUSE-5: as `ability_worth`, for one of the scenario's own."""
    best = NEVER
    for unit in candidates(state, psychic, state.powers[power]):
        if power_reaches(state, psychic, state.powers[power], unit):
            best = max(best, aimed_worth(state, mind, psychic, Verb.CAST, unit, power))
    return best - _drain(state, mind, psychic)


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
            best = max(best, _casting(state, mind, psychic, site_gain(state, mind, psychic, number, ability), NOBODY))
    return best - _drain(state, mind, psychic)


@rule
def block_worth(state: State, mind: Mind, psychic: Unit) -> float:
    spell = state.spell
    harm = _spell_gain(state, mind)
    to_beat = spell.first + spell.second + spell.modifier
    return _gamble(state, mind, psychic, harm, psi_modifier(state, psychic, spell.caster), to_beat) - 4.0


@rule
def reroll_worth(state: State, mind: Mind, psychic: Unit) -> float:
    """PSI-5: always against death or collapse; otherwise only for a good prize, with a re-roll to spare."""
    spell = state.spell
    outcome = psi_outcome(state, spell.first, spell.second, spell.modifier, spell.to_beat)
    if outcome == DEATH or outcome == COLLAPSE:
        return _life(state, mind, psychic, outcome == DEATH)
    gain = 15.0 if spell.target == NOBODY else _spell_gain(state, mind)
    success, collapse, death = psi_chances(state, spell.modifier, spell.to_beat)
    kept = 0.03 * mind.turns_left if psychic.rerolls == 1 else 0.0
    return success * gain - (collapse + death + kept) * _life(state, mind, psychic, True)
