"""The scripts in examples/, each at a size that takes a few seconds."""

import runpy
from functools import cache
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from sb3_contrib import MaskablePPO

from dreadfield.agents import load_player
from dreadfield.engine import Battle, load_scenario
from dreadfield.evaluation.matches import match

SMALL = "terror-charge"


@cache
def example(name):
    return SimpleNamespace(**runpy.run_path(str(Path(__file__).parents[1] / "examples" / f"{name}.py")))


@pytest.fixture(autouse=True)
def one_thread():
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    yield
    torch.set_num_threads(threads)


@pytest.mark.parametrize(
    ("name", "arguments", "steps"),
    [("maskable_ppo", ("random", "full"), 4096), ("self_play", ("full",), 8192), ("torchrl_ppo", ("random",), 12288)],
)
def test_ppo_learns_to_beat_random(name, arguments, steps):
    def score_after(steps):
        player = load_player(example(name).train(SMALL, *arguments, steps, seed=0, games=32))
        return match(load_scenario(SMALL), player, load_player("random"), 400, seed=0)

    assert score_after(steps).low > max(0.5, score_after(0).score)


def test_a_run_of_the_baseline_by_steps_repeats():
    first, second = (example("maskable_ppo").train(SMALL, steps=192, games=8).policy for _ in range(2))
    assert np.array_equal(first.parameters_to_vector(), second.parameters_to_vector())


def test_a_run_by_minutes_follows_the_clock_and_loads_again(monkeypatch, tmp_path):
    """Each step takes a second on this clock, and a rollout has 12."""
    script, rates = example("maskable_ppo"), []
    monkeypatch.setattr("time.process_time", lambda: len(rates))
    model = script.train(SMALL, minutes=0.5, games=8, watch=lambda model: rates.append(model.lr_schedule(1)))
    assert model.num_timesteps == 30 * 8
    assert rates == pytest.approx(np.linspace(rates[0], 0, 31)[:-1])
    monkeypatch.undo()
    model.save(tmp_path / "model")
    loaded = MaskablePPO.load(tmp_path / "model")
    assert np.array_equal(loaded.policy.parameters_to_vector(), model.policy.parameters_to_vector())


def test_in_self_play_the_other_side_s_gain_is_a_loss():
    """Red moves twice, then blue moves and wins. The last value is that of the next battle."""
    script = example("self_play")
    rewards, values, carries = torch.tensor([0, 0, 1.0]), torch.tensor([0, 0, 0, 9.0]), torch.tensor([1, -1, 0])
    assert script.advantages_of(rewards, values, carries).tolist() == pytest.approx(
        [-(script.LAMBDA**2), -script.LAMBDA, 1]
    )


def test_the_pupil_comes_to_agree_with_its_teacher():
    pupil, agreement = example("imitation").train(SMALL, "tactician", "full", 2560, seed=0, games=64)
    assert np.mean(agreement[-20:]) > max(0.8, agreement[0] + 0.2)
    assert match(load_scenario(SMALL), pupil, load_player("random"), 200, seed=0).low > 0.5


@pytest.mark.parametrize("side", ["red", "blue"])
def test_the_tree_search_runs_for_the_objective_that_wins(side):
    scenario = {
        "turns": 2,
        "red": [{"name": "red", "profile": "trooper", "models": 5}],
        "blue": [{"name": "blue", "profile": "trooper", "models": 5}],
        "objectives": [{"at": [8, 8]}],
        "mission": {"kill_points": False},
    }
    units = {name: {"at": [19, 8] if name == side else [44, 30]} for name in ("red", "blue")}
    battle = Battle.from_position(scenario, {"turn": 2, "first": side, "units": units}, seed=0)

    def wins(action):
        world = battle.copy()
        world.apply(action)
        return world.play_out("random", "random") == side

    winning = [action for action in battle.legal_actions() if wins(action)]
    assert 0 < 4 * len(winning) < len(battle.legal_actions())
    assert example("tree_search").TreeSearch(100, "random").choose(battle) in winning
