"""MELEE-4: what the winners do next."""

from dreadfield.engine.jit.compiler import rule
from dreadfield.engine.model.enums import NOBODY, NOWHERE, Cover
from dreadfield.engine.model.event_kinds import EventKind
from dreadfield.engine.model.rule_ids import RuleId
from dreadfield.engine.model.state import State, Unit
from dreadfield.engine.model.verbs import Verb
from dreadfield.engine.rules.core.geometry import bearing, length
from dreadfield.engine.rules.core.log import count, log_event
from dreadfield.engine.rules.core.ranks import nearer, ranked_party
from dreadfield.engine.rules.core.stack import offer, offer_unit
from dreadfield.engine.rules.core.terrain import nearest_cover
from dreadfield.engine.rules.core.units import enemies_of, gap, has_footprint, is_revealed
from dreadfield.engine.rules.movement.characters import leave_dazed_behind, step_out
from dreadfield.engine.rules.movement.charge import make_contact
from dreadfield.engine.rules.movement.movement import plan_move, travel
from dreadfield.engine.rules.movement.pathfinding import distance_to_rough, plan_contact, shut_in
from dreadfield.engine.rules.psychology.flight import rooted
from dreadfield.engine.rules.psychology.hatred import nearest_hated


@rule
def _drawn_to(state: State, unit: Unit) -> int:
    """HATE-3 and FRENZY-3: the enemy that a unit must follow up toward, if any."""
    drawn_to = nearest_hated(state, unit)
    if drawn_to == NOBODY and unit.raging:
        least = 1e9
        for enemy in enemies_of(state, unit):
            distance = length(enemy.at - unit.at) - enemy.radius
            if is_revealed(enemy) and nearer(state, enemy, distance, drawn_to, least):
                drawn_to, least = enemy.id, distance
    return drawn_to


@rule
def offer_follow_ups(state: State, unit: Unit) -> None:
    """MELEE-4: a winner left without an opponent may hold, or move 2" toward an enemy or into cover."""
    if not has_footprint(unit) or unit.margin <= 0 or unit.engaged or unit.broken:
        return
    if unit.dazed or rooted(state, unit) or shut_in(state, unit):
        return
    drawn_to = _drawn_to(state, unit)
    if drawn_to != NOBODY:
        offer_unit(state, Verb.MOVE_AT, state.units[drawn_to])
        return
    offer(state, Verb.HOLD)
    for enemy in enemies_of(state, unit):
        if is_revealed(enemy):
            offer_unit(state, Verb.MOVE_AT, enemy)
    if unit.cover == Cover.NONE and not unit.raging and nearest_cover(state, unit) != NOWHERE:
        offer(state, Verb.TAKE_COVER)


@rule
def follow_up(state: State, unit: Unit, verb: Verb, target: int) -> None:
    """CHAR-4: unless the squad is under a compulsion of its own, its characters obey theirs."""
    if unit.characters and _drawn_to(state, unit) == NOBODY:
        for number in ranked_party(state, unit):
            if state.units[number].host == unit.id and number != unit.id:
                _pursue_alone(state, state.units[number], unit, target if verb == Verb.MOVE_AT else NOBODY)
        if verb != Verb.HOLD:
            leave_dazed_behind(state, unit)
    _move(state, unit, verb, target, state.rules.follow_up_move)


@rule
def _pursue_alone(state: State, character: Unit, squad: Unit, squads_quarry: int) -> None:
    """The step out of the squad is part of the move."""
    quarry = NOBODY if character.dazed else _drawn_to(state, character)
    if quarry == NOBODY or quarry == squads_quarry:
        return
    if step_out(state, character, bearing(squad.at, state.units[quarry].at)):
        count(state, RuleId.CHAR_4)
        stepped = gap(character, squad) + 2 * character.radius
        _move(state, character, Verb.MOVE_AT, quarry, max(0.0, state.rules.follow_up_move - stepped))


@rule
def _move(state: State, unit: Unit, verb: Verb, target: int, inches: float) -> None:
    """MELEE-4: a new contact is fought next turn and is no charge. FRENZY-3: rage never leads into cover."""
    if verb == Verb.TAKE_COVER:
        log_event(state, RuleId.MELEE_4, EventKind.FOLLOWS_UP, unit.id)
        travel(state, unit, plan_move(state, unit, state.sites[nearest_cover(state, unit)].at, inches))
    elif verb == Verb.MOVE_AT and has_footprint(state.units[target]):
        enemy = state.units[target]
        if _drawn_to(state, unit) != NOBODY:
            count(state, RuleId.FRENZY_3 if nearest_hated(state, unit) == NOBODY else RuleId.HATE_3)
        log_event(state, RuleId.MELEE_4, EventKind.FOLLOWS_UP, unit.id, enemy.id)
        reaches = plan_contact(state, unit, enemy, inches)
        way = state.route.length if reaches else plan_move(state, unit, enemy.at, inches)
        allowed = min(way, distance_to_rough(state) - 0.01) if unit.raging and unit.cover == Cover.NONE else way
        if travel(state, unit, allowed) >= way - 1e-3 and reaches:
            make_contact(state, unit, enemy)
