"""MOVE-2 and MOVE-3: a charge, from its declaration to contact."""

import math

from dreadfield.engine.jit.compiler import rule
from dreadfield.engine.model.enums import NOWHERE, Arc, Fate, Harm, Moment, Step
from dreadfield.engine.model.event_kinds import EventKind
from dreadfield.engine.model.rule_ids import RuleId
from dreadfield.engine.model.state import State, Unit
from dreadfield.engine.model.verbs import Verb
from dreadfield.engine.rules.combat.casualties import remove_party
from dreadfield.engine.rules.combat.shooting import shoot, volley_reach
from dreadfield.engine.rules.core.action_points import ALL, charge_range, spend
from dreadfield.engine.rules.core.chances import d6s_chance
from dreadfield.engine.rules.core.contact import engage
from dreadfield.engine.rules.core.geometry import HAIR, bearing
from dreadfield.engine.rules.core.log import count, log_event, log_remark
from dreadfield.engine.rules.core.modifiers import move, stop_supposing, suppose_charging
from dreadfield.engine.rules.core.stack import offer, push
from dreadfield.engine.rules.core.terrain import sees
from dreadfield.engine.rules.core.units import (
    among,
    arc_toward,
    has_footprint,
    headcount,
    is_revealed,
    unbreakable,
    within,
)
from dreadfield.engine.rules.house.grants import review_charging_grants, review_grants
from dreadfield.engine.rules.house.moments import note_shared_moment
from dreadfield.engine.rules.movement.hiding import reveal
from dreadfield.engine.rules.movement.movement import arrive, draw_fire, move_toward
from dreadfield.engine.rules.movement.pathfinding import plan_contact
from dreadfield.engine.rules.psychology.fear import dread_chance, face_dread
from dreadfield.engine.rules.psychology.flight import flee, flight_dice, rooted, rout
from dreadfield.engine.rules.psychology.panic import outflanked, take_panic_test


@rule
def open_to_charge(unit: Unit, target: Unit, inches: float) -> bool:
    """MOVE-2: all that can be told without finding the path. SITE-2: a door may be nearer than the garrison."""
    if not (within(unit, target, inches) or unit.building != NOWHERE or target.building != NOWHERE):
        return False
    return is_revealed(target) and not target.asleep and inches > 0 and not among(unit.contacts, target)


@rule
def can_charge(state: State, unit: Unit, target: Unit, inches: float) -> bool:
    """MOVE-2: the target must be seen, and within charge range along the path."""
    if not open_to_charge(unit, target, inches):
        return False
    return sees(state, unit, target) and plan_contact(state, unit, target, inches)


@rule
def charge_chances(state: State, unit: Unit, target: Unit) -> tuple[float, float]:
    """MOVE-2: the chances that the charger, and then its target, pass their tests for Fear or Terror."""
    before = suppose_charging(state, unit)
    review_charging_grants(state)
    chances = dread_chance(state, unit, target), dread_chance(state, target, unit)
    stop_supposing(state, unit, before)
    review_charging_grants(state)
    return chances


@rule
def caught_chance(state: State, target: Unit, spare: float) -> float:
    """MOVE-3: the chance that it flees too short a way over open ground, from a charger with inches to spare."""
    broken, target.broken = target.broken, True
    dice = 0 if rooted(state, target) else flight_dice(state, target)
    target.broken = broken
    return 1 - d6s_chance(dice, math.floor(spare + HAIR) + 1)


@rule
def declare_charge(state: State, unit: Unit, target: Unit) -> None:
    """MOVE-2: first the charger's own test for Terror or Fear."""
    reveal(state, unit)
    unit.charged, unit.ordered, unit.overwatch = True, True, False
    log_event(state, RuleId.MOVE_2, EventKind.CHARGES, unit.id, target.id)
    push(state, Step.CHARGE_DECLARED, unit.id, target.id)
    review_grants(state)
    face_dread(state, unit, target, RuleId.FEAR_2)


