"""Stock stable-baselines3 on the environment, the native `VecEnv`, and a user's model as a player."""

import copy
import warnings

import gymnasium as gym
import numpy as np
import pytest
import torch
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.utils import get_action_masks, is_masking_supported
from stable_baselines3 import A2C, DQN, PPO
from stable_baselines3.common.env_checker import check_env
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.monitor import Monitor
from stable_baselines3.common.vec_env import SubprocVecEnv, VecNormalize

from dreadfield.agents import load_player
from dreadfield.engine import Battle, InputError, load_scenario
from dreadfield.envs.sb3 import DreadfieldVecEnv
from dreadfield.evaluation.matches import match

ID = "dreadfield.envs:Dreadfield-v0"
SMALL = {"scenario": "risky-psionics", "opponent": "random"}
ROLLOUTS = {"n_steps": 32, "batch_size": 32, "n_epochs": 1}


def weights(model):
    return torch.nn.utils.parameters_to_vector(model.policy.parameters()).detach().clone()


def train(model, steps=128):
    """Returns whether each action was illegal."""
    before, flags = weights(model), []

    def watch(variables, _):
        flags.extend(info.get("illegal", False) for info in variables["infos"])
        return True

    model.learn(steps, watch)
    assert weights(model).isfinite().all()
    assert not torch.equal(weights(model), before)
    assert {round(episode["r"]) for episode in model.ep_info_buffer} & {-1, 1}
    return flags


def test_sb3s_checker_passes_without_a_warning():
    env = gym.make(ID, render_mode="rgb_array")
    with warnings.catch_warnings(action="error"):
        check_env(env, skip_render_check=False)


@pytest.mark.parametrize(
    ("algorithm", "settings"), [(PPO, ROLLOUTS), (A2C, {}), (DQN, {"buffer_size": 200, "learning_starts": 64})]
)
def test_unmasked_algorithms_train_and_their_illegal_actions_are_flagged(algorithm, settings):
    assert any(train(algorithm("MlpPolicy", gym.make(ID, **SMALL), seed=0, **settings)))


def test_an_algorithm_takes_the_bare_id_for_which_it_asks_a_render_mode():
    assert PPO("MlpPolicy", ID).env.render_mode == "rgb_array"


@pytest.mark.parametrize(
    "make",
    [
        lambda: Monitor(gym.make(ID, **SMALL)),
        lambda: make_vec_env(ID, 1, 0, env_kwargs=SMALL, vec_env_cls=SubprocVecEnv),
        lambda: DreadfieldVecEnv(4, **SMALL),
        lambda: VecNormalize(DreadfieldVecEnv(4, **SMALL)),
    ],
    ids=["monitor", "subprocesses", "native", "wrapped"],
)
def test_maskable_ppo_trains_and_never_plays_an_illegal_action(make):
    model = MaskablePPO("MlpPolicy", make(), seed=0, **ROLLOUTS)
    assert not any(train(model, 256))
    model.env.close()


def test_the_native_vec_env_resets_in_the_same_step_and_reports_the_episode():
    envs = DreadfieldVecEnv(8, **SMALL, shaping=0.01)
    envs.seed(0)
    last, returns, lengths, finished = envs.reset(), np.zeros(8), np.zeros(8), 0
    questions = [n for n, name in enumerate(envs.layout.observation_names()) if name.startswith("question.")]
    for _ in range(60):
        kept = last.copy()
        observations, rewards, dones, infos = envs.step(get_action_masks(envs).argmax(axis=1))
        returns, lengths = returns + rewards, lengths + 1
        assert np.array_equal(last, kept)
        assert (observations[:, questions].sum(axis=1) == 1).all()
        assert [bool(info) for info in infos] == list(dones)
        for number in np.flatnonzero(dones):
            final = infos[number]["terminal_observation"]
            assert final in envs.observation_space
            assert not final[questions].any()
            assert not np.shares_memory(final, observations)
            assert infos[number]["episode"] == pytest.approx({"r": returns[number], "l": lengths[number]}, abs=1e-5)
            assert infos[number]["TimeLimit.truncated"] is False
            returns[number], lengths[number], finished = 0, 0, finished + 1
        last = observations
    assert finished > 8


