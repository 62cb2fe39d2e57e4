"""The bots judge traits and powers that they have never seen."""

import numpy as np
import pytest
from positions import face_off

from dreadfield.agents import load_player
from dreadfield.agents.tactics.house_rules import A_POINT, A_TRAIT
from dreadfield.engine import Battle, load_scenario
from dreadfield.engine.model.enums import Stat, Trait
from dreadfield.evaluation.coverage import count_rules

TRAITS = {"mighty": {"modifiers": {"ballistic-skill": 30, "toughness": 3}}, "feeble": {"modifiers": {"toughness": -3}}}
SQUAD = {"profile": "trooper", "models": 10}


def armed_with(target, effect):
    red = [{"profile": "psychic", "psi_level": 2, "powers": ["fog", "bless", "invented"]}, SQUAD, SQUAD]
    power = {"target": target, "range": 36, "effect": effect}
    return load_scenario({"red": red, "blue": [SQUAD] * 2, "traits": TRAITS, "powers": {"invented": power}})


def share_cast(scenario, player, games):
    """Of the turns in which red could have."""
    chances = casts = 0
    for seed in range(games):
        battle, bot = Battle(scenario, seed), load_player("tactician", seed)
        while not battle.over:
            offered = battle.question == "cast" and any(each.ability == "invented" for each in battle.legal_actions())
            action = (player if offered else bot).choose(battle)
            chances, casts = chances + offered, casts + (action.ability == "invented")
            battle.apply(action, log=False)
    assert chances >= games
    return casts / chances


@pytest.mark.parametrize(
    ("target", "good", "bad"),
    [
        ("enemy", {"wounds": "2D6"}, {"applies": "mighty"}),
        ("enemy", {"lose_models": "D3+1"}, {"heal": 3}),
        ("enemy", {"test": "panic-test"}, {"applies": "unbreakable"}),
        ("friend", {"applies": "mighty"}, {"applies": "feeble"}),
        ("friend", {"applies": "mighty"}, {"wounds": "D6", "shaken": True}),
    ],
)
def test_tactician_casts_a_strong_power_often_and_a_harmful_one_never(target, good, bad):
    tactician = load_player("tactician", 1)
    assert share_cast(armed_with(target, good), tactician, 4) > 0.5
    assert share_cast(armed_with(target, bad), tactician, 4) == 0


def test_so_does_search():
    from dreadfield.agents.search import Search

    assert share_cast(armed_with("enemy", {"wounds": "2D6"}), Search(10, 1), 2) > 0.5
    assert share_cast(armed_with("friend", {"lose_models": "2D6"}), Search(10, 1), 2) == 0


def mark_for(verb, target, phase, red=(), blue=(), **trait):
    keys = {"models": 5, "weapon": "rifle", "wounds": 2}
    table = face_off(keys | {"traits": red}, keys | {"traits": blue}, inches=5, traits={"new": trait}).begin(phase)
    action = next(each for each in table.battle.legal_actions() if (each.verb, each.target) == (verb, target))
    return load_player("tactician").marks(table.battle)[action.index]


SPLASH = {"reach": "enemies", "within": 1, "effect": {"wounds": 2}}


@pytest.mark.parametrize(
    ("order", "bearer", "trait", "sign"),
    [
        (("charge", "Blue", "movement"), "red", {"on": "charge", **SPLASH}, 1),
        (("charge", "Blue", "movement"), "red", {"on": "charge", "effect": {"wounds": 2}}, -1),
        (("charge", "Blue", "movement"), "blue", {"on": "wound-taken", **SPLASH}, -1),
        (("charge", "Blue", "movement"), "red", {"on": "won-melee", **SPLASH}, 1),
        (("charge", "Blue", "movement"), "blue", {"on": "failed-break-test", "effect": {"lose_models": 3}}, 1),
        (("shoot", "Blue", "shooting"), "blue", {"on": "wound-taken", **SPLASH, "within": 6}, -1),
        (("move", "ahead", "movement"), "blue", {"on": "turn-start", **SPLASH, "within": 2}, -1),
        (("move", "ahead", "movement"), "red", {"on": "turn-start", **SPLASH, "within": 2}, 1),
    ],
)
def test_tactician_weighs_what_an_order_would_set_off(order, bearer, trait, sign):
    assert np.sign(mark_for(*order, **{bearer: ["new"]}, **trait) - mark_for(*order, **trait)) == sign


def test_everything_that_a_trait_can_change_has_a_price():
    assert (set(A_POINT), set(A_TRAIT)) == (set(Stat), {trait for trait in Trait if trait.row.grantable})


def test_traits_and_powers_are_counted_by_name():
    fired = count_rules(armed_with("friend", {"applies": "mighty"}), 4, 0)
    assert (fired["invented"] > 0, fired["mighty"] > 0, fired["feeble"]) == (True, True, 0)
