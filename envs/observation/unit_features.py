"""Foresight about every unit where it stands: the shots, charges and tests that lie ahead of it.

Without these a move's worth would show only when the dice fall, many decisions later.
"""

from typing import Annotated

from dreadfield.engine.analysis.odds import fire_worth, melee_worth, worth
from dreadfield.engine.analysis.places import AIM, stride
from dreadfield.engine.jit.compiler import Floats, rule
from dreadfield.engine.jit.overlay import overlay_of
from dreadfield.engine.jit.records import Length, Record
from dreadfield.engine.model.enums import Phase
from dreadfield.engine.model.state import MAX_UNITS, State, Unit
from dreadfield.engine.rules.combat.shooting import aim_bonus
from dreadfield.engine.rules.core.action_points import next_charge_range
from dreadfield.engine.rules.core.terrain import sees
from dreadfield.engine.rules.core.units import all_units, among, gap, has_footprint, is_revealed, units_of, within
from dreadfield.engine.rules.movement.charge import charge_chances
from dreadfield.engine.rules.psychology.fear import TERROR, dread_chance, dread_of, in_terror_range
from dreadfield.envs.observation.columns.foresight import Standing
from dreadfield.envs.observation.units import BLOW

_standing_at = overlay_of(Standing)


class Range(Record):
    """What a unit's standing needs that is the same against every enemy."""

    stride: float
    charge: float


class Ranges(Record):
    of: Annotated[list[Range], Length(2 * MAX_UNITS)]


@rule
def _weigh(
    state: State, ours: Standing, theirs: Standing, unit: Unit, own: Range, enemy: Unit, seen: bool, gain: float
) -> None:
    distance = gap(unit, enemy)
    if dread_of(state, unit, enemy) == TERROR and in_terror_range(state, unit, unit.at, enemy):
        ours.terror = (1 - dread_chance(state, unit, enemy)) * worth(state, unit) * 0.01
    if among(unit.contacts, enemy):
        ours.melee += gain
    if unit.broken or unit.engaged:
        return
    ours.shot_later = max(ours.shot_later, fire_worth(state, unit, enemy, max(0.0, distance - own.stride), AIM) * BLOW)
    if seen and not enemy.engaged:
        shot = fire_worth(state, unit, enemy, distance, aim_bonus(state, unit.ap)) * BLOW
        ours.shot, theirs.fire_taken = max(ours.shot, shot), theirs.fire_taken + 0.5 * shot
        if state.phase <= Phase.SHOOTING and unit.ap >= state.rules.shoot_cost and not (unit.has_fired or unit.dazed):
            ours.shot_due = ours.shot
    if seen and not unit.is_vehicle and distance <= own.charge:
        gain = max(0.0, 0.5 * worth(state, enemy) * BLOW if enemy.broken else gain + 0.4)
        gain *= charge_chances(state, unit, enemy)[0]
        ours.charge_later, theirs.charge_threat = max(ours.charge_later, gain), theirs.charge_threat + gain
        ours.charge_due = 0.0 if unit.ordered or state.phase > Phase.MOVEMENT else ours.charge_later


@rule
def fill_standings(state: State, ranges: Ranges, cells: Floats, start: int, slots: int, width: int) -> None:
    """Rows `width` apart in the order of the observation's units, for the side to move, into cells that are zero."""
    for unit in all_units(state):
        if has_footprint(unit):
            ranges.of[unit.id].stride, ranges.of[unit.id].charge = stride(state, unit), next_charge_range(state, unit)
    for unit in units_of(state, state.to_move):
        for enemy in units_of(state, 1 - state.to_move):
            if has_footprint(unit) and is_revealed(enemy):
                ours = _standing_at(cells, start + unit.slot * width)
                theirs = _standing_at(cells, start + (slots + enemy.slot) * width)
                seen, gain, own, other = sees(state, unit, enemy), 0.0, ranges.of[unit.id], ranges.of[enemy.id]
                if seen and within(unit, enemy, max(own.charge, other.charge)):
                    dealt, taken, margin = melee_worth(state, unit, enemy, 1.0 * unit.charged - 1.0 * enemy.charged)
                    gain = (dealt - taken + 4 * margin) * BLOW
                _weigh(state, ours, theirs, unit, own, enemy, seen, gain)
                _weigh(state, theirs, ours, enemy, other, unit, seen and not unit.hidden, -gain)
