"""Users' models play as they were trained, and a player that remembers knows which game it is in."""

import gymnasium as gym
import numpy as np
import pytest
from sb3_contrib import RecurrentPPO
from stable_baselines3 import DQN, PPO
from stable_baselines3.common.vec_env import VecNormalize

from dreadfield.agents import load_player
from dreadfield.engine import Battle, IllegalActionError, InputError, load_scenario
from dreadfield.envs.sb3 import DreadfieldVecEnv
from dreadfield.evaluation.matches import match

ID, SMALL = "dreadfield.envs:Dreadfield-v0", "terror-charge"


class Counter:
    """Counts its moves in each game twice: by `game_id`, and in `memory`."""

    def __init__(self):
        self.turns = {}

    def choose(self, battle):
        seen = self.turns.setdefault(battle.game_id, [])
        seen.append((battle.to_move, battle.turn))
        battle.memory["moves"] = battle.memory.get("moves", 0) + 1
        assert battle.memory["moves"] == len(seen)
        assert seen == sorted(seen)
        assert seen[0][0] == battle.to_move
        return battle.legal_actions()[-1]


def test_each_seat_of_each_game_of_a_match_has_its_own_id_and_memory():
    counter = Counter()
    player = load_player(counter)
    for _ in range(2):
        match(load_scenario("tank-duel"), player, player, 2, 0)
    assert len(counter.turns) == 8
    assert min(map(len, counter.turns.values())) > 1
    assert not player._memories


def test_an_opponent_knows_a_new_game_from_the_last_with_the_same_seed():
    counter = Counter()
    envs = gym.make_vec(ID, 3, scenario="tank-duel", opponent=counter)
    for _ in range(2):
        info = envs.reset(seed=1)[1]
        for _ in range(12):
            info = envs.step(info["action_mask"].argmax(1))[-1]
    assert len(counter.turns) == 6


def test_a_lone_battle_is_one_game_until_it_begins_again():
    counter = Counter()
    player = load_player(counter)
    for _ in range(2):
        battle = Battle("tank-duel", seed=1)
        while battle.turn < 3 and not battle.over:
            battle = battle.copy()
            battle.apply(player.choose(battle))
    assert len(counter.turns) == 4


@pytest.mark.parametrize("answer", [9999, -1, 10**30, "masked"])
def test_a_masked_model_is_never_corrected(answer):
    class Masked:
        def predict(self, observations, deterministic, action_masks):
            return action_masks.argmin(1) if answer == "masked" else np.array([answer] * len(observations)), None

    with pytest.raises(IllegalActionError):
        load_player(Masked).choose(Battle(seed=1))


def test_an_unmasked_model_is_corrected_aloud_and_only_within_its_action_space(caplog):
    class Constant:
        def __init__(self, answer):
            self.answer = answer

        def predict(self, observations, deterministic):
            return np.full(len(observations), self.answer), None

    battle = Battle(seed=1)
    illegal = min(set(range(999)) - {action.index for action in battle.legal_actions()})
    assert load_player(Constant(illegal)).choose(battle).index == battle.state.offers[0].index
    assert "replaced" in caplog.text
    with pytest.raises(IllegalActionError, match="9999"):
        load_player(Constant(9999)).choose(battle)


def spied(model):
    """The observations and states that its policy is given."""
    calls, predict = [], model.policy.predict
    model.policy.predict = lambda seen, state, *rest: calls.append((seen, state)) or predict(seen, state, *rest)
    return calls


@pytest.mark.parametrize("algorithm", [PPO, DQN])
@pytest.mark.parametrize("scaled", [True, False])
def test_a_model_trained_under_vec_normalize_gets_its_scaling_or_is_refused(algorithm, scaled, tmp_path):
    envs = VecNormalize(DreadfieldVecEnv(4, SMALL), norm_obs=scaled)
    sizes = {"buffer_size": 64} if algorithm is DQN else {"n_steps": 4, "batch_size": 16, "n_epochs": 1}
    algorithm("MlpPolicy", envs, seed=0, **sizes).learn(16).save(tmp_path / "model")
    envs.save(tmp_path / "statistics.pkl")
    if scaled:
        with pytest.raises(InputError, match=r"VecNormalize\.load"):
            load_player(algorithm.load(tmp_path / "model"))
    else:
        load_player(algorithm.load(tmp_path / "model"))
    model = algorithm.load(
        tmp_path / "model", VecNormalize.load(tmp_path / "statistics.pkl", DreadfieldVecEnv(1, SMALL))
    )
    env, calls = gym.make(ID, scenario=SMALL).unwrapped, spied(model)
    observation = env.reset(seed=3)[0]
    load_player(model).choose(env.battle())
    assert np.array_equal(calls[0][0][0], envs.normalize_obs(observation))
    assert np.array_equal(calls[0][0][0], observation) != scaled


def test_a_recurrent_model_is_given_its_state_as_in_the_environment():
    env = gym.make(ID, scenario="tank-duel").unwrapped
    model = RecurrentPPO("MlpLstmPolicy", env, seed=0, policy_kwargs={"lstm_hidden_size": 8})
    player, calls = load_player(model), spied(model)
    for seed in (1, 2):
        observation, state = env.reset(seed=seed)[0], None
        for step in range(5):
            player.choose(env.battle())
            assert np.array_equal(calls[-1][1], state)
            action, state = model.predict(observation, state, np.array([step == 0]), deterministic=True)
            observation = env.step(action)[0]


def test_a_recurrent_model_has_a_state_for_each_game_of_a_batch():
    class Stepper:
        def __init__(self):
            self.games = []

        def predict(self, observations, state, episode_start, deterministic, action_masks):
            assert (state is None) == episode_start.all()
            if state is None and len(observations) == 1:
                self.games.append(state := [])
            return action_masks.argmax(1), [] if state is None else (state.append(observations.tobytes()) or state)

    together, alone = Stepper(), Stepper()
    match(load_scenario("tank-duel"), load_player(together), load_player("random"), 6, 0)
    match(load_scenario("tank-duel"), load_player(alone), load_player("random"), 2, 0)
    assert all(game in together.games for game in alone.games if len(game) > 1)
    assert sum(len(game) > 1 for game in together.games) == 6
