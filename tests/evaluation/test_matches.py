"""A match's seats and its replays."""

import json
import sys
from dataclasses import replace

import numpy as np
import pytest

from dreadfield.engine import load_scenario
from dreadfield.envs.games import Doctrine
from dreadfield.evaluation.habits import Habits
from dreadfield.evaluation.matches import MatchScore, seat_warning, seeds_for
from dreadfield.evaluation.running import jobs, recording
from dreadfield.evaluation.running.contenders import Contender
from dreadfield.viewer import Replay

UNFAIR = """
[[{strong}]]
profile = "veteran"
models = 12
[[{weak}]]
profile = "conscript"
models = 2
"""
DICEY = """
import random

moves = {}

def policy(battle):
    action = random.choice(battle.legal_actions())
    moves.setdefault(battle.game_id, []).append(str(action))
    print("thinking")
    return action
"""


@pytest.mark.parametrize(("strong", "weak"), [("red", "blue"), ("blue", "red")])
def test_a_lopsided_seat_is_said(run, tmp_path, strong, weak):
    (tmp_path / "unfair.toml").write_text(UNFAIR.format(strong=strong, weak=weak))
    found = json.loads(run("match rusher rusher --scenario unfair.toml --games 60 --json")[1])
    assert (found["score"], found["lopsided"]) == (0.5, True)
    assert found["red_low"] <= found["red_score"] <= found["red_high"]
    assert abs(found["red_score"] - (strong == "red")) < 0.2
    for command in ("match", "tournament"):
        assert f"lopsided: {strong} scores" in run(f"{command} rusher tactician --scenario unfair.toml --games 60")[1]


@pytest.mark.parametrize("pairs", [3, 20, 200])
@pytest.mark.parametrize("red", [0.5, 0.8, 0.97])
def test_the_red_interval_holds_where_the_seed_decides_both_games(pairs, red):
    rng, held = np.random.default_rng(0), 0
    for _ in range(400):
        wins = (rng.random(pairs) < red).astype(float)
        found = MatchScore.of_games(np.stack([wins, 1 - wins], axis=1).ravel())
        held += found.red_low <= red <= found.red_high
    assert held >= 368  # Fewer happens once in 200 at 95%.


def test_a_stronger_player_is_not_a_lopsided_seat():
    found = MatchScore.of_games(np.ones(200))
    assert found.red_score == 0.5
    assert seat_warning(found.red_score, found.red_low, found.red_high) is None


def test_the_replays_are_the_games_that_were_scored(run, write_module, tmp_path):
    write_module("dicey", DICEY)
    out = run("match dicey:policy random --scenario terror-charge --games 10 --replays games --json")[1]
    played, points = list(sys.modules["dicey"].moves.values()), 0.0
    assert len(played) <= 10
    for number in range(10):
        story, side = Replay.load(tmp_path / f"games/game-{number + 1}.json").document, ("red", "blue")[number % 2]
        assert story["players"][side] == "dicey:policy"
        ending = story["start"] | {
            key: value for step in story["steps"] for key, value in step.get("board", {}).items()
        }
        points += {side: 1, None: 0.5}.get(ending["winner"], 0)
    assert points / 10 == pytest.approx(json.loads(out)["score"])


def test_a_failure_to_save_replays_does_not_cost_the_score(run, tmp_path):
    (tmp_path / "games/game-1.json").mkdir(parents=True)
    code, out, error = run("match random random --scenario terror-charge --games 2 --replays games --json")
    assert (code, json.loads(out)["games"]) == (2, 2)
    assert "game-1.json" in error


def test_a_game_that_overflows_its_history_is_recorded_whole(monkeypatch):
    bound = Contender("random", Doctrine(always=("charge", "hold")))
    job = Habits(load_scenario("mirror"), bound, Contender("random"), seeds_for(4, 0), recorded=4)
    expected = job.run()
    for module in (jobs, recording):
        monkeypatch.setattr(module, "MAX_HISTORY", 10)
    found = job.run()
    assert expected["lengths"].min() > 10
    assert all(np.array_equal(found[name], expected[name]) for name in expected)
    assert "moves" not in replace(job, recorded=0).run()
