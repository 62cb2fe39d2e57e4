"""The single and the vector environment, against Gymnasium's contracts."""

import copy
import pickle
import warnings

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence
from gymnasium.vector import AutoresetMode
from positions import unit

from dreadfield.engine import SCENARIOS, IllegalActionError, InputError
from dreadfield.envs import observe
from dreadfield.evaluation.running.arena import battle_seeds

ID = "dreadfield.envs:Dreadfield-v0"
V1 = "dreadfield.envs:Dreadfield-v1"
SMALL = "risky-psionics"


def any_legal(masks, generator):
    return (masks * (1 + generator.random(masks.shape))).argmax(axis=-1)


def episode(env, seed=None):
    """Yields the reset as a step with no reward, then each step of random legal play."""
    (observation, info), generator = env.reset(seed=seed), np.random.default_rng(0)
    step = observation, 0.0, False, False, info
    yield step
    while not step[2]:
        yield (step := env.step(any_legal(step[4]["action_mask"], generator)))


@pytest.mark.parametrize("mode", [None, "ansi", "rgb_array"])
def test_gymnasiums_checker_passes_without_a_warning(mode):
    with warnings.catch_warnings(action="error"):
        warnings.filterwarnings("ignore", ".*out of date")
        check_env(gym.make(ID, render_mode=mode).unwrapped)


@pytest.mark.parametrize(
    "arguments", [{}, {"observation": "foresight", "opponent": None}, {"mask_in_observation": True}], ids=str
)
def test_gymnasiums_checker_passes_on_v1(arguments):
    with warnings.catch_warnings(action="error"):
        check_env(gym.make(V1, scenario=[SMALL, "raid"], **arguments).unwrapped, skip_render_check=True)


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_whole_games_keep_in_bounds_with_an_exact_mask(scenario):
    env = gym.make(V1, scenario=scenario, opponent="rusher")
    for observation, reward, terminated, truncated, info in episode(env, 3):
        battle, mask = env.unwrapped.battle(), info["action_mask"]
        assert observation in env.observation_space
        assert (type(reward), type(terminated), truncated, info["illegal"]) == (float, bool, False, False)
        assert (mask.dtype, terminated) == (np.int8, battle.over)
        assert np.array_equal(mask, env.unwrapped.action_masks())
        assert list(np.flatnonzero(mask)) == ([action.index for action in battle.legal_actions()] or [0])
        assert terminated or (mask.sum() > 1 and reward == 0)


def test_a_batch_of_games_keeps_in_bounds_with_masks_never_empty():
    envs, generator = gym.make_vec(ID, 64, opponent="random"), np.random.default_rng(0)
    info, ends = envs.reset(seed=0)[1], 0
    for _ in range(400):
        observations, _, ended, _, info = envs.step(any_legal(info["action_mask"], generator))
        assert np.abs(observations).max() <= envs.single_observation_space.high[0]
        assert (info["action_mask"].sum(axis=1) >= 2 - ended).all()
        assert not info["illegal"].any()
        ends += ended.sum()
    assert ends > 64


def test_the_engine_accepts_just_what_the_mask_allows():
    env = gym.make(ID, strict=True).unwrapped
    for number, (*_, ended, _, info) in enumerate(episode(env, 5)):
        if number % 10 == 0 and not ended:
            before = env.battle().state.tobytes()
            for action in np.flatnonzero(info["action_mask"] == 0):
                with pytest.raises(IllegalActionError):
                    env.step(action)
            assert env.battle().state.tobytes() == before


@pytest.mark.parametrize("seat", ["red", "blue"])
@pytest.mark.parametrize("shaping", [0, 0.01])
def test_the_return_is_the_learners_result_less_any_head_start(seat, shaping):
    env, returns = gym.make(ID, scenario=SMALL, opponent="random", seat=seat, shaping=shaping), set()
    paid_early = False
    for seed in range(12):
        env.reset(seed=seed)
        scores = env.unwrapped.battle().scores
        head_start = shaping * (2 * scores[seat] - sum(scores.values()))
        rewards = [step[1] for step in episode(env, seed)]
        winner = env.unwrapped.battle().winner
        assert sum(rewards) + head_start == pytest.approx({seat: 1, None: 0}.get(winner, -1), abs=1e-9)
        returns.add(round(sum(rewards) + head_start))
        paid_early |= any(rewards[:-1])
    assert {-1, 1} <= returns
    assert paid_early == bool(shaping)


