"""PSI-2 to PSI-5 and PSI-BLOCK: declaring an ability, the roll and its risks."""

import numpy as np

from dreadfield.engine.jit.compiler import rare_rule, rule
from dreadfield.engine.model.enums import CREW, NOBODY, NOWHERE, Fate, Harm, Moment, Stat, Step
from dreadfield.engine.model.event_kinds import EventKind, Term
from dreadfield.engine.model.rule_ids import RuleId
from dreadfield.engine.model.state import MAX_OFFERS, State, Unit
from dreadfield.engine.model.verbs import ABILITIES, VERBS, Verb
from dreadfield.engine.rules.combat.casualties import remove, unscored
from dreadfield.engine.rules.combat.damage import begin_attack, take_off
from dreadfield.engine.rules.core.dice import pick_up_dice, roll
from dreadfield.engine.rules.core.kinds import kind_of
from dreadfield.engine.rules.core.log import count, log_event, log_test
from dreadfield.engine.rules.core.modifiers import bonus
from dreadfield.engine.rules.core.stack import offer, push
from dreadfield.engine.rules.core.terms import log_bonus, log_loss, log_modifiers, log_term
from dreadfield.engine.rules.core.units import alive, body_of
from dreadfield.engine.rules.house.moments import note_moment
from dreadfield.engine.rules.movement.hiding import reveal
from dreadfield.engine.rules.psionics.abilities import work_on_itself, work_on_site, work_on_unit
from dreadfield.engine.rules.psionics.powers import offer_power_targets, offer_powers, work_power
from dreadfield.engine.rules.psionics.targets import (
    has_target,
    in_force,
    is_mind_attack,
    needs_target,
    offer_spell_targets,
    psychic_struck,
)

DEATH, COLLAPSE, NO_EFFECT, SUCCESS = range(4)
_ABILITIES = np.array(list(ABILITIES), np.int64)


@rule
def can_cast(state: State, psychic: Unit) -> bool:
    """PSI-1 and PSI-2: one ability a turn, for 2 action points, and not while Broken, dazed or drained."""
    if psychic.psi_level == 0 or not alive(psychic) or psychic.has_cast or psychic.ap < state.rules.psi_cost:
        return False
    return not (
        body_of(state, psychic).broken or psychic.dazed or psychic.asleep or psychic.drained_until >= state.turn
    )


@rule
def psi_outcome(state: State, first: int, second: int, modifier: int, to_beat: int) -> int:
    """PSI-4: a double 1 kills and a double 6 succeeds. PSI-3: otherwise 3 or less is a collapse."""
    total = first + second + modifier
    if first + second == 2 and state.rules.psi_double_one_kills:
        return DEATH
    if first + second == 12 or total > to_beat:
        return SUCCESS
    return COLLAPSE if total <= state.rules.psi_collapse else NO_EFFECT


