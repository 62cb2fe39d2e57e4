"""A scenario's own powers, as the network sees and chooses them."""

import numpy as np
import pytest

from dreadfield.agents.neural.effects import EFFECT_COLUMNS, EFFECT_WIDTH, write_effects
from dreadfield.agents.neural.network import fresh_network
from dreadfield.agents.neural.player import NeuralPlayer
from dreadfield.agents.neural.saved import Agent
from dreadfield.agents.neural.weights import Shape
from dreadfield.engine import Battle, load_scenario

POWERS = {
    "blast": {"target": "enemy", "range": 24, "effect": {"wounds": 2}},
    "backfire": {"target": "friend", "range": 24, "effect": {"wounds": 2}},
    "harden": {"target": "friend", "range": 24, "effect": {"applies": "hard"}},
    "gift": {"target": "enemy", "range": 24, "effect": {"applies": "hard"}},
}


def casting(*powers):
    scenario = {
        "traits": {"hard": {"modifiers": {"toughness": 2}}},
        "powers": POWERS,
        "red": [
            {"profile": "psychic", "powers": list(powers), "at": [10, 10]},
            {"profile": "trooper", "points": 10, "models": 5, "at": [16, 10]},
        ],
        "blue": [{"profile": "trooper", "points": 10, "models": 5, "at": [10, 22]}],
    }
    battle = Battle(load_scenario(scenario), 1)
    while not any(action.verb == "cast" for action in battle.legal_actions()):
        battle.apply(battle.legal_indices()[0])
    return battle


def last_row(power):
    """That of the last unit that it could be aimed at: a squad."""
    state, cells = casting(power).state, np.zeros((8, EFFECT_WIDTH), np.float32)
    rows = write_effects(state, state.offer_count - 1, cells.ravel())
    return {name: cell for name, cell in zip(EFFECT_COLUMNS[1:], cells[rows - 1, 1:], strict=True) if cell}


@pytest.mark.parametrize(
    ("power", "column", "points"),
    [("blast", "casualties", 20), ("backfire", "casualties", -20), ("harden", "guard", 3), ("gift", "guard", -3)],
)
def test_an_effect_counts_for_or_against_the_caster(power, column, points):
    assert last_row(power) == {column: pytest.approx(points / 20)}


@pytest.mark.parametrize("powers", [("blast", "backfire"), ("backfire", "blast")])
def test_a_power_is_chosen_by_its_effect_and_not_by_its_slot(powers):
    battle, player = casting(*powers), NeuralPlayer("new", Agent(fresh_network(Shape(8, 4, 6, 10), 0)).weights())
    casts = sorted(action.index for action in battle.legal_actions() if action.verb == "cast")
    assert player.choose(battle).index == casts[powers.index("blast")]
