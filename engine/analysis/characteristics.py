"""How each model's numbers differ, just now, from those of its profile."""

from dreadfield.engine.jit.compiler import FloatRows, Floats, kernel, rule
from dreadfield.engine.model.enums import Stat
from dreadfield.engine.model.state import MAX_KINDS, Kind, State, Unit
from dreadfield.engine.rules.combat.duels import fighting_skill
from dreadfield.engine.rules.core.action_points import allowance
from dreadfield.engine.rules.core.kinds import kind_at, kind_count
from dreadfield.engine.rules.core.modifiers import attacks, bonus, initiative, strength, toughness
from dreadfield.engine.rules.core.units import alive, all_units
from dreadfield.engine.rules.vehicles.driving import tactical_speed

STATS = len(Stat)


@kernel
def fill_changes(state: State, changes: FloatRows) -> None:
    """MAX_KINDS rows for each unit, and a column for each Stat. What counts only against some foes is left out."""
    for unit in all_units(state):
        for number in range(kind_count(unit) if alive(unit) else 0):
            _fill_row(state, unit, kind_at(unit, number), changes[unit.id * MAX_KINDS + number])


@rule
def _fill_row(state: State, unit: Unit, kind: Kind, row: Floats) -> None:
    for stat in range(STATS):
        row[stat] = bonus(state, kind, stat)  # type: ignore[arg-type]
    row[Stat.WEAPON_SKILL] = fighting_skill(state, kind) - kind.weapon_skill
    row[Stat.STRENGTH] = strength(state, kind) - kind.strength
    row[Stat.TOUGHNESS] = toughness(state, kind) - kind.toughness
    row[Stat.INITIATIVE] = initiative(state, kind) - kind.initiative
    row[Stat.ATTACKS] = attacks(state, kind) - kind.attacks
    points = min(allowance(state, unit), state.rules.fog_action_points) if unit.fogged else allowance(state, unit)
    row[Stat.ACTION_POINTS] = points - kind.action_points
    if unit.is_vehicle:
        row[Stat.MOVE] = tactical_speed(state, unit) - kind.move
