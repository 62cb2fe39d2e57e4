"""Every member of a table has its handlers, and the tables' page is up to date."""

from pathlib import Path

import pytest

from dreadfield.agents.tactics import judge
from dreadfield.agents.tactics.orders import judge_orders
from dreadfield.engine import load_scenario
from dreadfield.engine.model.enums import QUESTIONS, Step, When
from dreadfield.engine.model.verbs import ABILITIES, MANOEUVRES, MOVES, ORDERS, Verb
from dreadfield.engine.rules.flow import steps
from dreadfield.engine.rules.house.traits import holds
from dreadfield.engine.rules.movement.orders import give_order, move_ordered
from dreadfield.engine.rules.psionics.targets import in_force
from dreadfield.engine.rules.vehicles.driver import steer
from dreadfield.engine.text.reference import page

CHORES = set(Step) - set(QUESTIONS)


@pytest.mark.parametrize(
    ("members", "handlers"),
    [
        (CHORES, [steps._do]),
        (QUESTIONS, [steps._ask]),
        (QUESTIONS, [steps._answer, steps._accept]),
        (QUESTIONS, [judge._judge, judge._mark, judge._worth_of_yes]),
        (ORDERS.keys() - MOVES.keys(), [give_order]),
        (ORDERS.keys() - MOVES.keys(), [judge_orders]),
        (MOVES, [move_ordered]),
        (MANOEUVRES, [steer]),
        (set(When), [holds]),
    ],
    ids=lambda given: given[0].__name__ if isinstance(given, list) else "",
)
def test_a_chain_of_branches_names_every_member(members, handlers):
    named = {name for handler in handlers for name in handler.__code__.co_names}
    assert {member.name for member in members} - named == set()


@pytest.mark.parametrize("switch", sorted({ability.switch for ability in ABILITIES.values()}))
def test_a_switch_takes_out_its_own_abilities_alone(switch):
    rules = load_scenario("psychic-duel").plan.start.rules.copy()
    rules[switch] = False
    assert [verb for verb in ABILITIES if not in_force(rules, verb)] == [
        verb for verb, ability in ABILITIES.items() if ability.switch == switch
    ]


def test_a_verb_is_named_as_an_ability_only_if_it_is_one():
    assert [verb for verb in Verb if verb.label.startswith("cast-")] == list(ABILITIES)


def test_the_page_of_tables_is_up_to_date():
    assert (Path(__file__).parents[3] / "docs/rules/reference.md").read_text("utf-8") == page()
