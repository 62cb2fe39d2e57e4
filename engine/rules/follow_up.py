"""MELEE-4: what the winners do next."""

from dreadfield.engine.compiler import rule
from dreadfield.engine.rule_ids import RuleId
from dreadfield.engine.rules.charge import make_contact
from dreadfield.engine.rules.geometry import length
from dreadfield.engine.rules.hatred import nearest_hated
from dreadfield.engine.rules.log import count, tell
from dreadfield.engine.rules.movement import plan_move, travel
from dreadfield.engine.rules.routes import distance_to_rough, plan_contact, shut_in
from dreadfield.engine.rules.stack import offer, offer_unit
from dreadfield.engine.rules.terrain import nearest_cover
from dreadfield.engine.rules.units import enemies_of, held_down, shows, stands
from dreadfield.engine.says import Say
from dreadfield.engine.state import State, Unit
from dreadfield.engine.terms import NOBODY, NOWHERE, Cover
from dreadfield.engine.verbs import Verb


@rule
def _drawn_to(state: State, unit: Unit) -> int:
    """HATE-3 and FRENZY-3: the enemy that a unit must follow up toward, if any."""
    drawn_to = nearest_hated(state, unit)
    if drawn_to == NOBODY and unit.raging:
        least = 1e9
        for enemy in enemies_of(state, unit):
            if shows(enemy) and length(enemy.at - unit.at) - enemy.radius < least:
                drawn_to, least = enemy.id, length(enemy.at - unit.at) - enemy.radius
    return drawn_to


@rule
def offer_follow_ups(state: State, unit: Unit) -> None:
    """MELEE-4: a winner left without an opponent may hold, or move 2" toward an enemy or into cover."""
    if not stands(unit) or unit.margin <= 0 or unit.engaged or unit.broken:
        return
    if held_down(state, unit) or shut_in(state, unit):
        return
    drawn_to = _drawn_to(state, unit)
    if drawn_to != NOBODY:
        offer_unit(state, Verb.MOVE_AT, state.units[drawn_to])
        return
    offer(state, Verb.HOLD)
    for enemy in enemies_of(state, unit):
        if shows(enemy):
            offer_unit(state, Verb.MOVE_AT, enemy)
    if unit.cover == Cover.NONE and not unit.raging and nearest_cover(state, unit) != NOWHERE:
        offer(state, Verb.TAKE_COVER)


@rule
def follow_up(state: State, unit: Unit, verb: Verb, target: int) -> None:
    """MELEE-4: a new contact is fought next turn and is no charge. FRENZY-3: rage never leads into cover."""
    inches = state.rules.follow_up_move
    if verb == Verb.TAKE_COVER:
        tell(state, RuleId.MELEE_4, Say.FOLLOWS_UP, unit.id)
        travel(state, unit, plan_move(state, unit, state.sites[nearest_cover(state, unit)].at, inches))
    elif verb == Verb.MOVE_AT:
        enemy = state.units[target]
        if _drawn_to(state, unit) != NOBODY:
            count(state, RuleId.FRENZY_3 if nearest_hated(state, unit) == NOBODY else RuleId.HATE_3)
        tell(state, RuleId.MELEE_4, Say.FOLLOWS_UP, unit.id, enemy.id)
        reaches = plan_contact(state, unit, enemy, inches)
        way = state.route.length if reaches else plan_move(state, unit, enemy.at, inches)
        allowed = min(way, distance_to_rough(state) - 0.01) if unit.raging and unit.cover == Cover.NONE else way
        if travel(state, unit, allowed) >= way - 1e-3 and reaches:
            make_contact(state, unit, enemy)
