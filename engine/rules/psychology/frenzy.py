"""FRENZY: rage, restraint, and the charge that must follow."""

from dreadfield.engine.jit.compiler import rule
from dreadfield.engine.model.enums import NOBODY, Stat, Step, Trait
from dreadfield.engine.model.event_kinds import EventKind
from dreadfield.engine.model.rule_ids import RuleId
from dreadfield.engine.model.state import State, Unit
from dreadfield.engine.model.verbs import Verb
from dreadfield.engine.rules.core.action_points import charge_range
from dreadfield.engine.rules.core.geometry import bearing
from dreadfield.engine.rules.core.log import count, log_event
from dreadfield.engine.rules.core.ranks import nearer
from dreadfield.engine.rules.core.stack import offer, push
from dreadfield.engine.rules.core.terrain import sees
from dreadfield.engine.rules.core.units import (
    alive,
    all_units,
    body_of,
    enemies_of,
    has,
    has_footprint,
    held_down,
)
from dreadfield.engine.rules.movement.characters import can_leave, leave_dazed_behind, step_out
from dreadfield.engine.rules.movement.charge import can_charge, declare_charge, open_to_charge
from dreadfield.engine.rules.movement.movement import room_beside
from dreadfield.engine.rules.movement.pathfinding import FAR, plan_contact, shut_in
from dreadfield.engine.rules.psychology.leadership import pass_leadership


@rule
def _way_to(state: State, member: Unit, enemy: Unit, inches: float) -> float:
    """The length of its charge, or FAR if that is out of range. CHAR-4: a character would charge out alone."""
    body, at = body_of(state, member), member.at
    if shut_in(state, body) or not open_to_charge(body, enemy, inches):
        return FAR
    if not has_footprint(member):
        member.at = room_beside(state, member, body, bearing(at, enemy.at), False)
    reaches = member.at != 0 and plan_contact(state, member, enemy, inches)
    member.at = at
    return state.route.length if reaches else FAR


@rule
def smells_blood(state: State, member: Unit) -> bool:
    """FRENZY-1: a Frenzied unit rages when it starts a turn with an enemy in charge range."""
    body = body_of(state, member)
    if not (state.rules.frenzy and has(member, Trait.FRENZY)) or body.broken or body.asleep:
        return False
    if body.contacts:
        return True
    inches = charge_range(state, member)
    for enemy in enemies_of(state, member):
        if _way_to(state, member, enemy, inches) < FAR:
            return True
    return False


@rule
def rage_at_turn_start(state: State) -> None:
    """FRENZY-4: rage holds from the very start of the turn, so it is judged before the traits that fire then."""
    for unit in all_units(state):
        unit.raging = unit.wants_to_rage = alive(unit) and smells_blood(state, unit)


@rule
def begin_rage(state: State, member: Unit) -> None:
    """BREAK-4: a failed Stupidity test suspends Frenzy for the turn."""
    member.raging = member.wants_to_rage and not member.dazed
    if member.raging:
        log_event(state, RuleId.FRENZY_1, EventKind.RAGES, member.id)
        push(state, Step.RESTRAIN, member.id)


@rule
def offer_restraint(state: State, member: Unit) -> None:
    if alive(member) and member.raging:
        offer(state, Verb.HOLD)
        offer(state, Verb.RESTRAIN)


@rule
def restrain(state: State, member: Unit) -> None:
    """FRENZY-5: a passed Leadership test suspends every effect of Frenzy for the turn."""
    member.raging = not pass_leadership(state, member, RuleId.FRENZY_5, Stat.RESTRAINT_TEST)


@rule
def prey_of(state: State, member: Unit) -> int:
    """FRENZY-1: the nearest enemy that it sees and can reach."""
    body = body_of(state, member)
    if body.contacts or body.broken or held_down(state, body):
        return NOBODY
    prey, least, inches = NOBODY, FAR, charge_range(state, member)
    for enemy in enemies_of(state, member):
        way = _way_to(state, member, enemy, inches)
        if way < FAR and nearer(state, enemy, way, prey, least) and sees(state, body, enemy):
            prey, least = enemy.id, way
    return prey


@rule
def charge_in_rage(state: State, unit: Unit) -> bool:
    """FRENZY-1: the compulsory charge, if there is one to make."""
    if unit.raging and unit.contacts:  # MELEE-5: a vehicle does not hold it, but its rage does.
        unit.ordered = True
    prey = prey_of(state, unit) if unit.raging else NOBODY
    if prey != NOBODY:
        if unit.characters:
            count(state, RuleId.CHAR_2)
        declare_charge(state, unit, state.units[prey])
    return prey != NOBODY


@rule
def offer_to_send_along(state: State, character: Unit) -> None:
    """CHAR-4: a raging character charges out alone, unless its owner sends the squad along."""
    squad = body_of(state, character)
    if alive(character) and not has_footprint(character) and not squad.ordered and prey_of(state, character) != NOBODY:
        offer(state, Verb.HOLD)
        if can_charge(state, squad, state.units[prey_of(state, character)], charge_range(state, squad)):
            offer(state, Verb.SEND_ALONG)


@rule
def charge_out(state: State, character: Unit, with_squad: bool) -> None:
    squad, prey = body_of(state, character), state.units[prey_of(state, character)]
    count(state, RuleId.CHAR_4)
    if with_squad:
        leave_dazed_behind(state, squad)
        declare_charge(state, squad, prey)
    elif can_leave(state, character, squad) and step_out(state, character, bearing(squad.at, prey.at)):
        declare_charge(state, character, prey)
