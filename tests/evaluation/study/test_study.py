import numpy as np
import pytest

from dreadfield.agents import load_player
from dreadfield.engine import InputError, load_scenario
from dreadfield.evaluation.study.chart import draw_study
from dreadfield.evaluation.study.risks import FEATURES
from dreadfield.evaluation.study.study import regrets, rule_of_thumb, study


def last_turn(lead):
    """Red's psychic is worth 16. Its Attack kills 90 points 21 times in 36, and otherwise it falls."""
    return load_scenario(
        {
            "turns": 1,
            "head_start": lead,
            "rules": {"psi_collapse": 7},
            "red": [{"profile": "psychic", "points": 10, "psi_level": 1, "move": 0, "weapon": "none", "at": [10, 10]}],
            "blue": [{"profile": "trooper", "points": 90, "toughness": 1, "move": 0, "weapon": "none", "at": [10, 18]}],
        }
    )


@pytest.mark.parametrize(("lead", "regret", "advised"), [(5, 15 / 36, 0), (-5, 0, 1)])
def test_regret_is_what_exact_odds_say(lead, regret, advised):
    bot = load_player("tactician")
    found = study(last_turn(lead), bot, bot, 200, seed=0, decisions=50, rollouts=64).summary
    assert (found["risk"], found["taken"], found["advised"]) == ("psionics", 1, advised)
    assert found["regret"] == pytest.approx(regret, abs=0.03)
    assert found["score"] == found["always"]
    assert (found["never"] > found["always"]) == (lead > 0)


def test_noise_alone_makes_no_regret():
    rng = np.random.default_rng(0)
    assert regrets(rng.normal(size=(20_000, 2)), rng.random(20_000) < 0.5).mean() == pytest.approx(0, abs=0.015)


def test_the_rule_of_thumb_finds_the_feature_that_matters():
    features = np.random.default_rng(0).integers(4, size=(400, len(FEATURES))).astype(float)
    assert rule_of_thumb(features, 1.5 - features[:, 3])[0] == "when turns left is at most 1"


def test_a_study_of_terror_draws_its_chart(tmp_path):
    bot = load_player("tactician")
    result = study(load_scenario("terror-charge"), bot, bot, 100, seed=0, decisions=30, rollouts=8)
    assert (result.summary["risk"], 0 < result.advised.mean() < 1) == ("terror", True)
    draw_study(result, r"$\odd$", tmp_path / "chart.png")
    assert (tmp_path / "chart.png").read_bytes().startswith(b"\x89PNG")


def test_a_scenario_without_the_risk_says_so():
    bot = load_player("tactician")
    with pytest.raises(InputError, match="never offered"):
        study(load_scenario("tank-duel"), bot, bot, 2, seed=0)
