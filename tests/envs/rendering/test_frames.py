import gymnasium as gym
import numpy as np
import pytest
from positions import unit

from dreadfield.engine import Battle
from dreadfield.engine.model.enums import Side
from dreadfield.envs.rendering.frames import render

ID = "dreadfield.envs:Dreadfield-v0"


def corners(table=(36, 24)):
    red, blue = [unit("Guard", "trooper", [4, 4], models=5)], [unit("Horror", "horror", [table[0] - 4, table[1] - 4])]
    return Battle({"table": list(table), "red": red, "blue": blue, "objectives": [{"at": [9, 8]}]}, seed=0)


@pytest.mark.parametrize("side", Side)
def test_text_puts_a_sides_own_units_in_capitals_at_the_bottom(side):
    lines = render(corners(), side, "ansi").splitlines()
    grid = np.array([list(line) for line in lines[1:25]])
    assert np.argwhere(grid == "A").mean(axis=0) == pytest.approx((20, 8), abs=1)
    assert np.argwhere(grid == "a").mean(axis=0) == pytest.approx((4, 64), abs=1)
    assert (grid == "*").sum() == 1
    assert f"You are {side.label}" in lines[0]
    assert f"{'A' if side == Side.RED else 'a'} Guard: 5 of 5" in lines


@pytest.mark.parametrize("side", Side)
@pytest.mark.parametrize("table", [(36, 24), (240, 16), (20, 90)])
def test_a_picture_puts_a_sides_own_units_at_the_bottom_left(side, table):
    picture = render(corners(table), side, "rgb_array")
    assert (picture.shape, picture.dtype) == ((512, 640, 3), np.uint8)
    redness = picture[..., 0].astype(int) - picture[..., 2]
    green = picture[..., 1]
    red, blue = (np.argwhere((sign * redness > 100) & (green < 110)).mean(axis=0) for sign in (1, -1))
    own, enemy = (red, blue) if side == Side.RED else (blue, red)
    assert own[0] > enemy[0]
    assert own[1] < enemy[1]


def test_a_batch_draws_each_game_and_no_mode_draws_nothing():
    envs, env = gym.make_vec(ID, 2, render_mode="ansi"), gym.make(ID, render_mode="ansi")
    envs.reset(seed=4)
    env.reset(seed=5)
    assert envs.render()[1] == env.render() != envs.render()[0]
    assert render(corners(), Side.RED, None) is None


def test_record_video_needs_no_display(tmp_path, monkeypatch):
    from moviepy import VideoFileClip

    monkeypatch.delenv("DISPLAY", raising=False)
    env = gym.make(ID, scenario="terror-charge", render_mode="rgb_array")
    env, steps = gym.wrappers.RecordVideo(env, str(tmp_path / "films")), 1
    env.reset(seed=1)
    while not env.step(0)[2]:
        steps += 1
    env.close()
    with VideoFileClip(next((tmp_path / "films").glob("*.mp4"))) as film:
        assert (tuple(film.size), film.n_frames) == ((640, 512), steps + 1)
