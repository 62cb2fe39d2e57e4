"""Who is in contact with whom."""

from dreadfield.engine.jit.compiler import rule
from dreadfield.engine.model.enums import Arc
from dreadfield.engine.model.state import State, Unit
from dreadfield.engine.rules.core.units import among, arc_toward, enemies_of


@rule
def engage(state: State, unit: Unit, enemy: Unit) -> None:
    unit.contacts |= 1 << enemy.slot
    enemy.contacts |= 1 << unit.slot
    _review(state, unit)
    _review(state, enemy)


@rule
def disengage(state: State, unit: Unit) -> None:
    if unit.contacts:
        for enemy in enemies_of(state, unit):
            if among(unit.contacts, enemy):
                enemy.contacts &= ~(1 << unit.slot)
                _review(state, enemy)
                if not _at_a_flank(state, enemy):
                    enemy.arc = Arc.FRONT
        unit.contacts = 0
        _review(state, unit)


@rule
def _at_a_flank(state: State, unit: Unit) -> bool:
    """MELEE-3: a bonus for a flank or a rear goes with the opponent that it was won against."""
    for enemy in enemies_of(state, unit):
        if among(unit.contacts, enemy) and enemy.engaged and arc_toward(enemy, unit.at) != Arc.FRONT:
            return True
    return False


@rule
def _review(state: State, unit: Unit) -> None:
    """MELEE-5: contact with a vehicle holds neither unit in melee."""
    unit.fought &= unit.contacts
    unit.engaged = False
    for enemy in enemies_of(state, unit):
        if among(unit.contacts, enemy) and not enemy.is_vehicle and not unit.is_vehicle:
            unit.engaged, unit.overwatch = True, False
    if not unit.engaged:
        unit.arc = Arc.FRONT
