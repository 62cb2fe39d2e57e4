"""HOUSE-2: firing the queued traits, one at a time."""

from dreadfield.engine.jit.compiler import rare_rule, rule
from dreadfield.engine.model.enums import FIRST_HOUSE_TRAIT, NOBODY, Fate, Moment, Reach, Step
from dreadfield.engine.model.event_kinds import EventKind, Term
from dreadfield.engine.model.rule_ids import RuleId
from dreadfield.engine.model.state import State, Unit
from dreadfield.engine.rules.core.dice import pick_up_dice, roll
from dreadfield.engine.rules.core.log import log_event
from dreadfield.engine.rules.core.ranks import ranked_side
from dreadfield.engine.rules.core.terms import log_bonus
from dreadfield.engine.rules.core.units import alive
from dreadfield.engine.rules.house.effects import apply_effect, apply_to_all, units_affected
from dreadfield.engine.rules.house.moments import note_moment
from dreadfield.engine.rules.house.traits import has_uses_left, holds_in_public, side_reached

_UNFINISHED = Step.marking(
    [Step.LOSE_NERVE, Step.TERRIFY, Step.BLOCK, Step.REROLL, Step.PSI_RESULT, Step.SPELL_WORKS, Step.TIME_STUN]
)
"""A failed test or an ability has its own outcome before any trait fires."""
_AFTERMATH = Step.marking([Step.SETTLE, Step.EXPLODE, Step.LOSE_NERVE])
"""The steps that still belong to the chain."""


@rule
def trigger_is_due(state: State) -> bool:
    if state.next_trigger == state.trigger_count:
        return False
    for frame in state.frames[: state.depth]:
        if _UNFINISHED[frame.step]:
            return False
    return True


@rare_rule
def go_on_with_chain(state: State) -> bool:
    """Fire the next trigger, and return True. If there is none, and nothing left that could add one, end the chain."""
    if trigger_is_due(state):
        trigger = state.triggers[state.next_trigger]
        state.next_trigger, state.unsettled = state.next_trigger + 1, True
        _fire(state, state.units[trigger.unit], trigger.trait)
        return True
    over = state.next_trigger == state.trigger_count
    for frame in state.frames[: state.depth]:
        over &= not _AFTERMATH[frame.step]
    if over:
        for trigger in state.triggers[: state.trigger_count]:
            trigger.unit = trigger.trait = 0
        state.next_trigger = state.trigger_count = 0
    return False


@rule
def _fire(state: State, bearer: Unit, trait: int) -> None:
    """A unit that has been killed still reaches others, from where it stood."""
    house, slots = state.house_rules[trait], 0
    if house.reach == Reach.SELF:
        due = (alive(bearer) or house.on == Moment.DESTROYED) and holds_in_public(state, house.when, bearer)
    else:
        slots = units_affected(state, bearer, side_reached(house.reach, bearer.side), house.within, house.when)
        due = slots != 0 and (alive(bearer) or bearer.fate == Fate.KILLED)
    if not (due and has_uses_left(state, bearer, trait)):
        return
    pick_up_dice(state)
    if house.roll and roll(state, 6) < house.roll:
        log_event(state, RuleId.HOUSE_2, EventKind.TRAIT_FAILS, bearer.id, NOBODY, FIRST_HOUSE_TRAIT + trait)
        log_bonus(state, Term.NEEDED, house.roll)
        return
    bearer.used[trait] += house.uses > 0
    state.traits_fired[trait] += 1
    log_event(state, RuleId.HOUSE_2, EventKind.TRAIT_FIRES, bearer.id, NOBODY, FIRST_HOUSE_TRAIT + trait)
    log_bonus(state, Term.NEEDED, house.roll)
    if house.reach == Reach.SELF:
        apply_effect(state, house.effect, bearer, bearer, False)
    else:
        apply_to_all(state, house.effect, bearer, side_reached(house.reach, bearer.side), slots)


@rare_rule
def note_turn_start(state: State) -> None:
    """The side that acts first has its traits fire first."""
    for side in (state.first + 0, 1 - state.first):
        for number in ranked_side(state, side):
            if alive(state.units[number]):
                note_moment(state, state.units[number], Moment.TURN_START)
