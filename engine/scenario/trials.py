"""What only dealing can tell of a scenario: whether its units find room, and its armies their points."""

from dreadfield.engine.deal.deal import deal
from dreadfield.engine.deal.muster import TOLERANCE
from dreadfield.engine.deal.plan import NO_SEED, Plan
from dreadfield.engine.inputs.errors import InputError
from dreadfield.engine.jit.records import new
from dreadfield.engine.model.enums import NOBODY, Ground, Side
from dreadfield.engine.model.state import State, Unit
from dreadfield.engine.rules.core.geometry import HAIR, length, outside_box
from dreadfield.engine.rules.core.kinds import full_cost
from dreadfield.engine.rules.core.terrain import off_table, sites_of
from dreadfield.engine.rules.core.units import all_units, has_footprint, units_of
from dreadfield.engine.scenario.schema import ScenarioFile

_TRIALS = 4
"""So many deals must succeed, before three times as many have failed."""


def try_out(plan: Plan, file: ScenarioFile) -> None:
    """Refuse a plan that seldom deals well, and give any other its sure seed."""
    state, good, seed = new(State), list[int](), 0
    plan.sure_seed = NO_SEED
    while len(good) < _TRIALS:
        if (homeless := deal(state, plan, seed)) == NOBODY:
            _check_points(state, plan)
            good.append(seed)
        elif seed - len(good) >= 3 * _TRIALS:
            raise InputError(_why_homeless(state, plan, list(file.entries()), state.units[homeless]))
        seed += 1
    plan.sure_seed = good[0]


def _check_points(state: State, plan: Plan) -> None:
    for side in Side if plan.points else ():
        drawn = [unit for unit in units_of(state, side) if unit.recruit >= plan.recruit_starts[2]]
        cost = sum(full_cost(unit, unit.models) for unit in drawn)
        if abs(cost - int(plan.points)) > TOLERANCE * plan.points:
            raise InputError(
                f"armies.points: the nearest army that {side.label} could draw costs {cost:g}, not {plan.points}; "
                "change the points or the units, or give the pool's squads a range such as models = [5, 12]"
            )


def _why_homeless(state: State, plan: Plan, keys: list[str], unit: Unit) -> str:
    recruit, key, width = plan.recruits[unit.recruit], keys[unit.recruit], f'{2 * unit.radius:.1f}" across'
    if not recruit.placed:
        cure = "enlarge the table, or field fewer units or less terrain"
        return f"{key}: there is no room for the unit, {width}, in its half of the table; {cure} (CORE-2)"
    at, obstacle = recruit.unit.at, "something else wherever its spread puts it"
    for other in all_units(state):
        if other.id != unit.id and has_footprint(other) and length(other.at - at) < other.radius + unit.radius - HAIR:
            obstacle = keys[other.recruit]
    for site in sites_of(state, Ground.ROCK, Ground.BUILDING):
        if outside_box(at, site.at, site.half) < unit.radius - HAIR:
            obstacle = f"the {Ground(site.ground).label} at [{site.at.real:g}, {site.at.imag:g}]"
    if off_table(state, at, unit.radius) > HAIR:
        obstacle = "the table's edge"
    return f"{key}.at: there is no room for the unit, {width}: it overlaps {obstacle}; move it (CORE-2)"
