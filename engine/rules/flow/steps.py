"""The engine's loop: it runs steps off the stack until a player has a real choice."""

from dreadfield.engine.jit.compiler import rule, shared_kernel
from dreadfield.engine.jit.records import unhandled
from dreadfield.engine.model.enums import IS_QUESTION, NOBODY, Harm, Result, Step
from dreadfield.engine.model.event_kinds import EventKind
from dreadfield.engine.model.rule_ids import RuleId
from dreadfield.engine.model.state import Frame, State, Unit
from dreadfield.engine.model.verbs import Verb
from dreadfield.engine.rules.combat.blasts import explode
from dreadfield.engine.rules.combat.follow_up import follow_up, offer_follow_ups
from dreadfield.engine.rules.combat.melee import fight_all_combats, take_break_tests
from dreadfield.engine.rules.combat.shooting import ask_next_watcher, offer_overwatch, offer_targets, shoot, volley
from dreadfield.engine.rules.combat.shots import open_fire
from dreadfield.engine.rules.core.dice import pick_up_dice
from dreadfield.engine.rules.core.log import log_event
from dreadfield.engine.rules.core.stack import offer
from dreadfield.engine.rules.flow.aftermath import settle
from dreadfield.engine.rules.flow.turn import begin_turn, next_phase, next_unit, take_nerve_tests
from dreadfield.engine.rules.house.grants import count_standing_traits, review_grants
from dreadfield.engine.rules.house.triggers import go_on_with_chain, note_turn_start
from dreadfield.engine.rules.movement.charge import (
    charge_home,
    face_charge,
    frighten_target,
    offer_reactions,
    react_to_charge,
)
from dreadfield.engine.rules.movement.orders import give_order, offer_orders
from dreadfield.engine.rules.psionics.casting import (
    abide_by_roll,
    aim_spell,
    block,
    cast,
    declare_ability,
    offer_abilities,
    offer_aims,
    offer_block,
    offer_crewmen,
    offer_reroll,
    reroll,
    work_spell,
)
from dreadfield.engine.rules.psionics.stun import stun
from dreadfield.engine.rules.psychology.fear import lose_nerve
from dreadfield.engine.rules.psychology.frenzy import (
    charge_out,
    offer_restraint,
    offer_to_send_along,
    rage_at_turn_start,
    restrain,
)
from dreadfield.engine.rules.vehicles.activation import begin_crew_turn, offer_crew_actions, take_crew_action
from dreadfield.engine.rules.vehicles.commander import offer_terrify, terrify
from dreadfield.engine.rules.vehicles.driver import jink, offer_courses, offer_jink, steer
from dreadfield.engine.rules.vehicles.gunners import offer_bearings, traverse
from dreadfield.engine.rules.vehicles.guns import fire_gun, offer_gun_targets
from dreadfield.engine.rules.vehicles.ramming import lose_control

RESUME = -1
"""In place of a choice: just run on to the next question."""


@shared_kernel
def play(state: State, choice: int) -> None:
    """Take the answer at this position in `state.offers`, and run on to the next question or the end."""
    while True:
        if choice != RESUME:
            _answer(state, choice)
        _run_to_question(state)
        if state.offer_count != 1:
            return
        choice = 0


@rule
def _run_to_question(state: State) -> None:
    """A question that has become moot has no legal answers, and is dropped."""
    state.offer_count = 0
    while state.result == Result.UNDECIDED:
        if state.unsettled:
            settle(state)
            continue
        review_grants(state)
        if state.trigger_count and go_on_with_chain(state):
            continue
        if state.depth == 0:
            begin_turn(state)
        frame = state.frames[state.depth - 1]
        if not IS_QUESTION[frame.step]:
            state.depth -= 1
            _do(
                state,
                frame.step,
                state.units[max(0, frame.unit)],
                state.units[max(0, frame.other)],
                frame.value,
            )
            continue
        _ask(state, frame)
        if state.offer_count:
            return
        state.depth -= 1


@rule
def _do(state: State, step: Step, unit: Unit, other: Unit, value: int) -> None:
    if step == Step.NEXT_UNIT:
        next_unit(state)
    elif step == Step.NEXT_PHASE:
        next_phase(state)
    elif step == Step.SETTLE:
        state.unsettled = True
    elif step == Step.NERVE_TESTS:
        take_nerve_tests(state, unit)
    elif step == Step.LOSE_NERVE:
        lose_nerve(state, unit, other, value)
    elif step == Step.CHARGE_DECLARED:
        frighten_target(state, unit, other)
    elif step == Step.CHARGE_FACED:
        face_charge(state, unit, other)
    elif step == Step.CHARGE_HOME:
        charge_home(state, unit, other)
    elif step == Step.WATCHERS:
        ask_next_watcher(state, unit, value)
    elif step == Step.VOLLEY:
        volley(state, unit, other, value)  # type: ignore[arg-type]
    elif step == Step.FIRE_GUN:
        fire_gun(state, unit, other, value)
    elif step == Step.CREW_TURN:
        begin_crew_turn(state, unit, value)
    elif step == Step.EXPLODE:
        explode(state, unit)
    elif step == Step.DUELS:
        if state.house_rule_count:
            count_standing_traits(state)
        fight_all_combats(state)
    elif step == Step.BREAK_TESTS:
        take_break_tests(state)
    elif step == Step.PSI_RESULT:
        abide_by_roll(state, unit)
    elif step == Step.SPELL_WORKS:
        work_spell(state)
    elif step == Step.SKID:
        lose_control(state, unit)
    elif step == Step.TURN_START:
        rage_at_turn_start(state)
        note_turn_start(state)
    else:
        unhandled(step)