@rule
def psi_chances(state: State, modifier: int, to_beat: int) -> tuple[float, float, float]:
    """PSI-3 and PSI-4: the chances of success, collapse and death."""
    success = collapse = death = 0
    for total in range(2, 13):
        ways, outcome = 6 - abs(total - 7), psi_outcome(state, total // 2, total - total // 2, modifier, to_beat)
        success += ways * (outcome == SUCCESS)
        collapse += ways * (outcome == COLLAPSE)
        death += ways * (outcome == DEATH)
    return success / 36, collapse / 36, death / 36


@rule
def psi_modifier(state: State, psychic: Unit, opponent: int, foe: int = NOBODY) -> int:
    """PSI-3: its level, less that of a psychic it is aimed at."""
    level = psychic.psi_level + bonus(state, psychic, Stat.PSI_ROLL, foe if opponent == NOBODY else opponent)
    return level if opponent == NOBODY else level - state.units[opponent].psi_level


@rule
def offer_abilities(state: State, psychic: Unit) -> None:
    """PSI-1: every level knows every ability, unless its profile lists its powers."""
    if can_cast(state, psychic):
        offer(state, Verb.HOLD)
        for bit, ability in enumerate(_ABILITIES):
            known = in_force(state.rules, ability) and not (psychic.unknown_abilities >> bit) & 1
            if known and (not needs_target(ability) or has_target(state, psychic, ability)):
                offer(state, ability)
        if psychic.power_count:
            offer_powers(state, psychic)


@rule
def declare_ability(state: State, psychic: Unit, ability: Verb, power: int) -> None:
    """PSI-2: the ability is declared before the roll."""
    spell = state.spell
    spell.caster, spell.ability, spell.power, spell.target, spell.site = psychic.id, ability, power, NOBODY, NOWHERE
    if needs_target(ability) or ability == Verb.CAST:
        push(state, Step.AIM_SPELL, psychic.id)
    else:
        cast(state)


@rule
def offer_aims(state: State, psychic: Unit) -> None:
    if state.spell.ability == Verb.CAST:
        offer_power_targets(state, psychic)
    else:
        offer_spell_targets(state, psychic, state.spell.ability, MAX_OFFERS)


@rule
def aim_spell(state: State, verb: Verb, target: int) -> None:
    spell = state.spell
    if verb == Verb.PICK_SITE:
        spell.site = target
    else:
        spell.target = target
    if spell.ability == Verb.CAST_ATTACK and state.units[target].is_vehicle:
        push(state, Step.PICK_CREWMAN, spell.caster, target)
    else:
        cast(state)


@rule
def offer_crewmen(state: State, tank: Unit) -> None:
    for role in range(CREW):
        if tank.vehicle.crew[role].wounds > 0:
            offer(state, Verb.PICK_CREWMAN, role)


@rule
def _opponent(state: State) -> int:
    spell = state.spell
    if spell.target == NOBODY or state.units[spell.target].side == state.units[spell.caster].side:
        return NOBODY
    return psychic_struck(state, spell.ability, state.units[spell.target])


@rule
def cast(state: State) -> None:
    spell = state.spell
    psychic = state.units[spell.caster]
    spell.spare_ap = psychic.ap - state.rules.psi_cost
    reveal(state, psychic)
    log_event(
        state,
        RuleId.PSI_2,
        EventKind.CASTS,
        psychic.id,
        NOBODY if spell.target == NOBODY or state.units[spell.target].hidden else spell.target,
        spell.ability + VERBS * spell.power,
    )
    _exert(state, psychic, _opponent(state), state.rules.psi_success - 1)


@rule
def block(state: State, psychic: Unit) -> None:
    """PSI-BLOCK: that turn's ability, with its costs and risks. It must beat the attacker's result, 8 or not."""
    spell = state.spell
    log_event(state, RuleId.PSI_BLOCK, EventKind.BLOCKS, psychic.id, spell.caster)
    _exert(state, psychic, spell.caster, spell.first + spell.second + spell.modifier)


@rule
def _exert(state: State, psychic: Unit, opponent: int, to_beat: int) -> None:
    """PSI-2: it costs 2 action points, and leaves at most 3."""
    spell = state.spell
    psychic.has_cast = True
    psychic.ap = min(state.rules.drained_action_points, psychic.ap - state.rules.psi_cost)
    spell.roller, spell.modifier, spell.to_beat = (
        psychic.id,
        psi_modifier(state, psychic, opponent, spell.target),
        to_beat,
    )
    push(state, Step.PSI_RESULT, psychic.id)
    if not _roll(state, psychic):
        push(state, Step.REROLL, psychic.id)


@rule
def _roll(state: State, psychic: Unit) -> bool:
    spell = state.spell
    pick_up_dice(state)
    spell.first, spell.second = roll(state, 6), roll(state, 6)
    passed = psi_outcome(state, spell.first, spell.second, spell.modifier, spell.to_beat) == SUCCESS
    log_test(
        state,
        RuleId.PSI_3,
        EventKind.PSI_ROLL,
        psychic.id,
        NOBODY,
        spell.first + spell.second + spell.modifier,
        passed,
    )
    if state.log.on:
        _log_roll(state, psychic)
    return passed


@rare_rule
def _log_roll(state: State, psychic: Unit) -> None:
    """The terms of `psi_modifier`."""
    spell = state.spell
    opponent = _opponent(state) if psychic.id == spell.caster else spell.caster
    log_term(state, Term.NEEDED, spell.to_beat + 1)
    log_bonus(state, Term.PSI_LEVEL, psychic.psi_level)
    log_modifiers(state, psychic, Stat.PSI_ROLL, spell.target if opponent == NOBODY else opponent)
    log_bonus(state, Term.RIVAL_LEVEL, 0 if opponent == NOBODY else -state.units[opponent].psi_level)


@rule
def offer_reroll(state: State, psychic: Unit) -> None:
    if psychic.rerolls:
        offer(state, Verb.HOLD)
        offer(state, Verb.REROLL)


@rule
def reroll(state: State, psychic: Unit) -> None:
    """PSI-5: a hero may spend a re-roll on a roll that did not succeed. The second roll stands."""
    psychic.rerolls -= 1
    log_event(state, RuleId.PSI_5, EventKind.REROLLS, psychic.id)
    _roll(state, psychic)


@rule
def abide_by_roll(state: State, psychic: Unit) -> None:
    spell = state.spell
    outcome = psi_outcome(state, spell.first, spell.second, spell.modifier, spell.to_beat)
    blocking = psychic.id != spell.caster
    note_moment(state, psychic, Moment.PASSED_PSI_TEST if outcome == SUCCESS else Moment.FAILED_PSI_TEST)
    if blocking and outcome == SUCCESS:
        log_event(state, RuleId.PSI_BLOCK, EventKind.BLOCKED, psychic.id, spell.caster)
        spell.ability = Verb.HOLD
    elif outcome == SUCCESS:
        push(state, Step.SPELL_WORKS)
        if is_mind_attack(spell.ability) and _opponent(state) != NOBODY:
            push(state, Step.BLOCK, _opponent(state), psychic.id)
    elif outcome == DEATH:
        log_event(state, RuleId.PSI_4, EventKind.PSYCHIC_DIES, psychic.id)
        log_loss(state, psychic.side, kind_of(psychic, 0).points)
        take_off(state, psychic, 0)  # PANIC-8: no attack has cost its squad anything.
    elif outcome == COLLAPSE:
        log_event(state, RuleId.PSI_3, EventKind.COLLAPSES, psychic.id)
        log_loss(state, psychic.side, unscored(psychic))
        remove(state, psychic, Fate.COLLAPSED)
    if spell.first + spell.second == 12:
        count(state, RuleId.PSI_4)


@rule
def work_spell(state: State) -> None:
    spell = state.spell
    if spell.ability == Verb.HOLD:  # A Block has cancelled it.
        return
    psychic = state.units[spell.caster]
    pick_up_dice(state)
    note_moment(state, psychic, Moment.CAST)
    if spell.ability == Verb.CAST:
        work_power(state, psychic, state.units[spell.target])
    elif not needs_target(spell.ability):
        work_on_itself(state, psychic, spell.ability)
    elif spell.site != NOWHERE:
        work_on_site(state, psychic, spell.site, spell.ability)
    elif alive(state.units[spell.target]):
        begin_attack(state, psychic.id, spell.target, Harm.SHOT_OR_SPELL)
        work_on_unit(state, psychic, state.units[spell.target], spell.ability)


@rule
def offer_block(state: State, psychic: Unit) -> None:
    if state.rules.psi_block and can_cast(state, psychic):
        offer(state, Verb.HOLD)
        offer(state, Verb.BLOCK)
