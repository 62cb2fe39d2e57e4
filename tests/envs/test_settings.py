"""Nothing that a program sets on an environment is ignored, and no failure leaves one playing the wrong side."""

import copy
import pickle

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence
from stable_baselines3.common.env_util import make_vec_env

from dreadfield.agents import Policy, load_player
from dreadfield.engine import InputError, load_scenario
from dreadfield.envs import aec
from dreadfield.envs.sb3 import DreadfieldVecEnv

ID, V1 = "dreadfield.envs:Dreadfield-v0", "dreadfield.envs:Dreadfield-v1"
SMALL = {"scenario": "terror-charge", "opponent": "random"}


class Spy:
    def __init__(self):
        self.games, self.fails = set(), False

    def __deepcopy__(self, _memo):
        return self

    def choose(self, battle):
        if self.fails:
            raise ZeroDivisionError
        self.games.add(battle.game_id)
        return battle.legal_indices()[0]


def play(env, steps=30):
    for _ in range(steps):
        if env.step(0)[2]:
            env.reset()


@pytest.mark.parametrize("unwrap", [lambda env: env, lambda env: env.unwrapped])
def test_an_opponent_that_is_set_plays_from_the_next_battle(unwrap):
    env, spy, ended = gym.make(ID, **SMALL), Spy(), False
    env.reset(seed=1)
    unwrap(env).opponent = spy
    while not ended:
        ended = env.step(0)[2]
    assert not spy.games
    env.reset()
    play(env)
    assert spy.games
    assert env.get_wrapper_attr("opponent").name == "Spy"


@pytest.mark.parametrize("make", [lambda: make_vec_env(ID, 2, env_kwargs=SMALL), lambda: DreadfieldVecEnv(2, **SMALL)])
def test_sb3s_set_attr_reaches_the_environment(make):
    envs, spy = make(), Spy()
    envs.reset()
    envs.set_attr("opponent", spy)
    for _ in range(40):
        envs.step([0, 0])
    assert len(spy.games) >= 2


def test_a_users_own_wrapper_keeps_an_attribute_of_the_same_name():
    class Mine(gym.Wrapper):
        pass

    env = Mine(gym.make(ID, **SMALL))
    env.opponent = "a note"
    env.reset()
    assert (env.opponent, env.unwrapped.opponent.name) == ("a note", "random")


def test_the_other_arguments_can_be_set_too():
    env = gym.make(ID, scenario="raid", opponent="random")
    env.scenario, env.rules, env.seat, env.strict = "terror-charge", {"terror_range": 3}, "blue", True
    assert env.reset(seed=1)[0] in env.observation_space
    battle = env.unwrapped.battle()
    assert (battle.scenario.name, battle.to_move) == (load_scenario("terror-charge").name, "blue")
    assert battle.view("blue")["rules"]["terror_range"] == 3
    with pytest.raises(InputError, match="not legal"):
        env.step(-1)
    for name, value, cause in (("scenario", "skirmish", "unit slots"), ("opponent", "nobody", "no player")):
        with pytest.raises(InputError, match=cause):
            setattr(env.unwrapped, name, value)
    assert env.reset(seed=1)[0] in env.observation_space


@pytest.mark.parametrize("make", [lambda: gym.make(ID), lambda: gym.make_vec(ID, 2), aec.env])
def test_a_generator_that_is_set_fixes_the_battles(make):
    def battles(seed):
        env.np_random = np.random.default_rng(seed)
        dealt = []
        for _ in range(2):
            env.reset()
            dealt.append(env.unwrapped.batch.column("seed").tolist())
        return dealt

    env = make()
    env.reset(seed=0)
    assert battles(1) == battles(1) != battles(2)


def test_unknown_options_of_reset_are_refused():
    for reset in (gym.make(ID).reset, gym.make_vec(ID, 2).reset, DreadfieldVecEnv(2).set_options):
        with pytest.raises(InputError, match=r"no option 'opponent'; set env\.unwrapped\.opponent"):
            reset(options={"opponent": "random"})
        reset(options={})


