"""BREAK: running away, and rallying."""

from dreadfield.engine.jit.compiler import rule
from dreadfield.engine.jit.records import Point
from dreadfield.engine.model.enums import NOBODY, NOWHERE, Cover, Fate, Moment, Side, Stat, Trait
from dreadfield.engine.model.event_kinds import EventKind
from dreadfield.engine.model.rule_ids import RuleId
from dreadfield.engine.model.state import State, Unit
from dreadfield.engine.rules.combat.casualties import remove_party
from dreadfield.engine.rules.core.action_points import shake
from dreadfield.engine.rules.core.contact import disengage
from dreadfield.engine.rules.core.dice import pick_up_dice, roll_sum
from dreadfield.engine.rules.core.geometry import bearing, length, scaled
from dreadfield.engine.rules.core.log import count, log_event
from dreadfield.engine.rules.core.modifiers import move
from dreadfield.engine.rules.core.terrain import off_table, overlap
from dreadfield.engine.rules.core.units import has, headcount, held_down, party, unbreakable
from dreadfield.engine.rules.house.moments import note_shared_moment
from dreadfield.engine.rules.movement.hiding import distance_to_ambush, reveal
from dreadfield.engine.rules.movement.mines import next_minefield
from dreadfield.engine.rules.movement.movement import travel
from dreadfield.engine.rules.movement.pathfinding import along, last_room, plan_route, shut_in, start_of
from dreadfield.engine.rules.psychology.hatred import bears_grudge
from dreadfield.engine.rules.psychology.leadership import pass_leadership

_SWERVES = (1 + 0j, 0.6 + 0.8j, 0.6 - 0.8j, -0.28 + 0.96j, -0.28 - 0.96j)
_OVERRUN = 6.0
"""How much farther a fleeing unit may go to get clear of the friends that it runs through."""


@rule
def rout(state: State, unit: Unit, threat: int = NOBODY, charged: bool = False) -> None:
    """BREAK-1: the unit is Broken, and flees at once. FRENZY-6: Broken in melee, it loses Frenzy for good."""
    reveal(state, unit)
    for member in party(state, unit):
        if member.host == unit.id:
            member.raging = False
            if unit.engaged and has(member, Trait.FRENZY) and state.rules.frenzy:
                member.traits, member.lost_frenzy = member.traits & ~(1 << Trait.FRENZY), True
                log_event(state, RuleId.FRENZY_6, EventKind.CALMS, member.id)
    unit.broken, unit.broke_on, unit.overwatch, unit.charged = True, state.turn, False, False
    note_shared_moment(state, unit, Moment.BROKEN)
    flee(state, unit, threat, charged or unit.engaged)


@rule
def flight_dice(state: State, unit: Unit) -> int:
    """BREAK-1: how many D6 inches a Broken unit runs."""
    return state.rules.fast_flee_dice if move(state, unit) > state.rules.fast_move else state.rules.flee_dice


@rule
def rooted(state: State, unit: Unit) -> bool:
    """BREAK-1 and MELEE-4: it is held down or has no Move, so not even flight or a follow-up shifts it."""
    return held_down(state, unit) or move(state, unit) <= 0


@rule
def flee_on(state: State, unit: Unit) -> None:
    """BREAK-1: once in each turn after it broke."""
    if unit.broken and unit.broke_on < state.turn:
        flee(state, unit, NOBODY, False)


@rule
def flee(state: State, unit: Unit, threat: int, pressed: bool) -> None:
    """BREAK-1: run from the threat, or else homeward. In cover a unit cowers, unless something drives it out."""
    safe = unit.cover != Cover.NONE and not pressed and not unit.terrified and big_enough_to_rally(state, unit)
    disengage(state, unit)
    pick_up_dice(state)
    if safe or rooted(state, unit):
        log_event(state, RuleId.BREAK_1, EventKind.COWERS, unit.id)
        return
    inches = roll_sum(state, flight_dice(state, unit), 6)
    log_event(state, RuleId.BREAK_1, EventKind.FLEES, unit.id, threat, inches)
    for member in party(state, unit):
        if member.host == unit.id and member.id != unit.id:
            count(state, RuleId.CHAR_7 if unbreakable(member) else RuleId.CHAR_2)
    away = (-1j if unit.side == Side.RED else 1j) if threat == NOBODY else bearing(state.units[threat].at, unit.at)
    if inches == 0:
        return
    if not shut_in(state, unit) and not (unit.building != NOWHERE and _door_blocked(state, unit)):
        for swerve in _SWERVES:
            if _run(state, unit, away * swerve, inches):
                return
    log_event(state, RuleId.BREAK_1, EventKind.TRAPPED, unit.id)
    remove_party(state, unit, Fate.KILLED)


@rule
def _door_blocked(state: State, unit: Unit) -> bool:
    doorway = start_of(state, unit)
    for other in state.units[state.unit_starts[1 - unit.side] : state.unit_starts[2 - unit.side]]:
        if (
            other.host == other.id
            and other.building == NOWHERE
            and length(other.at - doorway) < other.radius + unit.radius
        ):
            return True
    return False


@rule
def _run(state: State, unit: Unit, heading: Point, inches: float) -> bool:
    """Flee one way, through friends and round the rest. False if that way is shut."""
    route = state.route
    plan_route(state, unit, start_of(state, unit) + scaled(heading, inches + 24), inches + _OVERRUN, 0.0)
    inches = min(inches, route.length)
    halt = min(next_minefield(state, unit, True)[0], distance_to_ambush(state, unit))
    limit = min(inches + _OVERRUN, route.length)
    while inches < limit and off_table(state, along(route, inches)[0], unit.radius) <= 0:
        depth = overlap(state, unit, along(route, inches)[0], True)
        if depth == 0:
            break
        inches = min(limit, inches + max(depth + 0.01, 0.1))
    if inches < halt and off_table(state, along(route, inches)[0], unit.radius) > 0:
        if state.rules.edge_halts_flight and unit.broke_on == state.turn:
            travel(state, unit, inches)
        else:
            log_event(state, RuleId.BREAK_1, EventKind.LEAVES_TABLE, unit.id)
            remove_party(state, unit, Fate.FLED)
        return True
    if last_room(state, unit, inches, True) < 0.5:
        return False
    travel(state, unit, inches)
    return True


@rule
def big_enough_to_rally(state: State, unit: Unit) -> bool:
    return headcount(state, unit) >= state.rules.rally_share * (unit.full_models + unit.characters)


@rule
def rally(state: State, unit: Unit) -> None:
    unit.broken = unit.terrified = False
    shake(state, unit)
    log_event(state, RuleId.BREAK_2, EventKind.RALLIES, unit.id)
    note_shared_moment(state, unit, Moment.RALLIED)


@rule
def try_to_rally(state: State, unit: Unit) -> None:
    """BREAK-2: a unit Broken before this turn, with a quarter of its models, tests. It rallies Shaken."""
    if unit.broken and unit.broke_on < state.turn and not unit.asleep and big_enough_to_rally(state, unit):
        if bears_grudge(state, unit):
            count(state, RuleId.HATE_1)
        if pass_leadership(state, unit, RuleId.BREAK_2, Stat.RALLY_TEST):
            rally(state, unit)
    if state.rules.rally_before_flight:
        flee_on(state, unit)