def test_a_seed_fixes_the_seat_and_every_later_battle_whatever_came_before():
    fresh, used = gym.make(ID, scenario=SMALL, opponent="random"), gym.make(ID, scenario=SMALL, opponent="random")
    list(episode(used, 9))
    used.reset()
    for seed in (4, None, None):
        assert data_equivalence(list(episode(fresh, seed)), list(episode(used, seed)), exact=True)
    seats = set()
    for seed in range(10):
        fresh.reset(seed=seed)
        seats.add(fresh.unwrapped.battle().to_move)
    assert seats == {"red", "blue"}


def test_environments_and_matches_share_no_seed():
    env = gym.make(ID, scenario=SMALL)
    for seed in range(20):
        env.reset(seed=seed)
        assert env.unwrapped.battle().seed >= 2**62 > max(battle_seeds(seed, 20))


@pytest.mark.parametrize("action", [-1, 10**6, "masked"])
def test_an_illegal_action_is_flagged_and_plays_as_hold(action):
    wild, tame, ended = gym.make(ID, scenario=SMALL), gym.make(ID, scenario=SMALL), False
    info = wild.reset(seed=1)[1]
    tame.reset(seed=1)
    while not ended:
        mask = info["action_mask"]
        legal = 0 if mask[0] else tame.unwrapped.battle().state.offers[0].index
        observation, _, ended, _, info = wild.step(mask.argmin() if action == "masked" else action)
        assert info["illegal"] is True
        assert np.array_equal(observation, tame.step(legal)[0])


@pytest.mark.parametrize("form", [int, np.int32, np.uint8, np.array, "action"])
def test_any_kind_of_whole_number_is_an_action(form):
    env = gym.make(ID, strict=True).unwrapped
    env.reset(seed=1)
    action = env.battle().legal_actions()[-1]
    twin = copy.deepcopy(env)
    assert data_equivalence(env.step(action if form == "action" else form(action.index)), twin.step(action.index))


@pytest.mark.parametrize("action", [1.0, "hold", None, True, [0, 0], [[0], [0, 0]], 10**30])
def test_anything_else_is_refused(action):
    env = gym.make(ID).unwrapped
    env.reset(seed=1)
    with pytest.raises(InputError, match="whole number"):
        env.step(action)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"seat": "rde"}, "did you mean 'red'"),
        ({"opponent": "tactican"}, "did you mean 'tactician'"),
        ({"shaping": float("nan")}, "shaping"),
        ({"shaping": "lots"}, "shaping"),
        ({"render_mode": "human"}, "render_mode"),
        ({"observation": "lean"}, "Dreadfield-v1 has"),
        ({"observation": "ful"}, "did you mean 'full'"),
        ({"autoreset_mode": "same"}, "SameStep"),
        ({"scenario": []}, "empty"),
        ({"opponent": {"random": -1}}, "weight"),
        ({"opponent": {"random": 0}}, "opponents to draw from"),
        ({"threads": 0}, "threads"),
        ({"num_envs": 0}, "num_envs"),
        ({"num_envs": 10**9}, "num_envs"),
        ({"num_envs": 2.5}, "num_envs"),
    ],
)
def test_bad_arguments_name_their_cause(arguments, cause):
    with pytest.raises(InputError, match=cause):
        gym.make_vec(ID, **arguments)


def test_stepping_needs_a_battle_in_progress():
    env, envs = gym.make(ID, scenario=SMALL).unwrapped, gym.make_vec(ID, 2)
    for early in (lambda: env.step(0), env.action_masks, env.battle, lambda: envs.step([0, 0]), envs.action_masks):
        with pytest.raises(InputError, match="reset"):
            early()
    list(episode(env, 0))
    with pytest.raises(InputError, match="reset"):
        env.step(0)