def test_the_native_vec_env_returns_fresh_arrays():
    envs = DreadfieldVecEnv(2, **SMALL)
    arrays = [envs.reset(), *envs.step([0, 0])[:3], envs.action_masks(), *envs.step([0, 0])[:3], envs.action_masks()]
    assert not any(np.shares_memory(one, other) for n, one in enumerate(arrays) for other in arrays[:n])


def test_neighbouring_seeds_share_no_battle_and_a_seed_repeats():
    envs = DreadfieldVecEnv(8, **SMALL)

    def battles(seed):
        envs.seed(seed)
        envs.reset()
        return {envs.batch.battle(number).seed for number in range(8)}

    assert battles(0) == battles(0)
    assert len(battles(0) | battles(1)) == 16


def test_the_native_vec_env_answers_as_sb3_expects():
    envs = DreadfieldVecEnv(3, **SMALL, render_mode="rgb_array")
    envs.reset()
    assert is_masking_supported(envs)
    assert np.array_equal(envs.env_method("action_masks", indices=[2]), get_action_masks(envs)[2:])
    assert envs.get_attr("render_mode") == ["rgb_array"] * 3
    assert envs.render().shape == (2 * 512, 2 * 640, 3)
    assert not envs.has_attr("nonsense")
    for unknown in (envs.get_attr, envs.env_method):
        with pytest.raises(AttributeError):
            unknown("nonsense")


@pytest.mark.parametrize("algorithm", [MaskablePPO, PPO, DQN])
def test_a_model_plays_as_a_player_just_as_it_does_in_the_environment(algorithm):
    env = gym.make(ID, **SMALL).unwrapped
    model = algorithm("MlpPolicy", env, seed=0, **({"buffer_size": 10} if algorithm is DQN else {}))
    player, twin, ended = load_player(model), gym.make(ID, **SMALL, strict=True), False
    observation, info = env.reset(seed=2)
    twin.reset(seed=2)
    while not ended:
        masking = {"action_masks": info["action_mask"]} if algorithm is MaskablePPO else {}
        chosen = player.choose(env.battle())
        observation, _, ended, _, info = env.step(model.predict(observation, deterministic=True, **masking)[0])
        assert np.array_equal(observation, twin.step(chosen.index)[0])
        assert not (masking and info["illegal"])


def test_a_model_is_an_opponent_and_plays_matches_on_its_own_layout_only():
    model = MaskablePPO("MlpPolicy", gym.make(ID, **SMALL), seed=0, **ROLLOUTS)
    train(PPO("MlpPolicy", DreadfieldVecEnv(4, SMALL["scenario"], opponent=model), seed=0, **ROLLOUTS))
    assert match(load_scenario(SMALL["scenario"]), load_player(model), load_player(model), 8, 0).score == 0.5
    with pytest.raises(InputError, match="scenario that it trained on"):
        load_player(model).choose(Battle("skirmish", seed=1))


@pytest.mark.parametrize("masked", [False, True])
def test_a_model_of_v1_plays_in_its_own_layout_even_from_its_file(masked, tmp_path):
    envs = DreadfieldVecEnv(
        2, ["risky-psionics", "psychic-duel"], "random", observation="lean", mask_in_observation=masked
    )
    model = MaskablePPO("MultiInputPolicy" if masked else "MlpPolicy", envs, seed=0, **ROLLOUTS)
    train(model, 192)
    model.save(tmp_path / "model")
    player, seen = load_player(MaskablePPO.load(tmp_path / "model")), envs.reset()
    assert list(envs.advice(player)) == list(
        model.predict(seen, deterministic=True, action_masks=envs.action_masks())[0]
    )
    assert match(load_scenario("risky-psionics"), player, load_player(model), 4, 0).score == 0.5
    envs.set_attr("opponent", model)
    assert copy.deepcopy(envs).opponent.model is model


def test_a_model_that_predicts_no_actions_is_refused():
    class Regressor:
        def predict(self, observations, deterministic):
            return np.zeros(len(observations)), None

    with pytest.raises(InputError, match="whole number"):
        load_player(Regressor).choose(Battle(seed=1))
