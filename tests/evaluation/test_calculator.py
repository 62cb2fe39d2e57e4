import json

import pytest
from scipy.stats import binom

from dreadfield.engine import InputError, load_scenario
from dreadfield.evaluation.calculator import Attack, calculate

RANGE = load_scenario(
    {
        "rules": {"aim_per_action_point": 0, "single_shot_bonus": 0, "short_range_bonus": 20, "hard_cover": -20},
        "weapons": {
            "ray": {"range": 24, "dice": 0, "bonus": 12},
            "heavy-ray": {"based_on": "ray", "move_or_fire": True},
        },
        "profiles": {
            "gunner": {
                "based_on": "trooper",
                "ballistic_skill": 40,
                "weapon": "ray",
                "options": {"scope": {"ballistic_skill": 70}},
            },
            "monk": {"based_on": "trooper", "ward": "4+"},
        },
        "red": [{"profile": "gunner", "models": 4}],
        "blue": [{"profile": "monk", "models": 12}],
    }
)


def odds(attacker, target, **attack):
    return calculate(RANGE, attacker, target, Attack(**attack), 3000, 0)


@pytest.mark.parametrize(
    ("attacker", "target", "attack", "kill"),
    [
        ("gunner", "12 trooper", {"inches": 20}, 0.4),
        ("gunner", "12 trooper", {}, 0.6),
        ("gunner", "12 trooper", {"inches": 24, "cover": "hard"}, 0.2),
        ("4 gunner + scope", "monk", {"inches": 20}, 0.35),
    ],
)
def test_a_volley_is_what_the_dice_say(attacker, target, attack, kill):
    """Each hit kills, but for a ward. Three losses in twelve call for a Panic test, which fails 15 times in 36."""
    found = odds(attacker, target, **attack)["target"]
    assert found["losses"][:3] == pytest.approx(binom.pmf(range(3), 4, kill), abs=0.03)
    assert found["models_lost"]["mean"] == pytest.approx(4 * kill, abs=0.06)
    assert found["breaks"]["mean"] == pytest.approx(binom.sf(2, 4, kill) * 15 / 36, abs=0.025)


def test_a_charge_takes_its_tests_and_costs_both_sides():
    even, scared = odds("8 trooper", "8 trooper", charge=True), odds("8 trooper", "horror", charge=True)
    assert even["strikes"]["mean"] == 1 > 0.7 > scared["strikes"]["mean"]
    assert even["target"]["models_lost"]["mean"] > even["attacker"]["models_lost"]["mean"] > 0
    assert even["target"]["breaks"]["mean"] > even["attacker"]["breaks"]["mean"] > 0
    shot = odds("8 trooper", "gunner", charge=True, reaction="fire")["attacker"]["models_lost"]["low"]
    assert shot > odds("8 trooper", "gunner", charge=True)["attacker"]["models_lost"]["high"]


def test_a_tank_fires_and_is_counted_in_integrity():
    found = odds("leman-russ", "leman-russ")["target"]
    assert (found["counted"], found["wounds_lost"]["low"] > 0) == ("integrity", True)


@pytest.mark.parametrize(
    ("attacker", "attack", "cause"),
    [
        ("gunner", {"inches": 25}, "cannot shoot"),
        ("gunner + heavy-ray", {"moved": True}, "cannot shoot"),
        ("gunner", {"charge": True, "inches": 20}, "cannot charge"),
        ("guner", {}, "did you mean 'gunner'"),
        ("gunner + scop", {}, "did you mean 'scope'"),
        ("99 gunner", {}, "40"),
        ("gunner", {"cover": "hrad"}, "did you mean 'hard'"),
        ("gunner", {"inches": float("nan")}, "--range"),
    ],
)
def test_what_cannot_be_done_says_why(attacker, attack, cause):
    with pytest.raises(InputError, match=cause):
        odds(attacker, "monk", **attack)


def test_the_command(run):
    assert "It breaks" in run("odds trooper horror --charge --trials 50")[1]
    assert json.loads(run("odds trooper trooper --trials 50 --json")[1])["trials"] == 50
