"""HATE: grudges."""

from dreadfield.engine.jit.compiler import rule
from dreadfield.engine.model.enums import NOBODY
from dreadfield.engine.model.state import State, Unit
from dreadfield.engine.rules.core.geometry import length
from dreadfield.engine.rules.core.ranks import nearer
from dreadfield.engine.rules.core.units import alive, among, body_of, enemies_of


@rule
def hates(state: State, member: Unit, enemy: Unit) -> bool:
    return state.rules.hatred and among(member.hates, enemy)


@rule
def bears_grudge(state: State, member: Unit) -> bool:
    """HATE-1: an enemy that it hates is still on the table."""
    if member.hates:
        for enemy in enemies_of(state, member):
            if alive(enemy) and hates(state, member, enemy):
                return True
    return False


@rule
def nearest_hated(state: State, unit: Unit) -> int:
    """HATE-3: the footprint of the nearest hated enemy whose place is known."""
    nearest, least = NOBODY, 1e9
    for enemy in enemies_of(state, unit):
        if alive(enemy) and not enemy.hidden and hates(state, unit, enemy):
            body = body_of(state, enemy)
            distance = length(body.at - unit.at) - body.radius
            if nearer(state, body, distance, nearest, least):
                nearest, least = body.id, distance
    return nearest
