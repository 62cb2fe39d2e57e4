"""CORE-7: action points."""

from dreadfield.engine.jit.compiler import rule
from dreadfield.engine.model.enums import Phase, Stat
from dreadfield.engine.model.state import State, Unit
from dreadfield.engine.rules.core.kinds import kind_at, kind_count, present
from dreadfield.engine.rules.core.modifiers import bonus, move, stop_supposing, suppose_charging
from dreadfield.engine.rules.core.units import party

ALL = 99


@rule
def allowance(state: State, member: Unit, turns_ahead: int = 0) -> int:
    """CORE-7: a Shaken unit has 3 action points. PSI-POWER: so has a drained psychic."""
    points = ALL
    for number in range(kind_count(member)):
        if present(member, number):
            kind = kind_at(member, number)
            points = min(points, max(0, kind.action_points + bonus(state, kind, Stat.ACTION_POINTS)))
    if member.shaken:
        points = min(points, state.rules.shaken_action_points)
    if member.drained_until >= state.turn + turns_ahead:
        points = min(points, state.rules.drained_action_points)
    return points


@rule
def action_points(state: State, unit: Unit) -> int:
    """CHAR-1: a squad moves on the fewest action points in it."""
    fewest = unit.ap
    if unit.characters:
        for member in party(state, unit):
            if member.host == unit.id:
                fewest = min(fewest, member.ap)
    return fewest


@rule
def spend(state: State, unit: Unit, points: int) -> None:
    for member in party(state, unit):
        if member.host == unit.id:
            member.ap = max(0, member.ap - points)


@rule
def _charge_range_on(state: State, unit: Unit, points: int) -> float:
    before = suppose_charging(state, unit)
    inches = move(state, unit) * min(points * state.rules.charge_moves_per_action_point, state.rules.charge_moves)
    stop_supposing(state, unit, before)
    return inches


@rule
def charge_range(state: State, unit: Unit) -> float:
    """MOVE-2: half Move for each action point, at most twice Move."""
    return _charge_range_on(state, unit, action_points(state, unit))


@rule
def _swap_shaken(state: State, unit: Unit) -> None:
    for member in party(state, unit):
        if member.host == unit.id:
            member.shaken, member.shaken_next = member.shaken_next, member.shaken


@rule
def later_charge_range(state: State, unit: Unit) -> float:
    """MOVE-2: its charge range next turn, as things stand. For a moment, modifiers see it as it will be then."""
    moved, charged, fewest = unit.moved, unit.charged, ALL
    unit.moved = unit.charged = False
    _swap_shaken(state, unit)
    for member in party(state, unit):
        if member.host == unit.id:
            fewest = min(fewest, allowance(state, member, 1))
    inches = _charge_range_on(state, unit, fewest)
    _swap_shaken(state, unit)
    unit.moved, unit.charged = moved, charged
    return inches


@rule
def next_charge_range(state: State, unit: Unit) -> float:
    """MOVE-2: its charge range at its next order: this turn's if that is still to come, or else next turn's."""
    if unit.ordered or state.phase > Phase.MOVEMENT:
        return later_charge_range(state, unit)
    return charge_range(state, unit)


@rule
def shake(state: State, unit: Unit) -> None:
    """It will be Shaken next turn. COMMAND-3: a crew loses its vox link."""
    for member in party(state, unit):
        if member.host == unit.id:
            member.shaken_next = True
    unit.vehicle.vox = False
