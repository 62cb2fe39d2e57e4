"""MOVE-5: hiding, and being found."""

from dreadfield.engine.jit.compiler import rule
from dreadfield.engine.model.enums import NOBODY, NOWHERE, Cover
from dreadfield.engine.model.event_kinds import EventKind
from dreadfield.engine.model.rule_ids import RuleId
from dreadfield.engine.model.state import State, Unit
from dreadfield.engine.rules.core.kinds import kind_at, kind_count, present
from dreadfield.engine.rules.core.log import log_event
from dreadfield.engine.rules.core.modifiers import initiative
from dreadfield.engine.rules.core.units import body_of, enemies_of, has_footprint, is_revealed, party, within
from dreadfield.engine.rules.movement.pathfinding import FAR, distance_near

FIRST_STEP = 1e-3
"""What halts a unit at the very start of its route lets it go this far, or it would never meet the cause."""


@rule
def can_hide(state: State, unit: Unit) -> bool:
    """MOVE-5: in cover, with no enemy within 8"."""
    if unit.hidden or unit.cover == Cover.NONE:
        return False
    for enemy in enemies_of(state, unit):
        if is_revealed(enemy) and within(unit, enemy, state.rules.hide_distance):
            return False
    return True


@rule
def conceal(state: State, unit: Unit, hidden: bool) -> None:
    state.anyone_hidden |= hidden
    for member in party(state, unit):
        if member.host == unit.id:
            member.hidden = hidden


@rule
def hide(state: State, unit: Unit) -> None:
    unit.last_seen = unit.at
    conceal(state, unit, True)


@rule
def reveal(state: State, member: Unit, rule_id: RuleId = RuleId.MOVE_5, finder: int = NOBODY) -> None:
    if member.hidden:
        body = body_of(state, member)
        conceal(state, body, False)
        log_event(state, rule_id, EventKind.REVEALED, body.id, finder)


@rule
def _alertness(state: State, unit: Unit) -> float:
    """MOVE-5: a unit notices hidden enemies within its Initiative in inches, and always before it bumps them."""
    keenest = state.rules.standoff
    for member in party(state, unit):
        for number in range(kind_count(member) if member.host == unit.id else 0):
            if present(member, number):
                keenest = max(keenest, initiative(state, kind_at(member, number)))
    return keenest


@rule
def _lurks(enemy: Unit) -> bool:
    """SITE-2: walls keep a unit hidden from passers-by."""
    return enemy.hidden and has_footprint(enemy) and enemy.building == NOWHERE


@rule
def distance_to_ambush(state: State, unit: Unit) -> float:
    """MOVE-5: how far along its route the unit will notice a hidden enemy, and halt. A flyer does not."""
    nearest = FAR
    if state.anyone_hidden and not state.route.airborne:
        for enemy in enemies_of(state, unit):
            if _lurks(enemy):
                noticing = unit.radius + enemy.radius + _alertness(state, unit)
                nearest = min(nearest, distance_near(state.route, enemy.at, noticing))
    return max(nearest, FIRST_STEP)


@rule
def notice_hidden(state: State, unit: Unit) -> None:
    if state.anyone_hidden:
        for enemy in enemies_of(state, unit):
            if _lurks(enemy) and within(unit, enemy, _alertness(state, unit) + 0.01):
                reveal(state, enemy, RuleId.MOVE_5, NOBODY if unit.hidden else unit.id)
