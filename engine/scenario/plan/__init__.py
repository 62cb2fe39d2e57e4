"""The fourth stage: a checked scenario becomes the record that the kernels deal from."""

from dreadfield.engine.deal.plan import Plan
from dreadfield.engine.model.verbs import action_starts
from dreadfield.engine.scenario.plan.armies import set_armies
from dreadfield.engine.scenario.plan.battlefield import set_battlefield
from dreadfield.engine.scenario.plan.house_rules import set_house_keys, set_house_rules
from dreadfield.engine.scenario.plan.numbering import Numbers, numbers_of
from dreadfield.engine.scenario.plan.weapons import set_weapons
from dreadfield.engine.scenario.resolve import Resolved


def write_plan(plan: Plan, resolved: Resolved) -> Numbers:
    """Fill a blank plan. Returns the numbers by which it knows the scenario's definitions."""
    file, numbers = resolved.file, numbers_of(resolved)
    for name, value in file.rules:
        setattr(plan.start.rules, name, value)
    set_weapons(plan.start, file, numbers)
    set_house_rules(plan.start, resolved, numbers)
    set_armies(plan, resolved, numbers)
    set_house_keys(plan, resolved, numbers)
    set_battlefield(plan, file)
    set_slots(plan, plan.unit_slots, plan.site_slots, plan.mine_slots)
    return numbers


def set_slots(plan: Plan, units: int, sites: int, mines: int) -> None:
    """How many units a side, sites and minefields the actions and the observation have room for."""
    plan.unit_slots, plan.site_slots, plan.mine_slots = units, sites, mines
    plan.start.action_starts[:] = action_starts(units, sites, plan.power_slots)
