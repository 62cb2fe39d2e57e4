"""The last stage: what only dealing can tell, whether units find room and armies their points."""

from dreadfield.engine.deal.army_lists import LEAST_SHARE, find_sure_draw
from dreadfield.engine.deal.deal import deal
from dreadfield.engine.deal.muster import TOLERANCE
from dreadfield.engine.deal.plan import NO_SEED, Plan
from dreadfield.engine.inputs.errors import InputError, require
from dreadfield.engine.jit.records import new
from dreadfield.engine.model.enums import NOBODY, Ground, Side
from dreadfield.engine.model.state import State, Unit
from dreadfield.engine.rules.core.geometry import HAIR, length, outside_box
from dreadfield.engine.rules.core.kinds import full_cost
from dreadfield.engine.rules.core.terrain import off_table, sites_of
from dreadfield.engine.rules.core.units import all_units, has_footprint, units_of
from dreadfield.engine.scenario.resolve import Resolved
from dreadfield.engine.scenario.resolve.army_lists import army_lists

_TRIALS = 4
"""So many deals must succeed, before three times as many have failed."""


def try_out(plan: Plan, resolved: Resolved) -> None:
    """Refuse a plan that seldom deals well, and give any other its sure seed."""
    state, good, seed = new(State), list[int](), 0
    plan.sure_seed = NO_SEED
    _try_army_lists(state, plan, resolved)
    while len(good) < _TRIALS:
        if (homeless := deal(state, plan, seed)) == NOBODY:
            _check_points(state, plan)
            good.append(seed)
        elif seed - len(good) >= 3 * _TRIALS:
            raise _why_homeless(state, plan, [entry.where for entry in resolved.entries], state.units[homeless])
        seed += 1
    plan.sure_seed = good[0]


def _try_army_lists(state: State, plan: Plan, resolved: Resolved) -> None:
    for army, given in zip(plan.army_lists, army_lists(resolved), strict=False):
        cause = (
            f"no army of {resolved.file.factions[given.faction]} within its limits was found to cost from "
            f"{LEAST_SHARE * plan.points:g} to {plan.points}; change the points, raise an in_army, "
            "or give its squads a range such as models = [5, 12]"
        )
        require(find_sure_draw(state, plan, army), "armies.points", cause)


def _check_points(state: State, plan: Plan) -> None:
    for side in Side if plan.drawn_units.most else ():
        drawn = [unit for unit in units_of(state, side) if unit.recruit >= plan.recruit_starts[2]]
        cost = sum(full_cost(unit, unit.models) for unit in drawn)
        if abs(cost - int(plan.points)) > TOLERANCE * plan.points:
            raise InputError(
                f"the nearest army that {side.label} could draw costs {cost:g}, not {plan.points}; "
                "change the points or the units, or give the pool's squads a range such as models = [5, 12]",
                "armies.points",
            )


def _why_homeless(state: State, plan: Plan, keys: list[str], unit: Unit) -> InputError:
    recruit, key, width = plan.recruits[unit.recruit], keys[unit.recruit], f'{2 * unit.radius:.1f}" across'
    if not recruit.placed:
        cure = "enlarge the table, or field fewer units or less terrain"
        return InputError(f"there is no room for the unit, {width}, in its half of the table; {cure} (CORE-2)", key)
    at, obstacle = recruit.unit.at, "something else wherever its spread puts it"
    for other in all_units(state):
        if other.id != unit.id and has_footprint(other) and length(other.at - at) < other.radius + unit.radius - HAIR:
            if other.recruit > unit.recruit:  # Whichever was dealt first, the one to move is the later in the file.
                return _no_room(other, keys[other.recruit], key)
            obstacle = keys[other.recruit]
    for site in sites_of(state, Ground.ROCK, Ground.BUILDING):
        if outside_box(at, site.at, site.half) < unit.radius - HAIR:
            obstacle = f"the {Ground(site.ground).label} at [{site.at.real:g}, {site.at.imag:g}]"
    if off_table(state, at, unit.radius) > HAIR:
        obstacle = "the table's edge"
    return _no_room(unit, key, obstacle)


def _no_room(unit: Unit, key: str, obstacle: str) -> InputError:
    cause = f'there is no room for the unit, {2 * unit.radius:.1f}" across: it overlaps {obstacle}; move it (CORE-2)'
    return InputError(cause, f"{key}.at")
