"""The pointer network that users train with their own code."""

import re
from pathlib import Path

import gymnasium as gym
import numpy as np
import pytest
import torch
from sb3_contrib import MaskablePPO

from dreadfield.agents import load_player
from dreadfield.agents.pointer import EntityExtractor, PointerHead, PointerPolicy
from dreadfield.engine import Battle, InputError, load_scenario
from dreadfield.envs import observe
from dreadfield.envs.sb3 import DreadfieldVecEnv


def network_for(scenario, observation):
    envs = DreadfieldVecEnv(1, scenario, observation=observation)
    torch.manual_seed(0)
    extractor = EntityExtractor(envs.observation_space, 8, 16)
    network = torch.nn.Sequential(extractor, PointerHead(extractor))
    for weights in network.parameters():
        torch.nn.init.normal_(weights, std=0.2)
    return network, envs.layout


def seen_at_an_order(scenario, layout):
    battle = Battle(scenario, 1)
    while battle.question != "order":
        battle.apply(battle.legal_indices()[0])
    observation, mask = observe(battle, battle.to_move, layout=layout)
    return torch.tensor(observation), mask


@pytest.mark.parametrize("observation", ["lean", "foresight"])
@pytest.mark.parametrize("scenario", ["terror-charge", "factions"])
def test_the_same_weights_give_the_same_logits_in_a_larger_layout(scenario, observation):
    logits, weights = [], None
    for scenarios in (scenario, [scenario, "skirmish", "combined-arms"]):
        network, layout = network_for(scenarios, observation)
        network.load_state_dict(weights := weights or network.state_dict())
        seen, mask = seen_at_an_order(scenario, layout)
        named = zip(layout.action_names(), network(seen).tolist(), mask, strict=True)
        logits.append({name: logit for name, logit, legal in named if legal})
    assert logits[0] == pytest.approx(logits[1], abs=1e-4)
    assert np.std(list(logits[0].values())) > 0.01


@pytest.mark.parametrize("block", ["friend", "enemy", "direction", "site"])
def test_swapping_two_rows_swaps_the_logits_of_their_actions_and_no_others(block):
    network, layout = network_for("skirmish", "full")
    seen = seen_at_an_order("skirmish", layout)[0]
    before, rows, actions = network(seen), layout.split(seen)[block], layout.action_rows()
    rows[[0, 1]] = rows[[1, 0]]
    swapped = [
        actions.index(action._replace(row=1 - action.row)) if action.block == block and action.row < 2 else index
        for index, action in enumerate(actions)
    ]
    assert torch.allclose(network(seen), before[swapped], atol=1e-4)
    assert not torch.allclose(before, before[swapped], atol=1e-4)


def test_the_row_of_an_order_scores_that_order():
    network, layout = network_for("skirmish", "foresight")
    seen, mask = seen_at_an_order("skirmish", layout)
    scored = network[0](seen)[-layout.actions - 1 : -1].detach().numpy() != 0
    assert scored.any()
    assert mask[scored].all()


def test_each_game_of_a_batch_is_scored_as_it_would_be_alone():
    network, _ = network_for("factions", "foresight")
    envs = DreadfieldVecEnv(6, "factions", observation="foresight")
    envs.seed(0)
    envs.reset()
    for _ in range(4):
        seen = torch.tensor(envs.step(envs.advice("tactician"))[0])
    assert envs.layout.split(seen)["order"].any()
    assert torch.allclose(network(seen), torch.stack([network(one) for one in seen]), atol=1e-3)


@pytest.mark.parametrize("options", [{"observation": "lean", "mask_in_observation": True}, {"version": 0}], ids=str)
def test_stock_maskable_ppo_saves_loads_and_plays_it(options, tmp_path):
    widths = {"features_extractor_kwargs": {"row_width": 8, "summary_width": 16}}
    envs = DreadfieldVecEnv(4, "terror-charge", **options)
    model = MaskablePPO(PointerPolicy, envs, n_steps=4, batch_size=16, n_epochs=1, policy_kwargs=widths).learn(16)
    model.save(tmp_path / "model")
    loaded, seen = MaskablePPO.load(tmp_path / "model"), model.policy.obs_to_tensor(envs.reset())[0]
    assert torch.equal(*(each.policy.get_distribution(seen).distribution.logits for each in (model, loaded)))
    player, battle = load_player(loaded), Battle("terror-charge", 1)
    assert player.choose(battle) in battle.legal_actions()
    assert player.observation_in(load_scenario("terror-charge")) == options.get("observation", "v0")


def test_what_cannot_work_is_refused():
    with pytest.raises(InputError, match="single_observation_space"):
        EntityExtractor(gym.spaces.Box(0, 1, (4,)))
    with pytest.raises(InputError, match="net_arch"):
        MaskablePPO(PointerPolicy, DreadfieldVecEnv(2, "terror-charge"), policy_kwargs={"net_arch": [64]})


def test_the_manual_carries_weights_to_a_larger_battle():
    page, names = (Path(__file__).parents[2] / "docs/research.md").read_text("utf-8"), {}
    exec(re.search(r"```python\n(.*?)```", page, re.S)[1], names)
    assert names["larger"].action_space.n > names["model"].action_space.n