def test_a_pickled_environment_plays_on_alike():
    env = gym.make(ID, scenario=SMALL)
    env.reset(seed=1)
    twin = pickle.loads(pickle.dumps(env))
    assert data_equivalence(env.step(0), twin.step(0), exact=True)
    assert data_equivalence(list(episode(env)), list(episode(twin)), exact=True)


@pytest.mark.parametrize("count", [None, 3])
def test_nothing_returned_is_ever_written_again_or_read_back(count):
    def arrays(env, spoil):
        observation, info = env.reset(seed=1)
        kept = []
        for _ in range(4):
            fresh = [observation, info["action_mask"], env.unwrapped.action_masks()]
            kept += [(array, array.copy()) for array in fresh]
            for array in fresh if spoil else []:
                array[:] = 0
            kept.append((mask := env.unwrapped.action_masks(), mask.copy()))
            observation, *results, info = env.step(mask.argmax(axis=-1))
            kept += [(array, array.copy()) for array in (*results, info["illegal"]) if count]
        return kept

    env = gym.make_vec(ID, count) if count else gym.make(ID)
    kept = arrays(env, False)
    assert all(np.array_equal(array, then) for array, then in kept)
    assert not any(np.shares_memory(one, other) for n, (one, _) in enumerate(kept) for other, _ in kept[:n])
    assert data_equivalence([then for _, then in arrays(env, True)], [then for _, then in kept], exact=True)


def in_lockstep(one, other, steps, **reset):
    """Plays both, with some illegal actions, and returns how many games ended."""
    generator, ends = np.random.default_rng(0), 0
    ours, theirs = one.reset(**copy.deepcopy(reset)), other.reset(**copy.deepcopy(reset))
    assert data_equivalence(ours[0], theirs[0], exact=True)
    for _ in range(steps):
        actions = np.where(generator.random(one.num_envs) < 0.1, 7, any_legal(ours[-1]["action_mask"], generator))
        ours, theirs = one.step(actions), other.step(actions)
        assert data_equivalence(ours, theirs, exact=True)
        ends += ours[2].sum()
    return ends


@pytest.mark.parametrize(
    "arguments",
    [{}, {"scenario": SMALL, "opponent": "random", "shaping": 0.01}, {"scenario": "raid", "seat": "blue"}],
    ids=str,
)
def test_the_native_batch_equals_sync_vector_env(arguments):
    native, sync = gym.make_vec(ID, 4, **arguments), gym.make_vec(ID, 4, vectorization_mode="sync", **arguments)
    assert not isinstance(native, gym.vector.SyncVectorEnv)
    assert (native.observation_space, native.action_space) == (sync.observation_space, sync.action_space)
    assert in_lockstep(native, sync, 200, seed=7) >= 4
    in_lockstep(native, sync, 5)
    in_lockstep(native, sync, 5, seed=[3, None, 3, 0])
    in_lockstep(native, sync, 5, options={"reset_mask": np.array([True, False, False, True])})
    in_lockstep(native, sync, 5, seed=1, options={"reset_mask": np.array([False, True, False, False])})


@pytest.mark.parametrize("mode", ["NextStep", "SameStep"])
@pytest.mark.parametrize(
    "arguments",
    [
        {"opponent": None, "observation": "lean", "shaping": 0.01},
        {"opponent": {"random": 1, "rusher": 1, None: 1}, "observation": "foresight", "mask_in_observation": True},
    ],
    ids=["alone", "league"],
)
def test_so_does_that_of_v1_in_each_mode_of_autoreset(mode, arguments):
    arguments = {"scenario": [SMALL, "terror-charge"], **arguments}
    native = gym.make_vec(V1, 4, autoreset_mode=mode, **arguments)
    sync = gym.make_vec(V1, 4, vectorization_mode="sync", vector_kwargs={"autoreset_mode": mode}, **arguments)
    assert (native.observation_space, native.metadata["autoreset_mode"]) == (
        sync.observation_space,
        sync.autoreset_mode,
    )
    assert in_lockstep(native, sync, 80, seed=7) >= 8