@rule
def _ask(state: State, frame: Frame) -> None:
    step, unit, other = frame.step, state.units[max(0, frame.unit)], state.units[max(0, frame.other)]
    state.to_move = unit.side
    if step == Step.ORDER:
        offer_orders(state, unit)
    elif step == Step.SHOOT:
        offer_targets(state, unit)
    elif step == Step.INITIATIVE:
        state.to_move = frame.value  # type: ignore[assignment]
        offer(state, Verb.GO_FIRST)
        offer(state, Verb.GO_SECOND)
    elif step == Step.RESTRAIN:
        offer_restraint(state, unit)
    elif step == Step.SEND_ALONG:
        offer_to_send_along(state, unit)
    elif step == Step.REACT:
        offer_reactions(state, unit, other)
    elif step == Step.OVERWATCH:
        offer_overwatch(state, unit, other)
    elif step == Step.FOLLOW_UP:
        offer_follow_ups(state, unit)
    elif step == Step.CAST:
        offer_abilities(state, unit)
    elif step == Step.AIM_SPELL:
        offer_aims(state, unit)
    elif step == Step.PICK_CREWMAN:
        offer_crewmen(state, other)
    elif step == Step.REROLL:
        offer_reroll(state, unit)
    elif step == Step.BLOCK:
        offer_block(state, unit)
    elif step == Step.TIME_STUN:
        offer(state, Verb.HOLD)
        offer(state, Verb.STUN_NOW)
    elif step == Step.CREW:
        offer_crew_actions(state, unit, frame.value)
    elif step == Step.STEER:
        offer_courses(state, unit, frame.value)
    elif step == Step.LAY_GUN:
        offer_gun_targets(state, unit, frame.value)
    elif step == Step.TRAVERSE:
        offer_bearings(state, unit)
    elif step == Step.JINK:
        offer_jink(state, unit)
    elif step == Step.TERRIFY:
        offer_terrify(state, unit, other, state.units[frame.value])
    else:
        unhandled(step)


@rule
def _answer(state: State, choice: int) -> None:
    state.depth -= 1
    frame, verb, target = state.frames[state.depth], state.offers[choice].verb, state.offers[choice].target
    step, value = frame.step, frame.value
    unit, other = state.units[max(0, frame.unit)], state.units[max(0, frame.other)]
    pick_up_dice(state)
    if step == Step.ORDER:
        give_order(state, unit, verb, target)
    elif step == Step.INITIATIVE:
        state.first = value if verb == Verb.GO_FIRST else 1 - value  # type: ignore[assignment]
        log_event(state, RuleId.CORE_5, EventKind.GOES_FIRST, NOBODY, NOBODY, state.first)
    elif step == Step.CREW:
        take_crew_action(state, unit, value, verb)
    elif step == Step.STEER:
        steer(state, unit, value, verb, target)
    elif step == Step.REACT:
        react_to_charge(state, unit, other, verb)
    elif step == Step.FOLLOW_UP:
        follow_up(state, unit, verb, target)
    elif step == Step.SEND_ALONG:
        charge_out(state, unit, verb == Verb.SEND_ALONG)
    elif step == Step.TIME_STUN and verb == Verb.HOLD:
        unit.holds_stun = True
        log_event(state, RuleId.PSI_STUN, EventKind.HOLDS_STUN, unit.id)
    elif verb != Verb.HOLD:
        _accept(state, step, unit, other, value, verb, target)


@rule
def _accept(state: State, step: Step, unit: Unit, other: Unit, value: int, verb: Verb, target: int) -> None:
    """The questions to which "hold" means that nothing happens."""
    if step == Step.SHOOT:
        shoot(state, unit, state.units[target], Harm.SHOT_OR_SPELL, verb == Verb.PICK_ENEMY)
    elif step == Step.OVERWATCH:
        shoot(state, unit, other, Harm.MISCHANCE)
    elif step == Step.RESTRAIN:
        restrain(state, unit)
    elif step == Step.CAST:
        declare_ability(state, unit, verb, target)
    elif step == Step.AIM_SPELL:
        aim_spell(state, verb, target)
    elif step == Step.PICK_CREWMAN:
        state.spell.crewman = target  # type: ignore[assignment]
        cast(state)
    elif step == Step.REROLL:
        reroll(state, unit)
    elif step == Step.BLOCK:
        block(state, unit)
    elif step == Step.TIME_STUN:
        stun(state, unit)
    elif step == Step.LAY_GUN:
        state.attack.at_crew = verb == Verb.PICK_ENEMY
        open_fire(state, unit, state.units[target], Step.FIRE_GUN, value)
    elif step == Step.TRAVERSE:
        traverse(state, unit, value, verb, target)
    elif step == Step.JINK:
        jink(state, unit)
    elif step == Step.TERRIFY:
        terrify(state, unit, other)
    else:
        unhandled(step)
