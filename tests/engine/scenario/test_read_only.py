import copy
import dataclasses
import pickle

import pytest
from pydantic import BaseModel

from dreadfield.engine import load_scenario


def containers_in(value):
    if isinstance(value, list | dict | set):
        yield value
    parts = value if isinstance(value, list | tuple) else value.values() if isinstance(value, dict) else ()
    for part in vars(value).values() if isinstance(value, BaseModel) or dataclasses.is_dataclass(value) else parts:
        yield from containers_in(part)


def test_no_list_or_dict_of_a_scenario_can_be_changed():
    scenario = load_scenario("raid")
    containers = list(containers_in(tuple(value for name, value in vars(scenario).items() if name[0] != "_")))
    assert len(containers) > 100
    for container in containers:
        with pytest.raises(TypeError, match="changed"):
            container.clear()


def test_nor_can_its_plan_or_its_attributes():
    scenario = load_scenario("raid")
    with pytest.raises(ValueError, match="read-only"):
        scenario.plan.start.rules.terror_range = 0
    with pytest.raises(ValueError, match="read-only"):
        scenario.plan.recruits[0].unit.wounds_left[:] = 9
    with pytest.raises(ValueError, match="frozen"):
        scenario.file.rules.terror_range = 0
    with pytest.raises(TypeError, match="changed"):
        scenario.plan = None
    assert copy.deepcopy(scenario) is scenario


def test_the_resolved_form_is_the_caller_s_own():
    scenario = load_scenario("raid")
    before = copy.deepcopy(scenario.resolved())
    for container in list(containers_in(scenario.resolved())):
        container.clear()
    assert scenario.resolved() == before


def test_a_widened_scenario_has_more_slots_and_leaves_the_first_alone():
    scenario = load_scenario("tank-duel")
    wide = pickle.loads(pickle.dumps(scenario.widened(9, 0, 4)))
    assert (wide.plan.unit_slots, wide.plan.site_slots, wide.plan.mine_slots) == (9, scenario.plan.site_slots, 4)
    assert wide.plan.start.action_starts[-1] > scenario.plan.start.action_starts[-1]
