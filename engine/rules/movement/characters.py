"""CHAR: characters joining and leaving squads."""

from dreadfield.engine.jit.compiler import rule
from dreadfield.engine.jit.records import Point
from dreadfield.engine.model.enums import NOWHERE, Trait
from dreadfield.engine.model.event_kinds import EventKind
from dreadfield.engine.model.rule_ids import RuleId
from dreadfield.engine.model.state import State, Unit
from dreadfield.engine.rules.core.contact import disengage
from dreadfield.engine.rules.core.geometry import bearing, scaled
from dreadfield.engine.rules.core.log import count, log_event
from dreadfield.engine.rules.core.modifiers import move
from dreadfield.engine.rules.core.ranks import ranked_party
from dreadfield.engine.rules.core.units import has, has_footprint, unbreakable, within
from dreadfield.engine.rules.movement.hiding import reveal
from dreadfield.engine.rules.movement.movement import put, room_beside, vacate
from dreadfield.engine.rules.movement.pathfinding import going, plan_route, shut_in, start_of


@rule
def may_join(state: State, character: Unit, squad: Unit) -> bool:
    """CHAR-8: only Unbreakable characters join an Unbreakable unit, and none joins a swarm."""
    if not has(character, Trait.CHARACTER) or squad.full_models == 1 or has(squad, Trait.SWARM):
        return False
    if character.radius > squad.radius:  # It may inherit the squad's ground, so it must fit there.
        return False
    return not unbreakable(squad) or unbreakable(character) or state.rules.anyone_joins_unbreakable


@rule
def plan_join(state: State, character: Unit, squad: Unit) -> bool:
    """CHAR-1: a character may join a friendly squad that it can reach with one move."""
    if not has_footprint(squad) or squad.broken or squad.engaged or squad.asleep or squad.building != NOWHERE:
        return False
    inches = move(state, character) + 1e-3
    if not may_join(state, character, squad) or not (within(character, squad, inches) or character.building != NOWHERE):
        return False
    edge = squad.at + scaled(bearing(squad.at, start_of(state, character)), squad.radius + character.radius)
    return plan_route(state, character, edge, inches, 0.0) and going(state, inches) >= state.route.length


@rule
def attach(state: State, character: Unit, squad: Unit) -> None:
    disengage(state, character)
    vacate(state, character)
    character.host, character.overwatch, character.hidden = squad.id, False, squad.hidden
    character.at, character.facing, character.cover = squad.at, squad.facing, squad.cover
    squad.characters += 1
    count(state, RuleId.CHAR_1)


@rule
def can_leave(state: State, character: Unit, squad: Unit) -> bool:
    """CHAR-1: one that has failed Stupidity stays put in the squad, as does one that has had its order."""
    free = not (character.dazed or character.ordered or character.stunned or shut_in(state, squad))
    return free and room_beside(state, character, squad, squad.facing, False) != 0


@rule
def step_out(state: State, character: Unit, heading: Point) -> bool:
    """CHAR-1: the character takes a footprint of its own beside the squad, if there is room."""
    squad = state.units[character.host]
    spot = room_beside(state, character, squad, heading, True)
    if spot == 0:
        return False
    reveal(state, squad)
    character.host, character.moved = character.id, True
    character.broken, character.broke_on, character.terrified = squad.broken, squad.broke_on, squad.terrified
    character.has_fired |= squad.has_fired
    squad.characters -= 1
    put(state, character, spot, heading)
    log_event(state, RuleId.CHAR_1, EventKind.LEAVES, character.id, squad.id)
    return True


@rule
def leave_dazed_behind(state: State, squad: Unit) -> None:
    """STUPID-3: a dazed character goes along with no move that its squad chooses to make."""
    for number in ranked_party(state, squad):
        character = state.units[number]
        if character.host == squad.id and character.id != squad.id and character.dazed:
            step_out(state, character, -squad.facing)
