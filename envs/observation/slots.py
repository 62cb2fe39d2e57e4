"""How many rows of each kind the battles of a scenario may need."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from dreadfield.engine.deal.plan import Plan
from dreadfield.engine.model.enums import FIRST_HOUSE_TRAIT, Side
from dreadfield.engine.model.state import HouseRule, Power
from dreadfield.engine.scenario.caching import cache_by_scenario
from dreadfield.engine.scenario.loading import Scenario, Worlds

_MOST_APPLIED = 3


@cache_by_scenario
def slots_needed(scenario: Scenario) -> Mapping[str, int]:
    """At least those that it has been widened to."""
    if isinstance(scenario, Worlds):
        return scenario.room
    plan = scenario.plan
    units = np.asarray(plan.recruits)["unit"][: plan.recruit_starts[-1]]
    needed = {
        "unit_slots": plan.unit_slots,
        "site_slots": plan.site_slots,
        "mine_slots": plan.mine_slots,
        "member_slots": units["other_count"].max(),
        "vehicle_slots": min(plan.unit_slots, max(_most_vehicles(plan, units["is_vehicle"], side) for side in Side)),
        "rule_slots": _most_rules(plan, units),
        "power_slots": plan.power_slots,
    }
    return {name: max(int(count), scenario.room.get(name, 0)) for name, count in needed.items()}


def _most_rules(plan: Plan, units: Any) -> int:
    """A unit's own powers and traits, and room for some that effects may apply."""
    state = plan.start
    traits = np.bitwise_or.reduce(units["others"]["house_traits"], axis=1) | units["house_traits"]
    own = max(
        bits.bit_count() + powers for bits, powers in zip(traits.tolist(), units["power_count"].tolist(), strict=True)
    )
    sources: list[HouseRule | Power] = [
        *state.house_rules[: state.house_rule_count],
        *state.powers[: state.power_count],
    ]
    applied = {int(source.effect.applies) for source in sources if source.effect.applies >= FIRST_HOUSE_TRAIT}
    return int(own) + min(_MOST_APPLIED, len(applied))


def _most_vehicles(plan: Plan, is_vehicle: Any, side: Side) -> int:
    """An army from a pool has one at most."""
    starts, lists = plan.recruit_starts, plan.army_lists[plan.army_list_starts[side] : plan.army_list_starts[side + 1]]
    drawn = 0 if len(lists) else is_vehicle[starts[2] :].any()
    for army in lists:
        lines = [line for line in army.lines[: army.line_count] if is_vehicle[line.first]]
        affordable = plan.points // max(1.0, min((line.cheapest for line in lines), default=1.0))
        drawn = max(drawn, min(affordable, sum(int(line.copies.most) for line in lines)))
    return int(is_vehicle[starts[side] : starts[side + 1]].sum() + drawn)