def test_without_autoreset_a_finished_game_waits_to_be_reset():
    envs, ended = gym.make_vec(V1, 3, scenario=SMALL, autoreset_mode=AutoresetMode.DISABLED), np.zeros(3, bool)
    envs.reset(seed=1)
    while not ended.any():
        _, _, ended, _, info = envs.step([0, 0, 0])
    assert list(info["winner"][ended]) == [envs.battle(number).winner for number in np.flatnonzero(ended)]
    with pytest.raises(InputError, match="reset_mask"):
        envs.step([0, 0, 0])
    envs.reset(options={"reset_mask": ended})
    assert not any(envs.battle(number).over for number in range(3))
    envs.step([0, 0, 0])


@pytest.mark.parametrize("shaping", [0, 0.01])
def test_with_no_opponent_each_reward_is_for_the_side_that_has_just_acted(shaping):
    env, winners = gym.make(V1, scenario=SMALL, opponent=None, shaping=shaping), set()
    for seed in range(12):
        for_red, actor = 0, None
        for observation, reward, ended, _, info in episode(env, seed):
            battle = env.unwrapped.battle()
            if actor is None:
                for_red = shaping * (battle.scores["red"] - battle.scores["blue"])
            for_red += reward if actor == "red" else -reward
            actor = ("red", "blue")[info["to_move"]]
            assert ended or (actor == battle.to_move and "winner" not in info)
            assert data_equivalence((observation, info["action_mask"]), observe(battle, actor), exact=True)
        assert (info["winner"], info["scores"]) == (battle.winner, battle.scores)
        assert for_red == pytest.approx({"red": 1, "blue": -1, None: 0}[battle.winner], abs=1e-9)
        winners.add(battle.winner)
    assert {"red", "blue"} <= winners


def test_a_list_of_scenarios_is_drawn_from_and_each_keeps_the_actions_of_all():
    env, names = gym.make(V1, scenario=[SMALL, "skirmish", "raid"], opponent="rusher"), set()
    for seed in range(12):
        observation, info = env.reset(seed=seed)
        battle = env.unwrapped.battle()
        names.add(battle.scenario.name)
        for _ in range(6):
            assert list(np.flatnonzero(info["action_mask"])) == battle.legal_indices()
            assert np.array_equal(observation, observe(battle, battle.to_move)[0])
            observation, _, ended, _, info = env.step(battle.legal_actions()[-1])
            if ended:
                break
            battle = env.unwrapped.battle()
    assert len(names) == 3


def test_threads_change_no_game():
    one, three = (gym.make_vec(ID, 200, scenario=SMALL, threads=threads) for threads in (1, 3))
    assert in_lockstep(one, three, 40, seed=1) > 200
    three.close()


def test_in_strict_mode_one_illegal_action_moves_no_game():
    envs, twin = gym.make_vec(ID, 3, strict=True), gym.make_vec(ID, 3)
    actions = envs.reset(seed=1)[1]["action_mask"].argmax(axis=1)
    twin.reset(seed=1)
    with pytest.raises(IllegalActionError, match="environment 2"):
        envs.step([*actions[:2], -1])
    assert data_equivalence(envs.step(actions), twin.step(actions), exact=True)


def test_the_autoreset_mode_belongs_to_the_instance():
    one, other = gym.make_vec(ID, 2), gym.make_vec(ID, 2)
    gym.make_vec(ID, 2, vectorization_mode="sync", vector_kwargs={"autoreset_mode": AutoresetMode.SAME_STEP})
    one.metadata["autoreset_mode"] = AutoresetMode.DISABLED
    assert other.metadata["autoreset_mode"] == gym.make_vec(ID, 2).metadata["autoreset_mode"] == AutoresetMode.NEXT_STEP
    assert "autoreset_mode" not in gym.make(ID).metadata


def test_a_side_that_never_has_a_choice_is_refused_rather_than_dealt_for_ever():
    statue = unit("Statue", "trooper", [10, 10], models=1, weapon="none", action_points=0, move=0, leadership=12)
    scenario = {"turns": 1, "rules": {"psi_initiative_bonus": 10}, "red": [statue], "blue": [unit("Seer", "psychic")]}
    with pytest.raises(InputError, match="before the learner has any choice"):
        gym.make(ID, scenario=scenario, seat="red").reset(seed=0)
