"""Planning who may be fielded: the listed units, the pool, and the factions' army lists."""

import cmath
import math

from dreadfield.engine.deal.plan import Plan, Recruit
from dreadfield.engine.inputs.validation import fold
from dreadfield.engine.model.enums import NOBODY, Side
from dreadfield.engine.model.state import MAX_UNITS
from dreadfield.engine.scenario.check.armies import EVERYONE
from dreadfield.engine.scenario.plan.numbering import Numbers, set_span
from dreadfield.engine.scenario.plan.units import set_unit
from dreadfield.engine.scenario.resolve import Entry, Resolved
from dreadfield.engine.scenario.resolve.army_lists import army_lists, price_of
from dreadfield.engine.scenario.schema import Armies, PoolTable, UnitTable


def set_armies(plan: Plan, resolved: Resolved, numbers: Numbers) -> None:
    file, entries = resolved.file, resolved.entries
    plan.recruit_starts[:] = [0, len(file.red), len(file.red) + len(file.blue), len(entries)]
    for recruit, entry in zip(plan.recruits, entries, strict=False):
        set_unit(recruit.unit, entry, plan.start, numbers)
        _set_recruit(recruit, entry, resolved, numbers)
        _set_grudges(recruit, entry, resolved, numbers)
    names = [
        (getattr(each.table, "name", None) or each.table.profile, each.table.model_dump_json()) for each in entries
    ]
    for rank, number in enumerate(sorted(range(len(names)), key=names.__getitem__)):
        plan.recruits[number].unit.rank = rank
    drawn = [0, 0]
    if armies := file.armies:
        plan.points, plan.mirrored_armies = armies.points, armies.mirrored
        drawn = _set_factions(plan, resolved, armies, numbers) if armies.factions else _set_pool(plan, resolved, armies)
    plan.unit_slots = max(len(file.red) + drawn[Side.RED], len(file.blue) + drawn[Side.BLUE])


def _set_pool(plan: Plan, resolved: Resolved, armies: Armies) -> list[int]:
    """Returns the most units that each side may draw."""
    plan.vehicle_chance, plan.psychic_chance = armies.vehicle_chance, armies.psychic_chance
    if armies.mirrored and any(entry.profile.psi_level for entry, _ in resolved.listed(Side.BLUE)):
        plan.psychic_chance = 0
    set_span(plan.drawn_units, armies.units)
    return [armies.units[1]] * 2


def _set_factions(plan: Plan, resolved: Resolved, armies: Armies, numbers: Numbers) -> list[int]:
    """Returns the most units that each side may draw."""
    drawn = [0, 0]
    for army, given in zip(plan.army_lists, army_lists(resolved), strict=False):
        plan.army_list_starts[given.side + 1 :] += 1  # type: ignore[arg-type]
        army.faction, army.psychics = armies.factions.index(given.faction), given.psychics
        set_span(army.units, (given.units[0], given.most_units(armies.points)))
        drawn[given.side] = max(drawn[given.side], int(army.units.most))
        army.line_count = len(given.lines)
        for line, each in zip(army.lines, given.lines, strict=False):
            line.profile, line.cheapest = numbers.profiles[each.key], each.cheapest
            line.first, line.end = each.first, each.first + len(each.entries)
            set_span(line.copies, (each.least, each.most))
    return [drawn[Side.RED]] * 2 if armies.mirrored else drawn


def _set_recruit(recruit: Recruit, entry: Entry, resolved: Resolved, numbers: Numbers) -> None:
    unit, table, profile = recruit.unit, entry.table, entry.profile
    set_span(recruit.models, profile.models)
    set_span(recruit.leadership, profile.leadership)
    set_span(recruit.psi_level, profile.psi_level or (0, 0))
    recruit.base_radius, recruit.profile = profile.base, numbers.profiles[table.profile]
    recruit.model_points, recruit.other_points = profile.points, price_of(entry, 0)
    recruit.hidden, recruit.joined = table.hidden, NOBODY
    if isinstance(table, PoolTable):
        recruit.weight, recruit.joins = table.weight, table.joins
        recruit.sides = 0b11 if entry.side is None else 1 << entry.side
        return
    unit.general, recruit.placed = table.general, table.at is not None
    unit.at, recruit.spread = complex(*table.at or (0, 0)), complex(*table.spread)
    if table.facing is not None:
        heading = cmath.rect(1, math.radians(table.facing))
        unit.facing = complex(round(heading.real, 12), round(heading.imag, 12))
    if table.joined:
        friends = resolved.file.red if entry.side == Side.RED else resolved.file.blue
        recruit.joined = [fold(friend.name) for friend in friends].index(fold(table.joined))


def _set_grudges(recruit: Recruit, entry: Entry, resolved: Resolved, numbers: Numbers) -> None:
    """Hatred is the whole unit's, whichever of its models brings it."""
    foes = resolved.file.blue if entry.side == Side.RED else resolved.file.red
    names = [fold(foe.name) for foe in foes] if isinstance(entry.table, UnitTable) else []
    for hated in {fold(name) for kind in entry.kinds for name in kind.profile.hates}:
        if hated in names:
            recruit.unit.hates |= 1 << names.index(hated)
        elif hated in (EVERYONE, "red", "blue"):
            recruit.unit.hates |= (1 << MAX_UNITS) - 1
        else:
            for key in numbers.profiles.keys() & resolved.profiles_called(hated):
                recruit.hated_profiles |= 1 << numbers.profiles[key]