@rule
def frighten_target(state: State, charger: Unit, target: Unit) -> None:
    """MOVE-2: then the target's. MOVE-3: a target that is Broken already just flees."""
    if not (has_footprint(charger) and charger.charged):
        return
    push(state, Step.CHARGE_HOME, charger.id, target.id)
    if has_footprint(target) and target.broken:
        flee(state, target, charger.id, True)
    elif has_footprint(target):
        push(state, Step.CHARGE_FACED, charger.id, target.id)
        face_dread(state, target, charger, RuleId.FEAR_1)


@rule
def face_charge(state: State, charger: Unit, target: Unit) -> None:
    """MOVE-2: then PANIC-3, and the reaction."""
    if has_footprint(target) and not target.broken:
        push(state, Step.REACT, target.id, charger.id)
        if outflanked(state, target, charger):
            take_panic_test(state, target, RuleId.PANIC_3, charger.id)


@rule
def offer_reactions(state: State, unit: Unit, charger: Unit) -> None:
    """MOVE-3: hold, fire or flee; engaged, Unbreakable and dazed units hold. FEAR-1: a cowed unit may not fire."""
    if has_footprint(unit) and not unit.broken:
        offer(state, Verb.HOLD)
        if not (unit.engaged or unbreakable(unit) or unit.dazed or unit.is_vehicle):
            reach = volley_reach(state, unit, True, charger.id)
            if unit.overwatch and not unit.cowed and reach >= 0 and within(unit, charger, reach):
                offer(state, Verb.FIRE)
            if not (unit.raging or rooted(state, unit)):  # FRENZY-4
                offer(state, Verb.FLEE)


@rule
def react_to_charge(state: State, unit: Unit, charger: Unit, verb: Verb) -> None:
    count(state, RuleId.MOVE_3)
    if verb == Verb.FIRE:
        shoot(state, unit, charger, Harm.DEFENSIVE_FIRE)
    elif verb == Verb.FLEE:
        log_remark(state, RuleId.MOVE_3, EventKind.CHOOSES_FLIGHT, unit.id, charger.id)
        rout(state, unit, charger.id, True)


@rule
def charge_home(state: State, charger: Unit, target: Unit) -> None:
    """MOVE-3: a fleeing target still in range is destroyed. If it escapes, the charger advances one Move."""
    if not (has_footprint(charger) and charger.charged):  # Breaking ends a charge, even if it has rallied since.
        return
    in_range = has_footprint(target) and plan_contact(state, charger, target, charge_range(state, charger))
    arc = arc_toward(target, charger.at) if target.building == NOWHERE else Arc.FRONT
    spend(state, charger, ALL)
    if not (in_range and arrive(state, charger)):
        charger.charged = False
        log_event(state, RuleId.MOVE_2, EventKind.FALLS_SHORT, charger.id, target.id)
        if in_range:
            draw_fire(state, charger)
        else:
            move_toward(state, charger, target.at, move(state, charger))
    elif target.broken:
        charger.charged, target.caught_with = False, headcount(state, target)
        log_event(state, RuleId.MOVE_3, EventKind.CAUGHT, target.id, charger.id)
        note_shared_moment(state, charger, Moment.MODEL_KILLED)
        remove_party(state, target, Fate.KILLED)
    else:
        make_contact(state, charger, target)
        charger.arc = arc if charger.engaged else Arc.FRONT
        log_event(state, RuleId.MOVE_2, EventKind.CONTACT, charger.id, target.id, arc)
        note_shared_moment(state, charger, Moment.CHARGE)


@rule
def make_contact(state: State, unit: Unit, enemy: Unit) -> None:
    """MELEE-1: a Broken unit that is contacted flees again."""
    unit.facing = bearing(unit.at, enemy.at)
    if enemy.broken:
        flee(state, enemy, unit.id, True)
    elif not enemy.asleep:
        engage(state, unit, enemy)
