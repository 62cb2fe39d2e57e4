"""STUPID: forgetting what one came for."""

from dreadfield.engine.jit.compiler import rule
from dreadfield.engine.model.enums import NOBODY, Stat, Trait
from dreadfield.engine.model.event_kinds import EventKind, Term
from dreadfield.engine.model.rule_ids import RuleId
from dreadfield.engine.model.state import MAX_SITES, State, Unit
from dreadfield.engine.rules.core.dice import pick_up_dice, random_heading, roll
from dreadfield.engine.rules.core.log import count, log_event
from dreadfield.engine.rules.core.modifiers import move, own_move
from dreadfield.engine.rules.core.terms import log_term
from dreadfield.engine.rules.core.units import body_of, has, has_footprint, held_down
from dreadfield.engine.rules.movement.characters import step_out
from dreadfield.engine.rules.movement.charge import make_contact
from dreadfield.engine.rules.movement.movement import draw_fire, travel
from dreadfield.engine.rules.movement.pathfinding import going, plan_straight, shut_in
from dreadfield.engine.rules.psychology.leadership import pass_leadership


@rule
def is_stupid(state: State, member: Unit) -> bool:
    return state.rules.stupidity and (has(member, Trait.STUPID) or has(member, Trait.STUPID_MOUNT))


@rule
def check_stupidity(state: State, member: Unit) -> None:
    """STUPID-1: test each turn, unless Broken or dazed already. STUPID-5: so does a rider, for a Stupid mount."""
    if is_stupid(state, member) and not (body_of(state, member).broken or member.dazed):
        rule_id = RuleId.STUPID_1 if has(member, Trait.STUPID) else RuleId.STUPID_5
        member.dazed = not pass_leadership(state, member, rule_id, Stat.STUPIDITY_TEST)


@rule
def forget_to_fight(state: State, member: Unit) -> None:
    """STUPID-2: in melee each dazed model fights only on a 4+."""
    idle = 0
    pick_up_dice(state)
    for model in range(member.full_models):
        if member.wounds_left[model] and roll(state, 6) < state.rules.stupid_fight_roll:
            member.idle |= 1 << model
            idle += 1
    log_event(state, RuleId.STUPID_2, EventKind.STOPS_FIGHTING, member.id, NOBODY, idle)
    log_term(state, Term.NEEDED, state.rules.stupid_fight_roll)


@rule
def wander(state: State, unit: Unit) -> None:
    """STUPID-3: on 1-3 a full move in a random direction, engaging any enemy met; on 4-6 nothing.

    CHAR-4: a character wanders out of its squad.
    """
    body = body_of(state, unit)
    unit.ordered, unit.overwatch = True, False
    if body.engaged:
        return
    pick_up_dice(state)
    stuck = held_down(state, body) or own_move(state, unit) <= 0 or shut_in(state, body)
    if roll(state, 6) > state.rules.stupid_wander_roll or stuck:
        log_event(state, RuleId.STUPID_3, EventKind.DITHERS, unit.id)
        return
    heading = random_heading(state, body.facing)
    log_event(state, RuleId.STUPID_3, EventKind.WANDERS, unit.id)
    if not (has_footprint(unit) or step_out(state, unit, heading)):
        return
    obstacle = plan_straight(state, unit, heading, move(state, unit))
    if unit.characters:
        count(state, RuleId.CHAR_2)
    whole = state.route.length
    if travel(state, unit, going(state, move(state, unit))) >= whole - 1e-3 and obstacle >= MAX_SITES:
        make_contact(state, unit, state.units[obstacle - MAX_SITES])
    draw_fire(state, unit)
