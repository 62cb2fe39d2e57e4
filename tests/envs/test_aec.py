from itertools import pairwise

import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test

from dreadfield.engine import Battle, IllegalActionError, InputError
from dreadfield.envs import aec


# PettingZoo advises against these for every environment but those on a list of its own.
@pytest.mark.filterwarnings("ignore:.*(recommend agents to be named|not a NumPy array|probably should be gymnasium)")
@pytest.mark.parametrize(("scenario", "observation"), [("skirmish", None), (["risky-psionics", "raid"], "lean")])
def test_pettingzoos_checks_pass(scenario, observation):
    api_test(aec.env(scenario, observation=observation), num_cycles=300)
    seed_test(lambda: aec.env(scenario, observation=observation), num_cycles=100)


def test_a_frame_is_the_selected_agents():
    env, shown = aec.env(render_mode="ansi"), set()
    env.reset(seed=1)
    for agent in env.agent_iter(10):
        assert f"You are {agent}" in env.render()
        shown.add(agent)
        env.step(0)
    assert shown == {"red", "blue"}


@pytest.mark.parametrize("seed", range(3))
def test_it_plays_the_engines_battle_and_pays_each_side_once(seed):
    env, generator = aec.env("terror-charge", strict=True), np.random.default_rng(seed)
    with pytest.warns(UserWarning, match="no option 'junk'"):
        env.reset(seed=seed, options={"junk": 1})
    battle, paid, movers = Battle("terror-charge", env.battle().seed), {"red": 0, "blue": 0}, []
    for agent in env.agent_iter():
        seen, reward, terminated, truncated, _ = env.last()
        paid[agent] += reward
        assert seen in env.observation_space(agent)
        assert (terminated, truncated) == (battle.over, False)
        if terminated:
            env.step(None)
            continue
        legal = [action.index for action in battle.legal_actions()]
        assert (agent, list(np.flatnonzero(seen["action_mask"]))) == (battle.to_move, legal)
        assert list(np.flatnonzero(env.observe("red" if agent == "blue" else "blue")["action_mask"])) == [0]
        battle.apply(action := generator.choice(legal))
        env.step(action)
        movers.append(agent)
    assert paid == {side: 0 if battle.winner is None else 1 if side == battle.winner else -1 for side in paid}
    assert any(one == other for one, other in pairwise(movers))


def test_an_illegal_action_is_substituted_or_in_strict_mode_refused():
    lenient, strict = aec.env(), aec.env(strict=True)
    for env in (lenient, strict):
        with pytest.raises(InputError, match="reset"):
            env.step(0)
        env.reset(seed=1)
    agent = strict.agent_selection
    with pytest.raises(IllegalActionError):
        strict.step(-1)
    strict.step(strict.battle().legal_actions()[0])
    lenient.step(-1)
    assert (lenient.infos[agent]["illegal"], strict.infos[agent]["illegal"]) == (True, False)
    assert lenient.battle().state.tobytes() == strict.battle().state.tobytes()
