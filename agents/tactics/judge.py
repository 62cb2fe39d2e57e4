"""Marking every legal action of a question, and picking one."""

from dreadfield.agents.tactics.attacks import charge_worth, sniping_worth, volley_worth
from dreadfield.agents.tactics.crew import gun_worth, judge_crew, traverse_worth
from dreadfield.agents.tactics.driving import jink_worth, judge_courses
from dreadfield.agents.tactics.mind import NEVER, Mind, Style
from dreadfield.agents.tactics.orders import follow_up_worth, judge_orders, rage_worth, reaction_worth
from dreadfield.agents.tactics.psionics import (
    ability_worth,
    aimed_worth,
    block_worth,
    power_worth,
    reroll_worth,
    site_gain,
)
from dreadfield.agents.tactics.simple import judge_simply
from dreadfield.engine.jit.compiler import rule, shared_kernel
from dreadfield.engine.jit.records import unhandled
from dreadfield.engine.model.enums import Role, Step
from dreadfield.engine.model.state import Frame, Offer, State, Stream, Unit
from dreadfield.engine.model.verbs import Verb
from dreadfield.engine.rules.core.dice import below, uniform
from dreadfield.engine.rules.core.units import body_of, enemies_of, is_revealed
from dreadfield.engine.rules.psionics.stun import stun_reaches
from dreadfield.engine.rules.psychology.frenzy import prey_of

_UNSCORED_KILL = 0.2
"""What a point of casualties is worth in a mission that does not score it: it may still swing an objective."""
_CREWMEN = (2.0, 4.0, 3.0, 1.0)
"""Whom a mind attack had best kill: the gunner, then loader, commander and driver."""


@shared_kernel
def pick(state: State, mind: Mind, player_rng: Stream) -> int:
    """The position of the offer that the bot takes. All but `random` leave their marks in `mind.marks`."""
    if mind.style == Style.RANDOM:
        return below(player_rng, state.offer_count)
    _judge(state, mind)
    best, highest = 0, -1e18
    for choice in range(state.offer_count):
        mark = mind.marks[choice]
        if mind.noise > 0:
            mark += mind.noise * (uniform(player_rng) + uniform(player_rng) + uniform(player_rng) - 1.5) * 2
        if mark > highest:
            best, highest = choice, mark
    return best


@rule
def _judge(state: State, mind: Mind) -> None:
    frame = state.frames[state.depth - 1]
    step, unit = frame.step, state.units[max(0, frame.unit)]
    mind.turns_left = state.turns - state.turn
    kill = 1.0 if state.mission.kill_points else _UNSCORED_KILL
    mind.stakes = kill + mind.weights.lasting_loss * min(6, mind.turns_left)
    for number in range(len(mind.routs_known)):
        mind.routs_known[number] = False
    driving = step == Step.STEER or (step == Step.CREW and frame.value == Role.DRIVER)
    if mind.style != Style.TACTICIAN and (driving or step == Step.ORDER or step == Step.CAST or step == Step.FOLLOW_UP):
        judge_simply(state, mind, unit)
    elif step == Step.ORDER:
        judge_orders(state, mind, unit)
    elif step == Step.CREW:
        judge_crew(state, mind, unit, frame.value)
    elif step == Step.STEER:
        judge_courses(state, mind, unit, frame.value)
    else:
        for choice in range(state.offer_count):
            mind.marks[choice] = _mark(state, mind, frame, unit, state.offers[choice])


@rule
def _mark(state: State, mind: Mind, frame: Frame, unit: Unit, choice: Offer) -> float:
    step, verb, other = frame.step, choice.verb, state.units[max(0, frame.other)]
    if step == Step.REACT:
        return reaction_worth(state, mind, unit, other, verb)
    if step == Step.FOLLOW_UP:
        return follow_up_worth(state, mind, unit, choice)
    if step == Step.TRAVERSE:
        return traverse_worth(state, mind, unit, frame.value, choice)
    if verb == Verb.HOLD or verb == Verb.GO_SECOND:
        return 0.0
    if step == Step.SHOOT or step == Step.LAY_GUN:
        target = state.units[choice.target]
        if verb == Verb.PICK_ENEMY:
            return sniping_worth(state, mind, unit, target)
        if step == Step.LAY_GUN:
            return gun_worth(state, mind, unit, frame.value, state.attack.rate, target)
        return volley_worth(state, mind, unit, target) - (2.0 if unit.hidden else 0.0)
    if verb == Verb.CAST:
        return power_worth(state, mind, unit, choice.target)
    if step == Step.CAST:
        return ability_worth(state, mind, unit, verb)
    if step == Step.AIM_SPELL and verb == Verb.PICK_SITE:
        return site_gain(state, mind, unit, choice.target, state.spell.ability) - 2
    if step == Step.AIM_SPELL:
        return aimed_worth(state, mind, unit, state.spell.ability, state.units[choice.target], state.spell.power)
    if step == Step.PICK_CREWMAN:
        return 3 * _CREWMEN[choice.target]
    return _worth_of_yes(state, mind, step, unit, other)


@rule
def _worth_of_yes(state: State, mind: Mind, step: int, unit: Unit, other: Unit) -> float:
    if step == Step.RESTRAIN:
        return (
            -1.0
            if mind.style == Style.RUSHER
            else 1.0
            if mind.style == Style.HOLDER
            else -rage_worth(state, mind, unit)
        )
    if step == Step.SEND_ALONG:
        prey = state.units[prey_of(state, unit)]
        return charge_worth(state, mind, body_of(state, unit), prey, 4.0) - charge_worth(state, mind, unit, prey, 4.0)
    if step == Step.BLOCK:
        return block_worth(state, mind, unit)
    if step == Step.REROLL:
        return reroll_worth(state, mind, unit)
    if step == Step.JINK:
        return jink_worth(state, unit, other)
    if step == Step.TIME_STUN:
        for enemy in enemies_of(state, unit):
            if is_revealed(enemy) and stun_reaches(state, unit, enemy):
                return 5.0
        return -5.0
    if step == Step.INITIATIVE or step == Step.OVERWATCH or step == Step.TERRIFY:
        return 5.0
    unhandled(step)
    return NEVER