@pytest.mark.parametrize("twin_of", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
@pytest.mark.parametrize(
    ("make", "action"),
    [
        (lambda: gym.make(V1, scenario=["terror-charge", "raid"], opponent={"rusher": 1, "random": 1}), 0),
        (lambda: gym.make_vec(ID, 70, threads=2, **SMALL), [0] * 70),
        (lambda: DreadfieldVecEnv(3, **SMALL), [0] * 3),
        (lambda: aec.env("raid"), 0),
    ],
    ids=["single", "vector", "sb3", "aec"],
)
def test_every_environment_can_be_copied_or_pickled_in_mid_battle(make, action, twin_of):
    def future(env):
        steps = [env.step(action) or env.last() for _ in range(3)]
        return [*steps, env.reset() or env.last()] if not isinstance(env, DreadfieldVecEnv) else [*steps, env.reset()]

    env = make()
    env.seed(1) and env.reset() if isinstance(env, DreadfieldVecEnv) else env.reset(seed=1)
    env.step(action)
    twin = twin_of(env)
    assert data_equivalence(future(twin), future(env), exact=True)


@pytest.mark.parametrize("count", [None, 70])
def test_after_the_opponent_raises_nothing_moves_until_a_reset(count):
    spy, arguments = Spy(), {"scenario": "terror-charge"}
    env = (
        gym.make_vec(ID, count, opponent=spy, threads=2, **arguments)
        if count
        else gym.make(ID, opponent=spy, **arguments)
    )
    action = [0] * count if count else 0
    env.reset(seed=1)
    spy.fails = True
    with pytest.raises(ZeroDivisionError):
        [env.step(action) for _ in range(5)]
    spy.fails, before = False, env.unwrapped.batch.games.tobytes()
    with pytest.raises(InputError, match=r"call reset\(\)"):
        env.step(action)
    if count:
        with pytest.raises(InputError, match="for every battle"):
            env.reset(options={"reset_mask": np.arange(count) == 0})
    assert env.unwrapped.batch.games.tobytes() == before
    env.reset()
    env.step(action)


def test_a_bot_cannot_change_a_built_in_scenario():
    def vandal(battle):
        scenario = battle.scenario
        for harm in (
            lambda: setattr(scenario.plan, "points", 1),
            lambda: setattr(scenario.plan.start.rules, "terror_range", 1),
            lambda: scenario.plan.recruits["weight"].fill(9),
            lambda: setattr(scenario, "name", "Mine"),
            lambda: setattr(scenario.file, "turns", (1, 1)),
            lambda: scenario.file.red.clear(),
            lambda: scenario.profiles.clear(),
            lambda: scenario.trait_numbers.clear(),
            lambda: setattr(battle.names, "units", ()),
        ):
            with pytest.raises((AttributeError, TypeError, ValueError)):
                harm()
        scenario.resolved().clear()
        tried.append(True)
        return battle.legal_indices()[0]

    scenario, tried = load_scenario("terror-charge"), []
    before = scenario.resolved(), scenario.plan.tobytes()
    env = gym.make(ID, scenario="terror-charge", opponent=vandal)
    env.reset(seed=1)
    play(env, 5)
    assert tried
    assert (load_scenario("terror-charge").resolved(), scenario.plan.tobytes()) == before


def test_a_league_is_drawn_by_weight_and_each_game_keeps_its_opponent_to_the_end():
    def counting(name):
        return Policy(lambda _, masks: masks.argmax(1), "lean", name=name)

    old, rare, common = map(counting, ("old", "rare", "common"))
    envs = gym.make_vec(V1, 400, scenario="terror-charge", opponent=old, observation="lean", autoreset_mode="SameStep")
    envs.reset(seed=1)
    envs.set_opponent({rare: 1, common: 3, "search": 0})
    renewed = np.zeros(400, bool)
    while not renewed.all():
        renewed |= envs.step(np.zeros(400, int))[2]
        names = np.array([envs.batch._opponents.slots[slot].name for slot in envs.batch.column("opponent")])
        assert list(names != "old") == list(renewed)
    assert (names == "common").mean() == pytest.approx(0.75, abs=0.07)
    for number in range(50):
        envs.set_opponent(counting(str(number)))
    assert len(envs.batch._opponents.slots) == 3


def test_each_opponent_of_a_league_plays_its_own_games_as_it_would_alone():
    def battles(opponent):
        envs = gym.make_vec(V1, 40, scenario=["skirmish", "mirror"], opponent=opponent, observation="lean")
        envs.reset(seed=1)
        return [[envs.step(envs.advice("holder"))[0] for _ in range(8)][-1], envs.batch.column("opponent")]

    policy = Policy(lambda _, masks: masks.argmax(1), "lean")
    mixed, slots = battles({"tactician": 1, policy: 1})
    assert 10 < slots.sum() < 30
    assert np.array_equal(mixed, np.where(slots[:, None], battles(policy)[0], battles("tactician")[0]))


def test_advice_is_the_players_own_choice_and_changes_no_game():
    envs, twin, tactician = gym.make_vec(V1, 4), gym.make_vec(V1, 4), load_player("tactician")
    envs.reset(seed=1), twin.reset(seed=1)
    for _ in range(20):
        envs.advice("random")
        advice = envs.advice("tactician")
        assert list(advice) == [tactician.choose(envs.battle(number)).index for number in range(4)]
        assert data_equivalence(envs.step(advice), twin.step(advice), exact=True)
