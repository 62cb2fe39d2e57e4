"""How many rows of each kind the battles of a scenario may need."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import numpy as np

from dreadfield.engine.deal.plan import Plan
from dreadfield.engine.model.enums import Side
from dreadfield.engine.scenario.loading import Scenario


@lru_cache(maxsize=2048)
def slots_needed(scenario: Scenario) -> Mapping[str, int]:
    """At least those that it has been widened to."""
    plan = scenario.plan
    units = np.asarray(plan.recruits)["unit"][: plan.recruit_starts[-1]]
    needed = {
        "unit_slots": plan.unit_slots,
        "site_slots": plan.site_slots,
        "mine_slots": plan.mine_slots,
        "member_slots": units["other_count"].max(),
        "vehicle_slots": min(plan.unit_slots, max(_most_vehicles(plan, units["is_vehicle"], side) for side in Side)),
    }
    return {name: max(int(count), scenario.room.get(name, 0)) for name, count in needed.items()}


def _most_vehicles(plan: Plan, is_vehicle: Any, side: Side) -> int:
    """An army from a pool has one at most."""
    starts, lists = plan.recruit_starts, plan.army_lists[plan.army_list_starts[side] : plan.army_list_starts[side + 1]]
    drawn = 0 if len(lists) else is_vehicle[starts[2] :].any()
    for army in lists:
        lines = [line for line in army.lines[: army.line_count] if is_vehicle[line.first]]
        affordable = plan.points // max(1.0, min((line.cheapest for line in lines), default=1.0))
        drawn = max(drawn, min(affordable, sum(int(line.copies.most) for line in lines)))
    return int(is_vehicle[starts[side] : starts[side + 1]].sum() + drawn)
