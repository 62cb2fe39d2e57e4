"""CORE-7: action points."""

from dreadfield.engine.jit.compiler import rule
from dreadfield.engine.model.enums import Stat
from dreadfield.engine.model.state import State, Unit
from dreadfield.engine.rules.core.modifiers import bonus, move
from dreadfield.engine.rules.core.units import party

ALL = 99


@rule
def allowance(state: State, member: Unit) -> int:
    """CORE-7: a Shaken unit has 3 action points. PSI-POWER: so has a drained psychic."""
    points = max(0, member.action_points + bonus(state, member, Stat.ACTION_POINTS))
    if member.shaken:
        points = min(points, state.rules.shaken_action_points)
    if member.drained_until >= state.turn:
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
def charge_range(state: State, unit: Unit) -> float:
    """MOVE-2: half Move for each action point, at most twice Move."""
    moves = action_points(state, unit) * state.rules.charge_moves_per_action_point
    return move(state, unit) * min(moves, state.rules.charge_moves)


@rule
def shake(state: State, unit: Unit) -> None:
    """It will be Shaken next turn. COMMAND-3: a crew loses its vox link."""
    for member in party(state, unit):
        if member.host == unit.id:
            member.shaken_next = True
    unit.vehicle.vox = False
