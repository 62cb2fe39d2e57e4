"""`lean` holds every fact: change any one thing that a side may know, and what it observes changes."""

import numpy as np
import pytest
from positions import ground, unit

from dreadfield.engine import Battle, load_scenario
from dreadfield.engine.jit.records import fields_of
from dreadfield.engine.model.rule_settings import Rules
from dreadfield.envs import Layout, observe

SCENARIO = {
    "format": 2,
    "mission": {"first": "red"},
    "objectives": [{"at": [24, 18]}],
    "terrain": [ground("building", [8, 18], [4, 4])],
    "profiles": {"guard": {"based_on": "trooper", "models": 6, "melee_weapon": "sword"}},
    "red": [unit("Troops", "trooper", [20, 8])],
    "blue": [
        unit("Guard", "guard", [20, 26]),
        unit("Tank", "leman-russ", [36, 28], hull_weapon="heavy-bolter", pintle_weapon="storm-bolter"),
    ],
}


def leaves(record, path=()):
    for name in record.dtype.names:
        value = record[name]
        if isinstance(value, np.void):
            yield from leaves(value, (*path, name))
        elif isinstance(value, np.ndarray) and value.dtype.names:
            yield from leaves(value[0], (*path, name, 0))
        else:
            yield (*path, name, 0) if isinstance(value, np.ndarray) else (*path, name)


def unseen(find):
    """The fields of a record that can change while red's observation does not."""
    battle = Battle(SCENARIO, seed=1)
    assert battle.to_move == "red"
    before, names = observe(battle, "red", "lean")[0], set()
    for path in leaves(find(battle.state)):
        record = find((twin := battle.copy()).state)
        for key in path[:-1]:
            record = record[key]
        value = record[path[-1]]
        record[path[-1]] = not value if isinstance(value, np.bool_) else value + 1
        if np.array_equal(before, observe(twin, "red", "lean")[0]):
            names.add(".".join(key for key in path if isinstance(key, str)))
    return names


NO_FACTS = {
    "a unit": (
        lambda state: state.units[1],
        {
            "the engine's working, within one action": "duels idle paired just_lost struck_by breaks_from shot_by",
            "its numbering of things": "recruit first_model other_count power_count powers characters",
            "they follow from its models, losses and rage": "fate wounds_left captives began_with wants_to_rage",
            "shown only while they apply": "broke_on last_seen unknown_abilities lacks applied_next.built_in",
            "in the rows of special rules": "house_traits quarry_of used applied_next.house",
            "they only spare the engine work": "may_bear may_feel house_stats",
            "shown from the actor's side": "contacts fought",
            "a unit that is gone has no row": "caught_with",
        },
    ),
    "a vehicle": (
        lambda state: state.units[2].vehicle,
        {"the mask tells them": "crew.last crew.ranging", "shown only while it loads": "next_shell"},
    ),
    "a squad's gun": (
        lambda state: state.weapons[state.units[1].gun],
        {
            "troops use one rate, and never reload or jam": "single semi_auto magazine clips reload reliable",
            "no use to such a gun": "engine_fed parries number",
            "shown as who fears it": "category",
        },
    ),
    "a blade": (
        lambda state: state.weapons[state.units[1].blade],
        {
            "no use in melee": "reach single semi_auto full_auto storm blast spray accurate move_or_fire number",
            "for vehicles": "magazine clips reload reliable engine_fed",
            "shown as who fears it": "category",
        },
    ),
    "a vehicle's gun": (
        lambda state: state.weapons[state.units[2].vehicle.guns[2].weapon],
        {"no use to it": "parries number", "those left are shown": "clips", "shown as who fears it": "category"},
    ),
    "a building": (lambda state: state.sites[0], {"for other sites": "extra_worth known looted owner prize"}),
    "the mission": (lambda state: state.mission, {"shown as who acts first": "first"}),
}


@pytest.mark.parametrize("thing", NO_FACTS)
def test_every_field_is_shown_or_has_a_reason_not_to_be(thing):
    find, reasons = NO_FACTS[thing]
    missed = {name for name in unseen(find) if not name.startswith(("vehicle.", "others."))}
    assert missed == set(" ".join(reasons.values()).split())


def test_every_rule_setting_has_a_column_that_is_zero_by_default():
    scenario = load_scenario(SCENARIO, {"terror_range": 14, "fear": False, "hard_cover": -30, "flee_dice": 3})
    names, cells = Layout.of(scenario, 1, "lean").observation_names(), observe(Battle(scenario, 1), "red", "lean")[0]
    assert {name.removeprefix("rules.") for name in names} >= set(fields_of(Rules))
    changed = {
        name: round(float(cell), 2) for name, cell in zip(names, cells, strict=True) if name[:6] == "rules." and cell
    }
    assert changed == {"rules.terror_range": 0.5, "rules.fear": -1, "rules.hard_cover": -0.1, "rules.flee_dice": 0.2}
