"""`worlds` in the environments."""

import pickle

import gymnasium as gym
import numpy as np
import pytest

from dreadfield.engine import InputError
from dreadfield.engine.scenario.loading import HELD_OUT

V1 = "dreadfield.envs:Dreadfield-v1"
SHORT = {"scenario": "worlds", "rules": {"turns": 1}, "observation": "lean", "opponent": "rusher"}


def test_a_single_game_has_a_new_training_world_for_each_battle_under_one_pair_of_spaces():
    env, numbers = gym.make(V1, **SHORT), []
    for seed in (1, None, None, 1, 2):
        observation, info = env.reset(seed=seed)
        assert observation in env.observation_space
        assert info["action_mask"].shape == (env.action_space.n,)
        numbers.append(env.unwrapped.battle().scenario.world_number)
    assert (len(set(numbers)), numbers[0]) == (4, numbers[3])
    assert min(numbers) >= HELD_OUT.stop


def played(envs, masks, steps):
    """A checksum of each step, and the world of each battle that ended."""
    sums, worlds = [], []
    for _ in range(steps):
        observations, _, ended, _, info = envs.step(masks.argmax(1))
        masks = info["action_mask"]
        sums.append(observations.sum())
        worlds += [envs.unwrapped.battle(number).scenario.name for number in np.flatnonzero(ended)]
    return sums, worlds, masks


def test_a_batch_shares_its_worlds_and_moves_on_to_others_whatever_the_threads():
    one, two = (gym.make_vec(V1, num_envs=3, threads=threads, **SHORT) for threads in (1, 2))
    sums, worlds, masks = played(one, one.reset(seed=4)[1]["action_mask"], 150)
    assert sums == played(two, two.reset(seed=4)[1]["action_mask"], 150)[0]
    assert 3 < len(set(worlds)) <= 3 + (len(worlds) + 3) // 9
    assert played(pickle.loads(pickle.dumps(one)), masks, 60)[:2] == played(one, masks, 60)[:2]


def test_worlds_may_be_listed_with_other_scenarios():
    envs = gym.make_vec(V1, num_envs=2, **SHORT | {"scenario": ["worlds", "raid"]})
    assert [scenario.name for scenario in envs.unwrapped.scenario] == ["Worlds", "Raid"]
    worlds = played(envs, envs.reset(seed=1)[1]["action_mask"], 100)[1]
    assert {name.split()[0] for name in worlds} == {"World", "Raid"}


def test_v0_refuses_them_and_names_v1():
    with pytest.raises(InputError, match="use Dreadfield-v1"):
        gym.make("dreadfield.envs:Dreadfield-v0", scenario="worlds")
